"""`dicewalk monopoly ruin`."""

from dicewalk import monopoly
from dicewalk.cli.answer import answering
from dicewalk.cli.monopoly import endless_flags, play_flags
from dicewalk.cli.monopoly.flags import EditionFlag
from dicewalk.cli.output import DEFAULT_OUTPUT, Output
from dicewalk.cli.running import DEFAULT_RUNNING, Running
from dicewalk.cli.terminal import heading, say, table
from dicewalk.core.results import Estimate
from dicewalk.monopoly._endless import defaults
from dicewalk.monopoly.model.edition import DEFAULT_EDITION
from dicewalk.report import format as fmt

_SMALL = 0.001


def ruin(
    position: str,
    /,
    *,
    rules: play_flags.RulesFlag = defaults.RULES,
    settings: play_flags.SetFlag = (),
    edition: EditionFlag = DEFAULT_EDITION,
    strategy: play_flags.StrategyFlag = (),
    rounds: endless_flags.HorizonFlag = defaults.ROUNDS,
    batch_size: endless_flags.BatchSizeFlag = defaults.BATCH_SIZE,
    batches: endless_flags.BatchesFlag = defaults.BATCHES,
    run: Running = DEFAULT_RUNNING,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Will either of two players ever go broke, if the board stays as it is?

    Here -n counts random paths of the players' wealth.

    Example: `dicewalk monopoly ruin position.toml -n 1e5 --seed 1`

    Parameters
    ----------
    position
        A position file with two players.
    """
    rule_set = play_flags.house_rules(rules, settings)
    with run.options("paths") as options:
        result = monopoly.ruin(
            position,
            rules=rule_set,
            edition=edition,
            strategy=strategy,
            rounds=rounds,
            batch_size=batch_size,
            batches=batches,
            **options,
        )
    return output.emit(result, show)


def show(result: "monopoly.Ruin") -> None:
    with answering(result):
        _show_estimators(result)


def _show_estimators(result: "monopoly.Ruin") -> None:
    say()
    names = [f"Player {player.seat}" for player in result.players]
    table(
        ("", "Wealth", "Drift a round", "theta*"),
        (
            (
                name,
                f"{each.wealth:,}",
                f"{each.drift:+,.6f}",
                fmt.number(each.theta or None, ".6e"),
            )
            for name, each in zip(names, result.players, strict=True)
        ),
    )
    heading("Chance of ruin")
    columns = [{"direct": each.direct, **each.ruin} for each in result.players]
    table(
        ("Estimator", *names, "Either", "CPU seconds"),
        (
            (
                name,
                *(_cell(column.get(name)) for column in (*columns, result.estimates)),
                endless_flags.seconds(result.timings, name),
            )
            for name in result.estimates
        ),
    )
    endless_flags.show_assumptions(result.estimates, result.rounds)


def _cell(estimate: Estimate | None) -> str:
    """The value, and the further of its interval's two ends as a margin."""
    if estimate is None:
        return ""
    value, small = estimate.value, 0 < estimate.value < _SMALL
    text = format(value, ".2e" if small else ".4f")
    if estimate.ci95 is None:
        return text
    return f"{text} ±{fmt.margin(estimate):{'.0e' if small else '.4f'}}"
