"""The layout of a game in memory.

Each class declares a NumPy record and is never instantiated. A `Mask` has a bit for each deed,
group or seat. Deeds are numbered group by group, so that each group is a range of them.
"""

from functools import cache
from typing import Annotated, Any, cast, get_args, get_origin, get_type_hints

import numpy as np

from dicewalk.monopoly.engine.codes import HOTEL, MAX_PLAYERS
from dicewalk.monopoly.model.consistency import MAX_CARDS, MAX_DEEDS, MAX_SQUARES

MAX_MATTERS = 64
MAX_EVENTS = 4096
MAX_THROWS = 512
GUIDE_BITS = 10

Mask = int
Short = Annotated[int, np.uint16]
Index = Annotated[int, np.uint32]
"""Unsigned, which spares compiled code the test for a negative index."""


class Stream:
    """A stream of random numbers."""

    counter: np.uint64


class Player:
    seat: int
    cash: int
    square: Index
    bankrupt: bool
    jailed: bool
    jail_tries: int
    jail_cards: Annotated[list[int], 2]
    deeds: Mask
    sets: Mask
    """The colour sets that the player holds whole."""
    assets: int
    """What selling and mortgaging everything would raise."""
    invested: int
    """The printed cost of all deeds and buildings."""
    dice: Stream
    review_cash: int
    """The player has nothing to manage with less cash. A change in their favour makes it 0."""
    deal_cash: int
    """Likewise, a built-in player finds no trade with less than this above its reserve."""


class Deed:
    number: int
    bit: Mask
    square: int
    group: Index
    price: int
    mortgage: int
    interest: int
    house_cost: int
    per_pip: bool
    rents_at: int
    """Where its rents start in `game.rents`."""
    owner: int
    level: int
    rent: int
    usual_rent: int
    """The same, but for a utility that of an average roll."""


class Group:
    """A colour set, the railroads or the utilities."""

    number: int
    bit: Mask
    deeds: Mask
    first: int
    end: int
    buildable: bool
    holder: int
    """Whoever owns all of it."""
    first_holder: int
    """Whoever first owned all of it, if that was before anyone went bankrupt."""
    low: int
    high: int
    """The fewest and the most buildings on one of its streets."""
    row: int
    row_cost: int
    row_end: Index
    """The number of streets with the fewest, the cost of building on each, and the last one."""


class Deck:
    """A ring of cards, drawn from `top`."""

    top: int
    left: int
    jail_card: int
    luck: Stream
    order: Annotated[list[int], MAX_CARDS]


class Item:
    """One matter on the agenda."""

    matter: int
    seat: int
    other: int
    deed: int
    deeds: Mask
    amount: int
    event: int
    square: int
    """How a debt is to be logged once it is paid."""


class Choice:
    """A player's answer. In an offer, `amount` and `jail_cards` go to the partner if positive."""

    action: int
    deed: int
    amount: int
    partner: int
    gives: Mask
    takes: Mask
    jail_cards: int


class Auction:
    leader: int
    limit: int
    price: int
    deed: int


class Square:
    place: int
    deed: int
    deck: int
    tax: int
    tax_percent: int


class Card:
    effect: int
    amount: int
    house: int
    hotel: int
    rent_multiplier: int
    fresh_roll_multiplier: int
    target: Annotated[list[Short], MAX_SQUARES]
    salaries: Annotated[list[Short], MAX_SQUARES]
    """Where the card leads from each square, and the salaries earned on the way."""


class Throw:
    end: int
    """A random number gives the first throw whose end is above it."""
    pips: int
    doubles: bool


class Rules:
    seats: int
    squares: int
    deeds: int
    groups: int
    jail: int
    salary: int
    jail_fine: int
    jail_card_price: int
    jackpot_minimum: int
    fines_go_to: int
    dealt_deeds: int
    round_limit: int
    mean_pips: int
    houses: int
    hotels: int
    largest_set: int
    auctions: bool
    trading: bool
    doubles: bool
    cycled_cards: bool
    double_salary_on_go: bool
    rent_in_jail: bool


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
    build_scores: Annotated[list[float], MAX_DEEDS * HOTEL]


class Entry:
    """One event of a trace."""

    event: int
    seat: int
    other: int
    subject: int
    amount: int


class Game:
    # What play changes comes first, so that one copy resets it.
    phase: int
    pending: int
    """How many matters are on the agenda."""
    seat: int
    first_seat: int
    solvent: int
    winner: int
    turns: int
    rounds: int
    """Rounds completed, or once the game is over, rounds begun."""
    pips: int
    doubles: int
    roll_again: bool
    anyone_out: bool
    card: int
    """The card that brought the token to its square."""
    houses: int
    hotels: int
    jackpot: int
    unsold: Mask
    mortgaged: Mask
    in_sets: Mask
    """The deeds of every colour set that one player holds whole."""
    built_on: Mask
    """The deeds of every set that has a building."""
    shared: Mask
    """The colour sets that are split between exactly two players."""
    top_rents: Annotated[list[int], MAX_PLAYERS]
    """The highest usual rent that each seat charges."""
    offers: int
    refusers: Mask
    luck: Stream
    auction: Auction
    offer: Choice
    players: Annotated[list[Player], MAX_PLAYERS]
    decks: Annotated[list[Deck], 2]
    landings: Annotated[list[int], MAX_SQUARES + 1]
    """The rolls that ended on each square, and after the last square, those that ended in jail."""
    groups: Annotated[list[Group], MAX_DEEDS]
    deeds: Annotated[list[Deed], MAX_DEEDS]

    rules: Rules
    last_turn: int
    last_round: int
    stop_cash: int
    """Play pauses after that turn or round, or a round that ends in Stage 2 at this cash."""
    manual: Mask
    """The seats whose questions the driver leaves to its caller."""
    tracing: bool
    logged: int
    choice: Choice
    agenda: Annotated[list[Item], MAX_MATTERS]
    squares: Annotated[list[Square], MAX_SQUARES]
    guide: Annotated[list[Short], 2**GUIDE_BITS]
    """For each value of a random number's top bits, the first throw that it could give."""
    throws: Annotated[list[Throw], MAX_THROWS]
    tactics: Annotated[list[Tactics], MAX_PLAYERS]
    cards: Annotated[list[Card], 2 * MAX_CARDS]
    rents: Annotated[list[int], MAX_DEEDS * MAX_DEEDS]
    log: Annotated[list[Entry], MAX_EVENTS]


@cache
def _layout(kind: Any) -> np.dtype[Any]:
    if get_origin(kind) is Annotated:
        base, detail = get_args(kind)
        return _layout(detail) if base is int else np.dtype((_layout(*get_args(base)), (detail,)))
    if kind.__module__ != __name__:
        return cast(np.dtype[Any], np.dtype(kind))
    fields = get_type_hints(kind, include_extras=True)
    members = [(name, _layout(field)) for name, field in fields.items()]
    return cast(np.dtype[Any], np.dtype((np.record, np.dtype(members, align=True))))


GAME = _layout(Game)
CHANGING_BYTES: int = dict(GAME.fields or {})["rules"][1]
