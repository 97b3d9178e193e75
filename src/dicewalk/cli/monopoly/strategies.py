from dicewalk import monopoly
from dicewalk.cli.built_ins import OutFile, list_or_write
from dicewalk.cli.output import Switch


def strategies(name: str | None = None, /, *, out: OutFile = None, json: Switch = False) -> int:
    """List the built-in strategies, or write one out as a starting point for your own.

    Example: `dicewalk monopoly strategies default -o mine.toml`

    Parameters
    ----------
    name
        The strategy to write out.
    json
        Print one JSON object instead.
    """
    return list_or_write(monopoly.strategies(), "monopoly strategies", name, out, json)
