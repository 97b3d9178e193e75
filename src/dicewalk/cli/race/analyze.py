"""`dicewalk race analyze`."""

from dicewalk import race
from dicewalk.cli.output import DEFAULT_OUTPUT, ExactFlag, Output, Switch
from dicewalk.cli.race.flags import NO_BOARD_FLAGS, BoardFlags, BoardName


def analyze(
    *board: BoardName,
    exact: ExactFlag = False,
    players: int = 1,
    squares: Switch = False,
    flags: BoardFlags = NO_BOARD_FLAGS,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """How long is the game, and who wins? Solved exactly.

    Example: `dicewalk race analyze milton-bradley --exact --players 2`

    Parameters
    ----------
    players
        Also give the length of a game of this many, and each seat's chance.
    squares
        Also list every square's visits and turns left, and every jump's use. So does --csv.
    """
    result = race.analyze(flags.load(board), exact=exact, players=players)
    return output.emit(result, squares=squares)
