"""Whom the learner meets, and under which rules."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dicewalk.core.errors import InputError
from dicewalk.monopoly.match.match import Match
from dicewalk.monopoly.match.setup import Setup
from dicewalk.monopoly.model.limits import MAX_PLAYERS
from dicewalk.monopoly.model.rules import RuleSet
from dicewalk.monopoly.model.strategy import Strategy, load_strategy

_SELF_PLAY, _REFUSERS, _SEARCHER = 0.58, 0.2, 0.02
"""The shares of tables that have only the learner, rivals who all refuse, or one who searches."""
_VARIED, _LONG_DEADLINE = 0.4, 200
_BUILT_IN = ("default", "aggressive", "cautious", "hoarder", "champion")
_EXPLOITERS = (
    {"base": "champion", "trade_margin": 300, "set_value": 1.0},  # Lowballs.
    {"base": "aggressive", "trade_margin": -300, "bid": 2.0, "set_value": 1.5},  # Overpays.
    {"base": "champion", "build_to": 4, "building_bid": 4.0},  # Hoards houses.
)
RULE_SETS = ("family", "short-two-deeds", "short-three-deeds", "time-limit")


def _other_rules(
    setup: Setup, rule_sets: Sequence[RuleSet], random: np.random.Generator
) -> RuleSet:
    board = setup.board
    changes: list[dict[str, object]] = [
        {"starting_cash": int(board.starting_cash * random.choice([0.5, 0.75, 1.5, 2]))},
        {"salary": int(board.salary * random.choice([0.5, 1.5, 2]))},
        {"round_limit": int(random.choice([20, 40, 80, _LONG_DEADLINE]))},
        {"auctions": False},
        {"business_between_turns": False},
        {"trading": False},
        {"speed_die": True},
        {"building_limit": False},
        {"free_parking_jackpot": True, "jackpot_minimum": board.starting_cash // 3},
    ]
    pick = int(random.integers(len(changes) + len(rule_sets)))
    if pick < len(changes):
        return setup.rules.replace(**changes[pick])
    return rule_sets[pick - len(changes)]


def any_table(setup: Setup, rule_sets: Sequence[RuleSet], random: np.random.Generator) -> Setup:
    """Most often the given table, and otherwise one of another size or with other rules."""
    if random.random() >= _VARIED:
        return setup
    players = int(random.choice([*[2] * 7, 3, 3, 4, 4, 5, 6, 7, MAX_PLAYERS]))
    keeps_rules = players != setup.players and random.random() >= 0.3
    try:
        rules = setup.rules if keeps_rules else _other_rules(setup, rule_sets, random)
        return Setup.load(rules, setup.edition, None, setup.strategies[:1] * players)
    except InputError:  # The edition has too few deeds for those rules, or the wrong sums.
        return setup


def _refuser(learner: Strategy, random: np.random.Generator) -> Strategy:
    """A player of any style who never trades, or now and then one who does for a fortune."""
    if random.random() < 0.2:
        return learner.replace(trades=False)
    style = load_strategy(str(random.choice(_BUILT_IN)))
    return style.replace(
        reserve=int(style.reserve * random.uniform(0.3, 2)),
        bid=round(style.bid * random.uniform(0.6, 1.5), 2),
        trades=bool(random.random() < 0.15),
        trade_margin=int(random.integers(500, 2_000)),
    )


def _rival(learner: Strategy, past: Sequence[Strategy], random: np.random.Generator) -> Strategy:
    draw = random.random()
    if draw < 0.25 and past:
        return past[int(random.integers(len(past)))]
    if draw < 0.55:
        return _refuser(learner, random)
    if draw < 0.85:
        return load_strategy(str(random.choice(_BUILT_IN)))
    settings = dict(_EXPLOITERS[random.integers(len(_EXPLOITERS))])
    return load_strategy(str(settings.pop("base"))).replace(**settings)


def league_match(
    table: Setup,
    learner: Strategy,
    past: Sequence[Strategy],
    varied: bool,
    random: np.random.Generator,
) -> Match:
    """Most often the learner has every seat, and otherwise rivals take some of them."""
    seats, order, draw = (
        [learner] * table.players,
        random.permutation(table.players),
        random.random(),
    )
    if draw < _REFUSERS:
        for seat in order[1:]:
            seats[seat] = _refuser(learner, random)
    elif draw > _REFUSERS + _SEARCHER + _SELF_PLAY:
        for seat in order[: random.integers(1, table.players)]:
            seats[seat] = _rival(learner, past, random)
    # A deadline ends games with refusers. Others get one too, or it would give the refusers away.
    if varied and not table.rules.round_limit and random.random() < 0.25 + 0.4 * (draw < _REFUSERS):
        table = replace(table, rules=table.rules.replace(round_limit=_LONG_DEADLINE))
    match = Match(replace(table, strategies=tuple(seats)))
    match.request.searchers = 1 << order[0] if 0 <= draw - _REFUSERS < _SEARCHER else 0
    return match
