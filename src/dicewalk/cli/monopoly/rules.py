from dicewalk import monopoly
from dicewalk.cli.built_ins import OutFile, list_or_write
from dicewalk.cli.output import Switch


def rules(name: str | None = None, /, *, out: OutFile = None, json: Switch = False) -> int:
    """List the built-in rule sets, or write one out as a starting point for your own.

    Example: `dicewalk monopoly rules official -o mine.toml`

    Parameters
    ----------
    name
        The rule set to write out.
    json
        Print one JSON object instead.
    """
    return list_or_write(monopoly.rule_sets(), "monopoly rules", name, out, json)
