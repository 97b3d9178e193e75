"""Comparisons, tournaments and searches in words."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

from dicewalk.core.results import Estimate
from dicewalk.report import format as fmt
from dicewalk.report.answers.monopoly import game_line, none_finished
from dicewalk.report.format import Listing

if TYPE_CHECKING:
    from dicewalk.monopoly import Comparison, Optimization, Strategy, Tournament
    from dicewalk.monopoly.lab.compare.result import Variant


def compared(result: "Comparison") -> str:
    baseline = result.variants[0]
    players = None if result.sweep == "players" else len(baseline.strategies)
    return game_line(result, players, baseline.rules if result.sweep else None, baseline.strategies)


def contested(result: "Tournament | Optimization") -> str:
    return game_line(result, result.players, result.rules)


def comparison(result: "Comparison") -> str:
    first, last = result.variants[0], result.variants[-1]
    answer = (
        f"With {last.name}, {fmt.percent(last.unfinished.value)} of games were unfinished after "
        f"{fmt.count(result.rounds, 'round')}, "
        f"against {fmt.percent(first.unfinished.value)} with {first.name}."
    )
    own, base = last.finished_length.value, first.finished_length.value
    if math.isfinite(own + base):
        answer += f" Those that finished took {own:,.1f} rounds on average, against {base:,.1f}."
    return answer


def measures(result: "Comparison") -> dict[str, str]:
    """The title of each figure that is compared."""
    return {
        "finished_length": "Rounds, if finished",
        "capped_length": f"Rounds, cut off at {result.rounds:,}",
        "unfinished": "Unfinished",
        "seat_advantage": "First seat less last",
    }


def comparison_tables(result: "Comparison") -> Iterator[Listing]:
    for key, title in measures(result).items():
        rows = [(each.name, *_cells(each, key)) for each in result.variants]
        yield Listing(title, ("Rules", title, "Paired change"), rows)


def _cells(variant: "Variant", key: str) -> tuple[str, str]:
    own, change = getattr(variant, key), getattr(variant.difference, key, None)
    if key.endswith("length"):
        return fmt.estimated(own, ",.1f"), fmt.estimated(change, "+,.1f") if change else ""
    text = fmt.points(own) if key == "seat_advantage" else fmt.estimated(own)
    return text, fmt.points(change) if change else ""


def may_be_luck(lead: Estimate) -> bool:
    return lead.ci95 is None or lead.ci95[0] <= 0 <= lead.ci95[1]


def tournament(result: "Tournament") -> str:
    if not result.fair_share:
        return none_finished(result.rounds)
    leader = next(each for each in result.entrants if each.name == result.leader)
    close = [
        each.name
        for each in result.entrants
        if each.behind_leader and not each.in_field and may_be_luck(each.behind_leader)
    ]
    doubt = f" Its lead over {', '.join(close)} may be luck." if close else ""
    if leader.wins.ci95 is None:
        doubt = " That is too few games for an interval, so it may all be luck."
    return (
        f"{leader.name} won {fmt.estimated(leader.wins)} of its games, "
        f"where a fair share is {fmt.percent(result.fair_share)}.{doubt}"
    )


def ranking(result: "Tournament") -> list[int]:
    """The entrants' places in the result, the best first and the field last."""
    keys = [(each.in_field, -each.wins.value) for each in result.entrants]
    return sorted(range(len(keys)), key=keys.__getitem__)


def standings(result: "Tournament") -> Listing:
    rows = [
        (
            "field: " * each.in_field + each.name,
            fmt.estimated(each.wins),
            fmt.percent(each.unfinished.value),
            fmt.points(each.behind_leader) if each.behind_leader else "",
        )
        for each in (result.entrants[place] for place in ranking(result))
    ]
    return Listing(
        "Standings", ("Strategy", "Won, per seat", "Unfinished", "Behind the leader"), rows
    )


def meetings(result: "Tournament") -> Listing:
    names, met = [each.name for each in result.entrants], result.head_to_head
    rows = [
        (
            names[a],
            names[b],
            *(fmt.percent(m.wins.value) for m in (one, other)),
            fmt.points(one.lead),
        )
        for a, b in combinations(ranking(result), 2)
        if (one := met[a][b]) and (other := met[b][a])
    ]
    columns = ("A", "B", "A won", "B won", "A's lead")
    return Listing("Head to head, in the games that had both", columns, rows)


def optimization(result: "Optimization") -> str:
    if result.unfinished.value == 1 and not result.start_wins.value:
        return f"{none_finished(result.rounds)} Allow more rounds, or change the rules."
    field = ", ".join(dict.fromkeys(each.name for each in result.against))
    unclear = may_be_luck(result.gain) or result.gain.value < 0
    return (
        f"The learned strategy won {fmt.estimated(result.wins)} of fresh games against {field}, "
        f"where the one that it started from won {fmt.percent(result.start_wins.value)}."
    ) + " That is no clear gain: allow more games, or more trial games." * unclear


def optimization_facts(result: "Optimization") -> list[tuple[str, str]]:
    return [
        (f"Gain on {fmt.clipped(result.start.name, 32)}", fmt.points(result.gain)),
        ("Unfinished", fmt.estimated(result.unfinished)),
        ("Fresh games", f"{result.final_games:,}"),
    ]


def learned_settings(result: "Optimization") -> Listing:
    old, new = _settings(result.start), _settings(result.strategy)
    pairs = ((key, old.get(key, "1.0"), value) for key, value in new.items())
    rows = [(key, before, after) for key, before, after in pairs if before != after]
    return Listing("What the search changed", ("Setting", "Start", "Learned"), rows)


def _settings(strategy: "Strategy") -> dict[str, str]:
    data = strategy.model_dump(exclude={"name", "description", "preferences"})
    data |= {f"preferences.{name}": weight for name, weight in strategy.preferences.items()}
    return {key: str(value).lower() for key, value in data.items()}
