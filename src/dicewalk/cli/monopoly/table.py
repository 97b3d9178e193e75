from collections.abc import Sequence

from dicewalk import monopoly
from dicewalk.cli import terminal
from dicewalk.cli.answer import answering
from dicewalk.cli.exporting import ChainFile, ChainFormat, hand_over
from dicewalk.cli.monopoly.flags import EditionFlag
from dicewalk.cli.monopoly.moving import DEFAULT_MOVING, Moving
from dicewalk.cli.output import DEFAULT_OUTPUT, ExactFlag, Output
from dicewalk.monopoly.model.edition import DEFAULT_EDITION

_ROWS, _COLUMNS, _EXACT_COLUMNS = 5, 6, 3


def table(
    *,
    edition: EditionFlag = DEFAULT_EDITION,
    exact: ExactFlag = False,
    format: ChainFormat = None,
    out: ChainFile = None,
    moving: Moving = DEFAULT_MOVING,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """The chance of going from square to square in one turn, with doubles, jail and cards.

    Example: `dicewalk monopoly table --jail-turns 3 --exact --csv`
    """
    result = monopoly.table(edition, exact=exact, **moving.options)
    if format is None and out is None:
        return output.emit(result, _show)
    chain = monopoly.export(result.edition, **moving.options)
    return output.emit(result, hand_over(chain, format, out, output))


def _show(result: monopoly.TurnTable) -> None:
    with answering(result):
        _show_corner(result)


def _show_corner(result: monopoly.TurnTable) -> None:
    size = len(result.states)
    terminal.say()
    terminal.say(
        f"The chance that a turn begun on one square ends on another: a {size} x {size} table, "
        "whose rows each sum to exactly 1. This is its corner. --csv or --json gives it whole."
    )
    terminal.say()
    rows: Sequence[Sequence[object]]
    if result.matrix_exact:
        rows = [row[:_EXACT_COLUMNS] for row in result.matrix_exact[:_ROWS]]
    else:
        rows = [[f"{p:.6f}".removeprefix("0") for p in r] for r in result.matrix[:_ROWS, :_COLUMNS]]
    terminal.table(
        ["From", *(f"to {state}" for state in range(len(rows[0])))],
        ([f"{state} {result.states[state]}", *row] for state, row in enumerate(rows)),
    )
    if result.jail_states:
        first, *later = result.jail_states
        rest = f", and later ones are {' and '.join(map(str, later))}" if later else ""
        terminal.say()
        terminal.say(f"State {first} is the first turn in jail{rest}.")
