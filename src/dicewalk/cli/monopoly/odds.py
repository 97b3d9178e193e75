from typing import Annotated

from cyclopts import Parameter

from dicewalk import monopoly
from dicewalk.cli import terminal
from dicewalk.cli.monopoly.flags import EditionFlag
from dicewalk.cli.monopoly.moving import DEFAULT_MOVING, ExactFlag, Moving, set_name, show_rules
from dicewalk.cli.output import DEFAULT_OUTPUT, Output
from dicewalk.core.results import fraction_text
from dicewalk.monopoly.edition import DEFAULT_EDITION
from dicewalk.monopoly.exact.options import Per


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
    terminal.say(_headline(result))
    terminal.say()
    _show_squares(result)
    if result.sets:
        terminal.say()
        _show_sets(result)
    if result.exact:
        _show_fractions(result)
    show_rules(result)


def _headline(result: monopoly.Odds) -> str:
    top = int(result.squares.argmax())
    likeliest = f"{result.names[top]} ({result.squares[top]:.2%})"
    if result.turns is None:
        answer = f"In the long run, a {result.per} most often ends on {likeliest}."
    else:
        turns = f"{result.turns:,} turn{'' if result.turns == 1 else 's'}"
        answer = f"After {turns} from {result.start_name}, the likeliest square is {likeliest}."
    if result.edition.deeds and top not in result.edition.deeds:
        deed = max(result.edition.deeds, key=result.squares.__getitem__)
        if result.squares[deed]:
            answer += f" Of the deeds, {result.names[deed]} leads ({result.squares[deed]:.2%})."
    return f"{answer} A turn averages {result.rolls_per_turn:.4f} rolls."


def _show_squares(result: monopoly.Odds) -> None:
    cells = [(str(n), name, f"{result.squares[n]:.3%}") for n, name in enumerate(result.names)]
    half = (len(cells) + 1) // 2
    right = [*cells[half:], ("", "", "")]
    terminal.table(
        ["", "Square", "Odds", "", "", "Square", "Odds"],
        ([*cells[row], "", *right[row]] for row in range(half)),
        "rlrlrlr",
    )
    if result.edition.jail is not None:
        jail = result.names[result.edition.jail]
        terminal.say()
        terminal.say(f"{jail} includes {result.in_jail:.3%} locked up.")


def _show_sets(result: monopoly.Odds) -> None:
    most = max(result.sets.values()) or 1
    ranked = sorted(result.sets.items(), key=lambda entry: -entry[1])
    rows = ((set_name(name), f"{share:.3%}", terminal.bar(share / most)) for name, share in ranked)
    terminal.table(["Set", "Odds", ""], rows, "lrl")


def _show_fractions(result: monopoly.Odds) -> None:
    terminal.heading("As fractions")
    for number, share in enumerate(result.squares_exact or ()):
        # Not wrapped, so that a long fraction can be copied whole.
        print(terminal.printable(f"{number} {result.names[number]}: {fraction_text(share)}"))
