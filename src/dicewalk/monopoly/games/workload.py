"""How many games experts play unless they are told."""

from collections.abc import Sequence

from dicewalk.monopoly.match.setup import Setup

EXPERT_RATE = 2_000
"""About the games that experts play in a second on each busy core. Fixed, so that seeds repeat."""
EXPERT_GAMES = 20 * EXPERT_RATE
"""Ten seconds of play on two cores."""

_FEWEST_GAMES = 500
_COST_WITHOUT_TRADES = 10
"""Most such games run to the cap."""
_COST_AMONG_OTHERS = 3
"""Experts keep making offers to players who judge otherwise."""


def _cost(setup: Setup) -> int:
    if not setup.rules.trading:
        return _COST_WITHOUT_TRADES
    return _COST_AMONG_OTHERS if len({each.network for each in setup.strategies}) > 1 else 1


def expert_games(setups: Sequence[Setup]) -> int:
    """A round number of games that experts can play under each of these in about ten seconds."""
    return max(EXPERT_GAMES // sum(map(_cost, setups)) // _FEWEST_GAMES, 1) * _FEWEST_GAMES
