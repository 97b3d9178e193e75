from typing import Annotated

from cyclopts import Parameter

from dicewalk import monopoly
from dicewalk.cli import terminal
from dicewalk.cli.answer import answering
from dicewalk.cli.monopoly.flags import EditionFlag
from dicewalk.cli.monopoly.moving import DEFAULT_MOVING, Moving
from dicewalk.cli.output import DEFAULT_OUTPUT, ExactFlag, Output
from dicewalk.core.results import fraction_text
from dicewalk.monopoly.exact.options import Per
from dicewalk.monopoly.model.edition import DEFAULT_EDITION
from dicewalk.report import format as fmt


def odds(
    *,
    edition: EditionFlag = DEFAULT_EDITION,
    per: Per | None = None,
    turns: int | None = None,
    start: Annotated[str, Parameter(name=["--from", "--start"])] = "0",
    exact: ExactFlag = False,
    moving: Moving = DEFAULT_MOVING,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """How often each square and colour set is landed on, in the long run or after some turns.

    Example: `dicewalk monopoly odds --turns 2 --from "in jail"`

    Parameters
    ----------
    per
        Count where each roll ends (the default), or only where each turn ends.
    turns
        Give the odds at the end of this many turns instead.
    start
        Where the token starts: a number, a name, the start of a name, or "in jail".
    """
    result = monopoly.odds(
        edition, per=per, turns=turns, start=start, exact=exact, **moving.options
    )
    return output.emit(result, _show)


def _show(result: monopoly.Odds) -> None:
    with answering(result):
        terminal.say()
        _show_squares(result)
        if result.sets:
            terminal.say()
            _show_sets(result)
        if result.exact:
            _show_fractions(result)


def _show_squares(result: monopoly.Odds) -> None:
    cells = [(str(n), name, f"{result.squares[n]:.3%}") for n, name in enumerate(result.names)]
    half = (len(cells) + 1) // 2
    right = [*cells[half:], ("", "", "")]
    terminal.table(
        ["", "Square", "Odds", "", "", "Square", "Odds"],
        ([*cells[row], "", *right[row]] for row in range(half)),
        "rlrlrlr",
    )
    terminal.say()
    if result.edition.jail is not None:
        jail = result.names[result.edition.jail]
        terminal.say(f"{jail} includes {result.in_jail:.3%} locked up.")
    terminal.say(f"A turn averages {result.rolls_per_turn:.4f} rolls.")


def _show_sets(result: monopoly.Odds) -> None:
    most = max(result.sets.values()) or 1
    ranked = sorted(result.sets.items(), key=lambda entry: -entry[1])
    rows = (
        (fmt.spaced(name), f"{share:.3%}", terminal.bar(share / most)) for name, share in ranked
    )
    terminal.table(["Set", "Odds", ""], rows, "lrl")


def _show_fractions(result: monopoly.Odds) -> None:
    terminal.heading("As fractions")
    for number, share in enumerate(result.squares_exact or ()):
        # Not wrapped, so that a long fraction can be copied whole.
        print(terminal.printable(f"{number} {result.names[number]}: {fraction_text(share)}"))
