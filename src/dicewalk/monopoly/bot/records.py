"""What a built-in player is made of, beside the game: its tastes and its memory."""

from typing import Annotated, NamedTuple

from dicewalk.core.records import Int16
from dicewalk.monopoly.engine.state import Answer, PlayerState
from dicewalk.monopoly.model.limits import HOTEL, MAX_DEEDS, MAX_PLAYERS


class Tactics:
    """A strategy, with its tastes worked out for each deed and group of the edition."""

    reserve: int
    reserve_rent: float
    buy_reserve: float
    bid: float
    blocking: float
    building_bid: float
    build_to: int
    jail_turns_early: int
    jail_turns_late: int
    danger_rent: int
    trade_margin: int
    trade_cash: float
    trades: bool
    whole_rows: bool
    mortgage_to_buy: bool
    mortgage_to_build: bool
    sell_first: bool
    lift_first: bool
    take_chance: bool
    deed_values: Annotated[list[int], MAX_DEEDS]
    set_values: Annotated[list[int], MAX_DEEDS]
    mortgage_ranks: Annotated[list[int], MAX_DEEDS]
    build_ranks: Annotated[list[Int16], MAX_DEEDS * HOTEL]
    """For each set and level, from 0 up. The set with the highest gets the next building."""


class Memory:
    """What spares a player from looking again at an unchanged game."""

    review_cash: int
    """There is nothing to manage with less cash."""
    deal_cash: int
    """There is no trade with less than this above the reserve."""
    rent_falls: int
    """The game's count of those when that was worked out."""
    no_offers: bool
    """Set by a caller who wants the next step that is not a trade."""


class Request:
    """What the experts are told, beside the game."""

    network: int
    """The row in `Experts.networks` of the seat that is asked."""
    game: int
    new_game: bool
    """The game's number, and whether they have yet to notice that it has begun."""
    stagger: int
    salt: int
    """The turns over which a position's deals come up, and what decides their order this game."""
    no_offers: bool
    searchers: int
    """A bit for each seat that spares no effort to find the best deal that will be taken."""


class Seating:
    networks: Annotated[list[int], MAX_PLAYERS]
    """Each seat's row in `Experts.networks`, or NONE if it plays by its tactics."""
    tactics: Annotated[list[Tactics], MAX_PLAYERS]


class Bot(NamedTuple):
    """One seat's player, and where its answer goes."""

    player: PlayerState
    tactics: Tactics
    memory: Memory
    choice: Answer
    seating: Seating
    """Only for pricing an offer, which these players do from the partner's own settings."""
