"""`dicewalk monopoly compare`."""

import re
from collections.abc import Sequence

from dicewalk import monopoly
from dicewalk.cli import terminal
from dicewalk.cli.answer import answering, show_listing
from dicewalk.cli.monopoly import play_flags as flags
from dicewalk.cli.monopoly.flags import EditionFlag
from dicewalk.cli.output import DEFAULT_OUTPUT, Output
from dicewalk.cli.running import DEFAULT_RUNNING, Running
from dicewalk.core.errors import InputError, excerpt
from dicewalk.monopoly.model.edition import DEFAULT_EDITION
from dicewalk.report.answers import lab


def compare(
    *rules: str,
    sweep: str | None = None,
    settings: flags.SetFlag = (),
    edition: EditionFlag = DEFAULT_EDITION,
    players: flags.PlayersFlag = None,
    strategy: flags.StrategyFlag = (),
    position: flags.PositionFlag = None,
    rounds: flags.RoundsFlag = None,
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
    rule_sets = [flags.changed_rules(each, settings) for each in rules or ["official"]]
    with run.options() as options:
        result = monopoly.compare(
            rule_sets,
            sweep=None if sweep is None else _read_sweep(sweep),
            edition=edition,
            players=players,
            strategy=strategy,
            position=position,
            rounds=rounds,
            **options,
        )
    return output.emit(result, show)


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


def show(result: "monopoly.Comparison") -> None:
    with answering(result):
        for listing in lab.comparison_tables(result):
            show_listing(listing)
        terminal.say()
        terminal.say("Each game was played under every rule set. Shares are of all games.")
