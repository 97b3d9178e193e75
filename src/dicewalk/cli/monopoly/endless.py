from dicewalk import monopoly
from dicewalk.cli.monopoly import flags
from dicewalk.cli.output import Output
from dicewalk.cli.running import Running
from dicewalk.monopoly.lab.endless import defaults


def endless(
    *,
    sweep: flags.SweepFlag = (),
    players: int | None = None,
    strategy: flags.StrategyFlag = (),
    threshold: int = defaults.THRESHOLD,
    game: flags.StudyGameFlags = flags.StudyGameFlags(),
    estimators: flags.EstimatorFlags = flags.EstimatorFlags(),
    run: Running = Running(),
    output: Output = Output(),
) -> int:
    """How likely is a game that never ends? Five estimates, side by side.

    The defaults repeat the study of Friedman and others (2009), with its 3,100 games. Its player,
    friedman, also plays under other rules, unless you name another.

    Example: `dicewalk monopoly endless --strategy default -n 1e4 --seed 1`

    Parameters
    ----------
    players
        2 to 8. Default: 2, or as many as the strategies imply.
    threshold
        Stage 2 starts once every deed is owned and every player has this much cash.
    """
    swept = flags.swept(sweep)
    with run.options() as options:
        result = monopoly.endless(
            sweep=swept,
            players=players,
            strategy=strategy,
            threshold=threshold,
            rules=game.changed(game.rules, swept) if swept else game.played(game.rules),
            edition=game.edition,
            **vars(estimators),
            **options,
        )
    game.note_trading(result)
    return output.emit(result)
