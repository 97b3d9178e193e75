"""`dicewalk monopoly compare`."""

import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from dicewalk import monopoly
from dicewalk.cli import terminal
from dicewalk.cli.monopoly import play_flags as flags
from dicewalk.cli.monopoly.flags import EditionFlag
from dicewalk.cli.monopoly.lab_display import points
from dicewalk.cli.output import DEFAULT_OUTPUT, Output
from dicewalk.cli.running import DEFAULT_RUNNING, Running, show_run
from dicewalk.cli.terminal import with_interval
from dicewalk.core.errors import InputError, excerpt

if TYPE_CHECKING:
    from dicewalk.monopoly.lab.effects import Variant


def compare(
    *rules: str,
    sweep: str | None = None,
    settings: flags.SetFlag = (),
    edition: EditionFlag = "us-classic",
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
    rule_sets = [flags.house_rules(each, settings) for each in rules or ["official"]]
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
        return {key: range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))}
    return {key: [int(word) if re.fullmatch(r"\d{1,18}", word) else word for word in words]}


def show(result: "monopoly.Comparison") -> None:
    baseline = result.variants[0]
    terminal.say(_summary(result), style="bold")
    seats = "" if result.sweep == "players" else f"{len(baseline.strategies)} players. "
    rules = f" Rules: {baseline.rules.name}." if result.sweep else ""
    terminal.say(f"{seats}Edition: {result.edition.name}.{rules}")
    measures = {
        "finished_length": "Rounds, if finished",
        "capped_length": f"Rounds, cut off at {result.rounds:,}",
        "unfinished": "Unfinished",
        "seat_advantage": "First seat less last",
    }
    for key, title in measures.items():
        terminal.say()
        rows = [(each.name, *_cells(each, key)) for each in result.variants]
        terminal.table(["Rules", title, "Paired change"], rows)
    terminal.say()
    terminal.say("Each game was played under every rule set. Shares are of all games.", style="dim")
    show_run(result)


def _cells(variant: "Variant", key: str) -> tuple[str, str]:
    own, change = getattr(variant, key), getattr(variant.difference, key, None)
    if key.endswith("length"):
        return with_interval(own, ",.1f"), with_interval(change, "+,.1f") if change else ""
    return with_interval(own), points(change) if change else ""


def _summary(result: "monopoly.Comparison") -> str:
    first, last = result.variants[0], result.variants[-1]
    shares = (
        f"{last.unfinished.value:.1%} of games were unfinished after {result.rounds:,} rounds, "
        f"against {first.unfinished.value:.1%} with {first.name}."
    )
    means = last.finished_length.value, first.finished_length.value
    if not all(map(math.isfinite, means)):
        return f"With {last.name}, {shares}"
    lengths = (
        f"Those that finished took {means[0]:,.1f} rounds on average, against {means[1]:,.1f}."
    )
    return f"With {last.name}, {shares} {lengths}"
