"""`dicewalk race boards`."""

from dicewalk.cli.built_ins import OutFile, list_or_write
from dicewalk.cli.output import Switch
from dicewalk.race.loading import BUILT_IN


def boards(name: str | None = None, /, *, out: OutFile = None, json: Switch = False) -> int:
    """List the built-in boards, or write one out as a start for your own.

    Example: `dicewalk race boards leela -o mine.toml`

    Parameters
    ----------
    name
        The board to write out.
    json
        Print one JSON object instead.
    """
    return list_or_write(BUILT_IN, "race boards", name, out, json)
