"""`dicewalk monopoly compare`."""

import re
from collections.abc import Sequence

from dicewalk import monopoly
from dicewalk.cli.monopoly import flags
from dicewalk.cli.output import DEFAULT_OUTPUT, Output
from dicewalk.cli.running import DEFAULT_RUNNING, Running
from dicewalk.core.errors import InputError, excerpt


def compare(
    *rules: str,
    sweep: str | None = None,
    game: flags.EditionFlags = flags.DEFAULT_EDITION_FLAGS,
    table: flags.TableFlags = flags.DEFAULT_TABLE,
    run: Running = DEFAULT_RUNNING,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """What does a change of rules do? Each game is played under every rule set, on the same dice.

    Example: `dicewalk monopoly compare --sweep free_parking_jackpot=false,true`

    Parameters
    ----------
    rules
        Built-in rule sets or rule files. The first is the baseline. Default: official.
    sweep
        Vary one rule, or players: `salary=200,400`, or `salary=0:400:100` for 0 to 400 by 100.
    """
    rule_sets = [game.changed(each) for each in rules or ["official"]]
    swept = None if sweep is None else _read_sweep(sweep)
    with run.options() as options:
        result = monopoly.compare(
            rule_sets, sweep=swept, edition=game.edition, **vars(table), **options
        )
    return output.emit(result)


def _read_sweep(text: str) -> dict[str, Sequence[int | str]]:
    key, _, values = (part.strip() for part in text.partition("="))
    words = [word.strip() for word in values.split(",")]
    # In 1,000 the comma parts no values.
    if not key or not all(words) or any(re.fullmatch(r"0\d\d", word) for word in words):
        raise InputError(f"--sweep takes KEY=VALUES, such as salary=200,1000, not {excerpt(text)}.")
    if span := re.fullmatch(r"(\d{1,18}):(\d{1,18})(?::([1-9]\d{0,17}))?", values):
        if int(span[1]) > int(span[2]):
            raise InputError(f"--sweep counts up: write {span[2]}:{span[1]}, or list the values.")
        return {key: range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))}
    return {key: [int(word) if re.fullmatch(r"\d{1,18}", word) else word for word in words]}
