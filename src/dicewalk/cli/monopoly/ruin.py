import logging

from dicewalk import monopoly
from dicewalk.cli.monopoly import flags
from dicewalk.cli.output import Output
from dicewalk.cli.running import Running
from dicewalk.monopoly.lab.endless import defaults


def ruin(
    position: str,
    /,
    *,
    strategy: flags.StrategyFlag = (),
    game: flags.PositionGameFlags = flags.PositionGameFlags(),
    estimators: flags.EstimatorFlags = flags.EstimatorFlags(),
    run: Running = Running(),
    output: Output = Output(),
) -> int:
    """Will either of two players ever go broke, if the board stays as it is?

    Here -n counts random paths of the players' wealth.

    Example: `dicewalk monopoly ruin position.toml -n 1e5 --seed 1`

    Parameters
    ----------
    position
        A position file with two players.
    """
    start = game.start(position, defaults.RULES)
    with run.options("paths") as options:
        result = monopoly.ruin(start, strategy=strategy, **vars(estimators), **options)
    if game.turns_on_trading(result.rules):
        logging.getLogger(__name__).warning(
            "trading does nothing on a frozen board, whoever plays. For games with trades, use "
            "`simulate --position`."
        )
    return output.emit(result)
