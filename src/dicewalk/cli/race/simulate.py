"""`dicewalk race simulate`."""

from collections.abc import Iterator
from itertools import accumulate

from dicewalk import race
from dicewalk.cli.answer import answering
from dicewalk.cli.output import DEFAULT_OUTPUT, Output
from dicewalk.cli.race.display import band_chance, bands, moves_text
from dicewalk.cli.race.flags import NO_BOARD_FLAGS, BoardFlags, BoardName
from dicewalk.cli.running import DEFAULT_RUNNING, Count, Running
from dicewalk.cli.terminal import bar, facts, heading, say, table
from dicewalk.core.results import Estimate
from dicewalk.race._simulate.simulate import DEFAULT_MAX_TURNS
from dicewalk.race.boardfile.loading import DEFAULT_BOARD
from dicewalk.report import format as fmt

_MOVES_SHOWN = 600


def simulate(
    board: BoardName = DEFAULT_BOARD,
    /,
    *,
    runs: int | None = None,
    max_turns: Count = DEFAULT_MAX_TURNS,
    flags: BoardFlags = NO_BOARD_FLAGS,
    run: Running = DEFAULT_RUNNING,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Play millions of games, and check them against the exact answer.

    Example: `dicewalk race simulate milton-bradley -n 1e8 --seed 1`

    Parameters
    ----------
    runs
        Share the games among this many runs, and show a row for each.
    max_turns
        Cut a game off after this many turns.
    """
    with run.options() as options:
        result = race.simulate(flags.load(board), runs=runs, max_turns=max_turns, **options)
    return output.emit(result, show)


def show(result: "race.Simulation") -> None:
    with answering(result):
        _show_details(result)


def _show_details(result: "race.Simulation") -> None:
    say()
    facts(_facts(result))
    if result.runs:
        _show_runs(result)
    if result.shortest and result.longest:
        _show_histogram(result)
        heading(f"Shortest game: {fmt.count(result.shortest, 'turn')} (roll:square)")
        say(moves_text(result.shortest_game, _MOVES_SHOWN))
        heading(f"Longest game: {fmt.count(result.longest, 'turn')}")
        say(moves_text(result.longest_game, _MOVES_SHOWN))


def _facts(result: "race.Simulation") -> Iterator[tuple[str, str]]:
    if result.counts:
        yield "Simulated mean", fmt.between(result.mean, result.ci95, ",.4f")
    if result.exact_mean is not None:
        yield "Exact mean", fmt.number(result.exact_mean, ",.4f")
    if result.counts and result.mean_rolls != result.mean:
        rolls = Estimate(result.mean_rolls, result.mean_rolls_ci95)
        yield "Mean in rolls", fmt.estimated(rolls, ",.4f")
    if result.unfinished:
        yield (
            "Unfinished",
            fmt.between(result.unfinished, result.unfinished_ci95, ".3%"),
        )
    if result.trapped_games:
        finish = result.exact_finish_probability
        exact = "" if finish is None else f"; the exact chance is {fmt.chance(1 - finish)}"
        yield "Trapped", fmt.count(result.trapped_games, "game") + exact
    if result.cut_off_games:
        games = fmt.count(result.cut_off_games, "game")
        yield "Cut off", f"{games} at {result.max_turns:,} turns (see --max-turns)"
    if fit := result.chi_squared:
        test = f"chi-squared {fit.statistic:,.1f} on {fit.degrees_of_freedom:,} degrees"
        yield "Fit to exact", f"{test} of freedom, p = {fit.p_value:.2g}"


def _show_runs(result: "race.Simulation") -> None:
    say()
    table(
        ("Run", "Games", "Average length", "Shortest", "Longest"),
        (
            (
                place,
                f"{run.games:,}",
                fmt.between(run.mean, run.ci95, ",.1f"),
                fmt.number(run.shortest, ","),
                fmt.number(run.longest, ","),
            )
            for place, run in enumerate(result.runs, 1)
        ),
        align="r",
    )


def _show_histogram(result: "race.Simulation") -> None:
    counts, pmf = result.counts, result.exact_pmf
    so_far = list(zip(counts, accumulate(counts.values()), strict=True))
    most = next(turns for turns, games in so_far if games >= 0.99 * so_far[-1][1])
    rows = [
        (
            label,
            sum(games for turns, games in counts.items() if first <= turns <= last),
            first,
            last,
        )
        for label, first, last in bands(min(counts), most)
    ]
    tallest = max(games for _, games, _, _ in rows)
    say()
    table(
        ("Turns", "Games", "Share", "Exact", ""),
        (
            (
                label,
                f"{games:,}",
                fmt.chance(games / result.num_games),
                "-" if pmf is None else fmt.chance(band_chance(pmf, first, last)),
                bar(games / tallest, 24),
            )
            for label, games, first, last in rows
        ),
        align="rrrrl",
    )
