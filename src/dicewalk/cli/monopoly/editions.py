from dicewalk import monopoly
from dicewalk.cli.built_ins import OutFile, list_or_write
from dicewalk.cli.output import Switch


def editions(name: str | None = None, /, *, output: OutFile = None, json: Switch = False) -> int:
    """List the built-in editions, or write one out as a starting point for your own.

    Example: `dicewalk monopoly editions uk-classic -o mine.toml`

    Parameters
    ----------
    name
        The edition to write out.
    json
        Print one JSON object instead.
    """
    return list_or_write(monopoly.editions(), "monopoly editions", name, output, json)
