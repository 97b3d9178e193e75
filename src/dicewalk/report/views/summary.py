"""The one view of who wins, how a game ends and how long it takes, solved or played."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from dicewalk.core.results import Estimate
from dicewalk.game.summary import DRAW, NEVER, WIN, Summary, estimate, value
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.document import Bars, Block, Chart, Fact, Facts, Paragraph, fractions
from dicewalk.stats.chi_squared import ChiSquared
from dicewalk.stats.intervals import share_estimate

_MOST_SEATS = 20
_MOST_ENDINGS = 24
_ENDING_NAMES = {DRAW: "Drawn", NEVER: "Never ends"}


def headline(summary: Summary[Any], minutes: float | None = None, under_way: bool = False) -> str:
    """How long a race lasts, which is so many `minutes` on average."""
    mean, endless = estimate(summary.mean), value(summary.endings[NEVER])
    if summary.players == 1:
        return _alone(summary)
    drawn, sentences = value(summary.endings.get(DRAW, 0)), ["Nobody wins."]
    if not math.isnan(mean.value):
        game = "a game that is won" if drawn or endless else "the game" if under_way else "a game"
        turns = f"{fmt.estimated(mean, ',.2f')}{' more' if under_way else ''} turns in all"
        time = f", or {minutes:,.1f} minutes" if minutes else ""
        length = f"{game} takes {turns} on average{time}."
        sentences = [f"With {summary.players} players, {length}"]
        if under_way:
            best = max(summary.seat_wins, key=value)
            favourite = f"player {summary.seat_wins.index(best) + 1} is likeliest to win"
            sentences = [f"From here, {favourite}, at {chance(best)}, and {length}"]
    if drawn:
        sentences.append(f"{fmt.chance(drawn)} of games are drawn.")
    if endless:
        sentences.append(f"{fmt.chance(endless)} of games never end.")
    return " ".join(sentences)


def _alone(summary: Summary[Any]) -> str:
    mean, finished = estimate(summary.mean), value(summary.finished)
    if summary.games:
        games = "Finished games" if finished < 1 else "Games"
        lasted = f"{games} lasted {fmt.estimated(mean, ',.2f')} turns on average."
        return lasted if finished else "No game finished."
    if summary.must_end:
        return f"One player needs {fmt.number(mean.value)} turns on average."
    if not finished:
        return "This game never ends: the goal cannot be reached."
    # So small a difference from 1 may be all rounding error.
    trapped = "under 0.01%" if finished > 0.99995 else fmt.chance(min(1 - finished, 1 - 1e-15))
    return f"This game may never end: {trapped} of players are trapped."


def length_facts(summary: Summary[Any], solved: Summary[float] | None = None) -> Iterator[Fact]:
    """Games that were played are set beside the `solved` answer."""
    mean, unit = estimate(summary.mean), summary.unit
    if not math.isnan(mean.value):
        if summary.games:
            whose = "" if value(summary.finished) == 1 else ", of those that finished"
            yield "Simulated mean", fmt.estimated(mean, ",.4f") + whose
        else:
            if summary.players == 1 and not summary.must_end:
                yield (
                    "Finish",
                    f"{fmt.chance(summary.finished)} of players, who are described below",
                )
            yield "Mean", f"{mean.value:.12g} {unit}s, standard deviation {fmt.number(summary.std)}"
    if solved and not math.isnan(solved.mean):
        yield "Exact mean", fmt.number(solved.mean, ",.4f")
    if not summary.weights.any():
        return
    if not summary.games:
        yield (
            "Median",
            f"{summary.quantile(0.5):,.0f}, and the likeliest length is {summary.mode:,}",
        )
        levels = (0.1, 0.25, 0.75, 0.9, 0.99)
        yield f"Over by {unit}", ", ".join(f"{summary.quantile(q):,.0f} ({q:.0%})" for q in levels)


def quantile_facts(played: Summary[Estimate]) -> Iterator[Fact]:
    """Of all games, so those that lie past the cap are left out."""
    for level in (0.1, 0.5, 0.9):
        if math.isfinite((length := played.quantile(level, of_all=True)).value):
            yield f"{level:.0%} over by {played.unit}", fmt.estimated(length, ",.0f")


def in_rounds(summary: Summary[Any]) -> Iterator[Fact]:
    """For several players who take turns in order."""
    if summary.players > 1 and summary.weights.any():
        rounds = summary.in_rounds()
        mean = fmt.estimated(estimate(rounds.mean), ",.4f" if summary.games else ",.2f")
        yield "In rounds", f"mean {mean}, median {value(rounds.quantile(0.5)):,.0f}"


def who_wins(
    summary: Summary[Any], names: Sequence[str] = (), solved: Summary[float] | None = None
) -> Iterator[Block]:
    """Each seat's chance and each ending's, beside the `solved` ones. `names` are the players'."""
    names = names or [f"Player {seat}" for seat in range(1, summary.players + 1)]
    seats = list(zip(names, summary.seat_wins, strict=True))
    if (summary.players == 1 and _is_race(summary)) or not any(value(s) for _, s in seats):
        seats = []
    rows = _outcomes([summary, solved] if solved else [summary], names if seats else ())
    facts = [(label, "; exact ".join(figures)) for label, figures in rows]
    yield Facts(facts, "Who wins" if seats else "How it ends")
    if len(seats) > 1:
        title = "Who wins" if len(seats) <= _MOST_SEATS else f"The first {_MOST_SEATS} seats"
        shares = {name: estimate(share) for name, share in seats[:_MOST_SEATS]}
        draw = partial(charts.share_bars, shares=shares, label="Chance of winning")
        caption = "The chance for each seat, in the order of play."
        yield Chart("seats", title, caption, draw, numbers=Bars(shares))


