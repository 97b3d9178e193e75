"""`dicewalk race export`."""

from dicewalk import race
from dicewalk.cli.exporting import ChainFile, ChainFormat, hand_over
from dicewalk.cli.output import UNDRAWN_OUTPUT, UndrawnOutput
from dicewalk.cli.race.flags import NO_BOARD_FLAGS, BoardFlags, BoardName


def export(
    *board: BoardName,
    format: ChainFormat = None,
    out: ChainFile = None,
    flags: BoardFlags = NO_BOARD_FLAGS,
    output: UndrawnOutput = UNDRAWN_OUTPUT,
) -> int:
    """Write the Markov chain for other tools. With no file or format, it prints DRN.

    Example: `dicewalk race export milton-bradley --format drn -o classic.drn`
    """
    chain = race.export(flags.load(board))
    return output.emit(chain, hand_over(chain, format, out, output))
