"""The expert's layouts in memory. Money that is a float is in units of five average deeds."""

from typing import Annotated, NamedTuple

from dicewalk.core.jit_lanes import LaneField
from dicewalk.core.records import Aligned, Float32, Index, Int8, Int16, Int32, Padded, UInt8
from dicewalk.monopoly.engine.state import NoLog, Stream
from dicewalk.monopoly.engine.tables import Mask, Tables
from dicewalk.monopoly.expert.feature_layout import Features
from dicewalk.monopoly.model.limits import JAIL_TRIES, MAX_DEEDS, MAX_PLAYERS, MAX_SQUARES
from dicewalk.monopoly.model.network import FEATURES, HIDDEN, WIDTH

NOW, TRIAL, BEST, PLAN, SWAPPED = range(5)
"""The afterstates that a decision works with."""
MAX_SPOTS = MAX_SQUARES + JAIL_TRIES
MAX_NEGOTIATIONS = 256
MAX_SAMPLES = 2**15
BLOCK = 4
"""The seats whose inputs are encoded together."""
ODDS_UNIT = 10**6

Sums = Annotated[list[float], MAX_PLAYERS]
"""Whole numbers for each seat. As floats they are as exact, and quicker to make `Lanes` of."""


class GroupStats:
    streets: int
    house_cost: int
    tier: int
    """Its place among the colour sets by price, out of TIERS."""
    most_houses: int
    """The buildings on the set when its next one is a hotel."""
    rank: Mask
    """A bit for its place among the colour sets, best value first."""
    cost: Float32
    per_cost: Float32
    per_street: Float32
    """A building's cost in units, and two reciprocals, as dividing is slow."""
    mortgage: Float32
    """Of one street, on average."""
    odds: Float32
    """Landings in one opponent's turn."""
    promise: Float32
    bargain: Float32
    """The whole set's income with three houses, and with what a modest sum would build."""
    rents: LaneField
    rises: LaneField
    """The mean rent of the whole set by buildings on each street, and what the next row adds."""
    reach: Annotated[list[Float32], MAX_SPOTS]
    later: Annotated[list[Float32], MAX_SPOTS]
    ahead: Annotated[list[Float32], MAX_SPOTS]
    """From each square or turn in jail, the landings on it: next turn, the one after, and later."""


class BoardStats:
    """What an edition and its rules come to, in terms that carry over to any other."""

    scale: float
    """Turns money into units."""
    salary: float
    houses_before_hotel: int
    colour_sets: Mask
    networks: Mask
    """The railroads and the utilities, whose rents depend on who has the others."""
    survivors: int
    """The game ends when this many are left."""
    jail_spots: Annotated[list[int], JAIL_TRIES]
    ranked: Annotated[list[Index], MAX_DEEDS]
    groups: Annotated[list[GroupStats], MAX_DEEDS]
    odds: Annotated[list[int], MAX_DEEDS]
    """In parts of ODDS_UNIT, so that sums of them are exact in any order."""
    poorer: Annotated[list[Mask], MAX_DEEDS]
    """For each deed, those that earn less for what mortgaging them would raise."""
    salaries: Annotated[list[Float32], MAX_SPOTS]
    """What the next turn will bring."""


class Holding:
    """How one group is held."""

    buildings: Int16
    """A hotel counts as one more than the houses that it replaces."""
    holders: Int16
    majors: Int16
    """A bit for each seat that has any of it, and for each that has at least half."""


class Afterstate(Aligned):
    """A position as a move leaves it, with no dice, no order of cards and nobody's settings.

    The wide arrays come first, so that each fills one cache line.
    """

    cash: Annotated[list[int], MAX_PLAYERS]
    deeds: Annotated[list[Mask], MAX_PLAYERS]
    credit: Sums
    pledge: Sums
    """What mortgaging would raise, outside whole sets and in them."""
    face: Sums
    debt: Sums
    bare_income: Sums
    idle_income: Sums
    networks: Sums
    stations: Sums
    """Over its railroads and utilities: how many of each one's kind are unsold, and exist."""
    chances: Annotated[list[float], MAX_PLAYERS]
    willing: Annotated[list[float], MAX_PLAYERS]
    """From 1 down to 0 for a seat that is known not to trade."""
    mood: int
    """A hash of that."""
    playing: Mask
    owned: Mask
    unsold: Mask
    mortgaged: Mask
    in_sets: Mask
    sets: Mask
    splits: Mask
    """By rank, the colour sets that one seat holds whole, and those that two share."""
    houses: int
    hotels: int
    jackpot: int
    rounds: int
    manager: int
    """The seat that has done its dealing and is yet to build, if any."""
    roller: int
    staying: bool
    """Whether the roller has chosen to stay in jail."""
    spots: Annotated[list[UInt8], MAX_PLAYERS]
    jail_tries: Annotated[list[Int8], MAX_PLAYERS]
    """Counting from 1, or 0 for a seat that is not in jail."""
    jail_cards: Annotated[list[Int8], MAX_PLAYERS]
    owners: Annotated[list[Int8], MAX_DEEDS]
    groups: Annotated[list[Holding], MAX_DEEDS]
    """Last, so that a copy can leave out those that the edition lacks."""


class Rents(Padded):
    """A whole set's, in its owner's lane, and each seat's odds of paying them."""

    coming: LaneField
    if_built: LaneField
    reach: LaneField
    later: LaneField
    ahead: LaneField
    setting: int
    """The key of the setting that the odds are for."""


