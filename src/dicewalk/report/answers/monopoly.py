"""Monopoly in words."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from dicewalk.core.results import Estimate
from dicewalk.report import format as fmt

if TYPE_CHECKING:
    from dicewalk import monopoly
    from dicewalk.monopoly.exact.options import MovementResult

    _Played = monopoly.Simulation | monopoly.Trace | monopoly.Endless | monopoly.Ruin

_JAIL = {
    1: "paying to leave jail at once",
    2: "one try for doubles in jail",
    3: "three tries for doubles in jail",
}
_HELD = {
    "chance": "the Chance jail card held",
    "community-chest": "the Community Chest jail card held",
    "both": "both jail cards held",
}


def moved(result: "MovementResult") -> str:
    rules = [
        f"dice {result.dice}",
        result.edition.jail is not None and _JAIL[result.jail_turns],
        result.jail_reroll and "another roll after the doubles that free a player",
        result.shuffle == "turn" and "cards kept out until the turn ends",
        _HELD.get(result.held),
    ]
    return f"{result.edition.name}: {', '.join(rule for rule in rules if rule)}."


def played(result: "_Played") -> str:
    return game_line(result, len(result.strategies), result.rules, result.strategies)


def game_line(
    result: "_Played | monopoly.Comparison | monopoly.Tournament | monopoly.Optimization",
    players: int | None,
    rules: "monopoly.RuleSet | None",
    strategies: Iterable["monopoly.Strategy"] = (),
) -> str:
    """The result's edition, and those of the other settings that all its games share."""
    names = " / ".join(dict.fromkeys(each.name for each in strategies))
    parts = [
        players and f"{players} players",
        rules and f"rules {rules.name}",
        names and f"strategy {names}",
        getattr(result, "position", None) and "from the given position",
    ]
    return f"{result.edition.name}: {', '.join(part for part in parts if part)}."


def odds(result: "monopoly.Odds") -> str:
    def named(square: int) -> str:
        return f"{result.names[square]} ({result.squares[square]:.2%})"

    top = int(result.squares.argmax())
    if result.turns is None:
        answer = f"In the long run, a {result.per} most often ends on {named(top)}."
    else:
        turns = fmt.count(result.turns, "turn")
        answer = f"After {turns} from {result.start_name}, the likeliest square is {named(top)}."
    deed = max(result.edition.deeds, key=result.squares.__getitem__, default=top)
    if top not in (deed, *result.edition.deeds) and result.squares[deed]:
        answer += f" Of the deeds, {named(deed)} leads."
    return answer


def returns(result: "monopoly.Returns") -> str:
    for first in result.sets[:1]:
        if math.isfinite(soonest := first.payback[first.best]):
            name = f"{fmt.spaced(first.name)} ({first.levels[first.best]})"
            time = f"{payback_text(soonest)} opponent {result.per}s"
            return f"The quickest set to pay back is {name}: in {time}."
    return "No set ever pays back."


def payback_text(time: float, spec: str = ",.1f") -> str:
    return "never" if math.isinf(time) else fmt.number(time, spec)


def table(result: "monopoly.TurnTable") -> str:
    end = int(result.matrix[0].argmax())
    return (
        f"A turn from {result.states[0]} most often ends on {result.states[end]} "
        f"({result.matrix[0, end]:.2%})."
    )


def routes(result: "monopoly.Routes") -> str:
    ends = f"from {result.from_name} [{result.from_}] to {result.to_name} [{result.to}]"
    count = len(result.routes)
    if not count:
        return f"No turn leads {ends}."
    return (
        f"{fmt.count(count, 'route')} {'leads' if count == 1 else 'lead'} {ends} in one turn, "
        f"with a chance of {result.probability_exact} = {result.probability:.6g} in all."
    )


def none_finished(rounds: int) -> str:
    return f"No game finished within {fmt.count(rounds, 'round')}."


def simulation(result: "monopoly.Simulation") -> str:
    best, median = max(result.seat_wins), result.length_quantiles["50"].value
    if not best:
        return none_finished(result.rounds)
    seat = result.seat_wins.index(best)
    share = fmt.between(best, result.seat_wins_ci95[seat])
    if math.isfinite(median):
        length = f"Half of the games were over within {fmt.count(round(median), 'round')}."
    else:
        length = f"Most games were still going after {fmt.count(result.rounds, 'round')}."
    return f"Player {seat + 1} won most often: {share} of games. {length}"


SET_COLUMNS = ("Set", "Completed before a bankruptcy", "Its first holder won")


def set_rows(result: "monopoly.Simulation") -> list[tuple[str, str, str]]:
    return [
        (fmt.spaced(name), fmt.estimated(each.held), fmt.estimated(each.wins))
        for name, each in result.sets.items()
        if each.held.value
    ]


def trace(result: "monopoly.Trace") -> str:
    ending = f"Player {result.winner} won in" if result.winner else "unfinished after"
    rounds = fmt.count(result.rounds, "round")
    return f"Game {result.game} of seed {result.seed}: {ending} {rounds}."


def endless(result: "monopoly.Endless") -> str:
    if "joint" in result.left_out or result.undecided_games > result.num_games / 100:
        share = fmt.share(result.never_ends["direct"])
        return f"{share} of games are still going after {fmt.count(result.rounds, 'round')}."
    return f"{fmt.share(result.never_ends['joint'])} of games never end."


def ruin(result: "monopoly.Ruin") -> str:
    if result.either_ruined == Estimate(1.0, None):
        return "On this board, someone is sure to go broke in the end."
    chance = fmt.share(result.either_ruined)
    return f"On this board, the chance that someone ever goes broke is {chance}."