def _outcomes(
    summaries: Sequence[Summary[Any]], players: Sequence[str]
) -> Iterator[tuple[str, list[str]]]:
    """The rows of the first summary, with the figure that each summary has for them."""
    for seat, player in enumerate(players):
        yield f"{player} wins", [chance(each.seat_wins[seat]) for each in summaries]
    first = summaries[0]
    names = [
        name
        for name, share in first.endings.items()
        if not (name == WIN and _is_race(first)) and (value(share) or name not in _ENDING_NAMES)
    ]
    if len(names) > _MOST_ENDINGS:
        # By the exact chances if it can, or the rest would be those that were unlucky.
        ranking = {**first.endings, **summaries[-1].endings}
        names.sort(key=lambda name: -value(ranking[name]))
    for name in names[:_MOST_ENDINGS]:
        label = fmt.clipped(_ENDING_NAMES.get(name, str(name)), 40)
        yield label, [chance(each.endings[name]) for each in summaries if name in each.endings]
    if rest := names[_MOST_ENDINGS:]:
        yield f"{len(rest):,} others", [chance(_share_of(each, rest)) for each in summaries]
    if first.score is not None:
        scores = (estimate(each.score) for each in summaries if each.score is not None)
        yield "Mean score", [fmt.estimated(score, ",.4f") for score in scores]


def _share_of(summary: Summary[Any], endings: Sequence[Any]) -> float | Estimate:
    share = math.fsum(value(summary.endings.get(name, 0)) for name in endings)
    return share_estimate(round(share * summary.games), summary.games) if summary.games else share


def fit_facts(fit: ChiSquared | None) -> Iterator[Fact]:
    if fit:
        test = f"chi-squared {fit.statistic:,.1f} on {fit.degrees_of_freedom:,} degrees"
        yield "Fit to exact", f"{test} of freedom, p = {fit.p_value:.2g}"


def exact_figures(summary: Summary[float]) -> list[Paragraph]:
    if (exact := summary.exact) is None:
        return []
    titled = {"Exact mean" if summary.must_end else "Exact mean of finished games": exact.mean}
    if not summary.must_end and exact.finished:
        titled["Exact chance of finishing"] = exact.finished
    if summary.players > 1 or not _is_race(summary):
        wins = exact.seat_wins or ()
        seats = enumerate(wins[:1] if len(wins) == 2 and sum(wins) == 1 else wins, 1)
        titled |= {f"Exact chance that player {n} wins": share for n, share in seats if share}
    hidden = (WIN, NEVER) if _is_race(summary) else (NEVER,)
    named = [(name, x) for name, x in (exact.endings or {}).items() if name not in hidden]
    titled |= {f"Exact chance of {name}": share for name, share in named[:_MOST_ENDINGS]}
    return fractions(titled | {"Exact mean score": exact.score})


def _is_race(summary: Summary[Any]) -> bool:
    """Whether the ending "win" only repeats the seats' wins. A user may name any ending so."""
    won = math.fsum(map(value, summary.seat_wins))
    alone = summary.endings.keys() <= {WIN, DRAW, NEVER} or summary.players > 1
    return (
        WIN in summary.endings
        and alone
        and math.isclose(value(summary.endings[WIN]), won, abs_tol=1e-6)
    )


def chance(share: float | Estimate) -> str:
    figure = estimate(share)
    return fmt.estimated(figure, ".2%") if figure.ci95 else fmt.chance(figure.value)
