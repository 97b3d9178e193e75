"""`dicewalk monopoly endless`."""

from typing import Annotated

from cyclopts import Parameter

from dicewalk import monopoly
from dicewalk.cli.answer import answering
from dicewalk.cli.monopoly import endless_flags, play_flags
from dicewalk.cli.monopoly.flags import EditionFlag
from dicewalk.cli.output import DEFAULT_OUTPUT, Output
from dicewalk.cli.running import DEFAULT_RUNNING, Count, Running
from dicewalk.cli.terminal import bar, facts, heading, say, table
from dicewalk.core.results import Estimate
from dicewalk.monopoly._endless import defaults
from dicewalk.monopoly.model.edition import DEFAULT_EDITION
from dicewalk.report import format as fmt

_PlayersFlag = Annotated[
    int | None, Parameter(help="2 to 8. Default: 2, or as many as the strategies imply.")
]
_MILESTONES = (50, 100, 200, 500, 1_000, 10_000, 100_000)


def endless(
    *,
    rules: play_flags.RulesFlag = defaults.RULES,
    settings: play_flags.SetFlag = (),
    edition: EditionFlag = DEFAULT_EDITION,
    players: _PlayersFlag = None,
    strategy: play_flags.StrategyFlag = (),
    threshold: Count = defaults.THRESHOLD,
    rounds: endless_flags.HorizonFlag = defaults.ROUNDS,
    batch_size: endless_flags.BatchSizeFlag = defaults.BATCH_SIZE,
    batches: endless_flags.BatchesFlag = defaults.BATCHES,
    run: Running = DEFAULT_RUNNING,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """How likely is a game that never ends? Five estimates, side by side.

    The defaults repeat the study of Friedman and others (2009), with its 3,100 games.

    Example: `dicewalk monopoly endless --strategy default -n 1e4 --seed 1`

    Parameters
    ----------
    threshold
        Stage 2 starts once every deed is owned and every player has this much cash.
    """
    rule_set = play_flags.house_rules(rules, settings)
    with run.options() as options:
        result = monopoly.endless(
            rule_set,
            edition=edition,
            players=players,
            strategy=strategy,
            threshold=threshold,
            rounds=rounds,
            batch_size=batch_size,
            batches=batches,
            **options,
        )
    return output.emit(result, show)


def show(result: "monopoly.Endless") -> None:
    with answering(result):
        _show_estimators(result)
        _show_survival(result)


def _show_estimators(result: "monopoly.Endless") -> None:
    used = {name: each for name, each in result.never_ends.items() if name not in result.left_out}
    say()
    table(
        ("Estimator", "Never ends", "CPU seconds"),
        (
            (
                name,
                fmt.estimated(estimate, ".3%" if estimate.value < 0.01 else ".2%"),
                endless_flags.seconds(result.timings, name),
            )
            for name, estimate in used.items()
        ),
    )
    say()
    say(_stage_two(result))
    endless_flags.show_assumptions(used, result.rounds)
    if result.left_out:
        heading(f"Left out: {', '.join(result.left_out)}")
        for reason in next(iter(result.left_out.values())).split("; "):
            say(f"- {reason}")


def _stage_two(result: "monopoly.Endless") -> str:
    share = fmt.share(Estimate(result.stage2, result.stage2_ci95))
    text = (
        f"{share} of games reached Stage 2, with every deed owned and "
        f"{result.edition.currency}{result.threshold:,} in each player's hand."
    )
    if result.doomed_boards:
        doomed = result.doomed_boards / result.num_games / result.stage2
        text += f" In {fmt.percent(doomed)} of those, one player was still bound to lose."
    return text


def _show_survival(result: "monopoly.Endless") -> None:
    heading("Still going after")
    rounds = [*(n for n in _MILESTONES if n < result.rounds), result.rounds]
    shares = result.survival[result.survival_rounds.searchsorted(rounds)]
    facts(
        (f"{fmt.count(n, 'round'):>16}", f"{fmt.percent(share):>7} {bar(share, 40)}")
        for n, share in zip(rounds, shares, strict=True)
    )
