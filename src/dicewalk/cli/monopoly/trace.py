from dicewalk import monopoly
from dicewalk.cli.monopoly import flags
from dicewalk.cli.output import Output
from dicewalk.cli.running import SeedFlag


def trace(
    *,
    seed: SeedFlag = None,
    game: int = 0,
    position: flags.PositionFlag = None,
    rules: flags.PositionGameFlags = flags.PositionGameFlags(),
    table: flags.TableFlags = flags.TableFlags(),
    output: Output = Output(),
) -> int:
    """Replay one game of a simulation, move by move. Give it the simulation's own settings.

    Example: `dicewalk monopoly trace --seed 1 --game 7 --rounds 5`

    Parameters
    ----------
    game
        Which game of the run, counting from 0.
    """
    result = monopoly.trace(**rules.options(position), seed=seed, game=game, **vars(table))
    rules.note_trading(result)
    return output.emit(result)