class Stack:
    """Quantised, with the rows of each matrix interleaved in pairs."""

    first: Annotated[list[Int16], FEATURES * HIDDEN]
    own: Annotated[list[Int16], HIDDEN * WIDTH]
    shared: Annotated[list[Int16], HIDDEN * WIDTH]
    winning: Annotated[list[Float32], WIDTH]
    stalling: Annotated[list[Float32], WIDTH]


class Weights:
    stacks: Annotated[list[Stack], 2]
    """The second is for two seats playing."""


class Accumulator:
    """One block's layers. The sums are kept, so only changed inputs are multiplied, as in NNUE."""

    sums: Annotated[list[Int32], BLOCK * HIDDEN]
    hidden: Annotated[list[Int16], BLOCK * HIDDEN]
    own: Annotated[list[Int32], BLOCK * WIDTH]


class Inputs:
    """One block's features in fixed point. Two that stand together share a word for each seat."""

    values: Annotated[list[Int32], FEATURES // 2 * BLOCK]
    changes: Annotated[list[Int32], FEATURES // 2 * BLOCK]
    changed: Annotated[list[Mask], 2 * BLOCK]
    """For each seat, a bit for each word that differs from the last position's. Then padding."""


class Transposition:
    key: int
    chances: LaneField


class Swap:
    deeds: Mask
    completes: bool
    """Whether it gives the expert a set."""


class Negotiation:
    """How one possible deal has gone."""

    key: int
    due: int
    """The round in which to think of it again."""
    refusals: int
    worth: float
    stale: int
    """What a probe with it last seemed worth, and the round from which that says nothing."""


class Reputation:
    """What the table has seen of one seat's answers to offers."""

    refusals: float
    """Weighted by how good the offers were."""
    refused: Mask
    """The experts who made them."""
    pliancy: float
    """How likely it seems to take terms that the model says are poor."""
    haggles: bool
    """Whether it has made a counter-offer."""
    bids_alike: bool
    """Whether it has dropped out of an auction just at an expert's limit."""
    like_minded: Mask
    """A bit for each network by which the price that it named was just what an expert's is."""
    openness: float
    """Falls with each probe that it refuses or counters, until it next trades."""
    deals: int
    """How many of its offers have come to a deal with an expert, as they stood or countered."""
    keeps_count: bool
    """Whether it has let the table know that it holds such deals against others, as experts do."""
    countered: Mask
    stood_to_get: Mask
    """The deeds in the last counter-offer that it was made, and those of them that it would get."""


class Notes:
    """What one expert remembers of this game."""

    partner: int
    swap: Mask
    probing: bool
    fair: bool
    """Its offer that is yet to be answered."""
    named: Mask
    """The seats to whom it has named a price."""
    deeds: Mask
    in_sets: Mask
    unsold: Mask
    """As they were when it last looked for a deal."""
    due: int
    """Unless they change, there is nothing to think of before this round."""
    negotiations: Annotated[list[Negotiation], MAX_NEGOTIATIONS]


class Workspace:
    """What the experts at one table share."""

    features: Features
    inputs: Annotated[list[Inputs], MAX_PLAYERS // BLOCK]
    accumulators: Annotated[list[Accumulator], MAX_PLAYERS // BLOCK]
    pooled: Annotated[list[Int16], HIDDEN]
    shared: Annotated[list[Int32], WIDTH]
    positions: Annotated[list[Afterstate], 5]
    """The fields before these fill whole cache lines too."""
    rents: Annotated[list[Rents], MAX_DEEDS]
    first_shared: Annotated[list[float], MAX_PLAYERS**2 // 2]
    """For each pair of seats, the value of the best set that they share."""
    invested: LaneField
    spare: LaneField
    """What buildings cost, and what mortgaging any bare sets but the best would raise."""
    setting: int
    claims: int
    buildings: int
    """The keys for which those parts of the features were last worked out."""
    summed: int
    """With whose weights, and for which seats, the accumulators were summed."""
    transpositions: Annotated[list[Transposition], 64]
    swaps: Annotated[list[Swap], MAX_NEGOTIATIONS]
    swapped: Mask
    """The deeds that have changed hands in SWAPPED, which is kept while only the price changes."""
    sequel: Annotated[list[float], MAX_PLAYERS]
    """What each side of the deal at hand can expect from a further trade that it opens."""
    salt: int
    stagger: int
    """As in the `Request`."""
    early: int
    """The turns until no deal is held back."""
    planned_turn: int
    planned_deeds: Mask
    planned_debt: int
    """When PLAN was made, and what its maker held and owed."""
    reputations: Annotated[list[Reputation], MAX_PLAYERS]
    notes: Annotated[list[Notes], MAX_PLAYERS]
    log: NoLog


class Sample:
    game: int
    playing: Mask
    cut: bool
    """Whether a random move follows, so that what happens next says nothing of this position."""
    receiver: int
    """If this is just the sample before it with a gift added, the seat that got it."""


class Row:
    """One seat's part of `Inputs.values`."""

    values: Annotated[list[Int32], FEATURES // 2]


class ReplayBuffer:
    """Positions to learn from. Outside training, games share one that is switched off."""

    learners: Mask
    luck: Stream
    game: int
    due: bool
    """Whether a move has just been made whose outcome must be noted."""
    forcing: bool
    """Whether the offer at hand is a random one, which must be taken."""
    length: int
    rows: int
    samples: Annotated[list[Sample], MAX_SAMPLES]
    inputs: Annotated[list[Row], 4 * MAX_SAMPLES]


class Expert(NamedTuple):
    """All that the model needs, which does not include the game."""

    tables: Tables
    stats: BoardStats
    weights: Weights
    workspace: Workspace
    network: int
    seat: int
    trades: bool
    searches: bool
