"""The expert's layouts in memory. Money that is a float is in units of five average deeds."""

from typing import Annotated, NamedTuple

from dicewalk.core.records import Float32, Index, Int8, Int16
from dicewalk.monopoly.engine.state import NoLog, Stream
from dicewalk.monopoly.engine.tables import Mask, Tables
from dicewalk.monopoly.model.limits import HOTEL, JAIL_TRIES, MAX_DEEDS, MAX_PLAYERS, MAX_SQUARES
from dicewalk.monopoly.model.network import FEATURES, HIDDEN, WIDTH

NOW, TRIAL, BEST, PLAN = range(4)
"""The sketches that a decision works with."""
MAX_SPOTS = MAX_SQUARES + JAIL_TRIES
MAX_TALKS = 128
MAX_ENTRIES = 2**14
CLAIMS = 6


class GroupFacts:
    streets: int
    per_street: float
    per_cost: float
    """Reciprocals, as dividing is slow."""
    house_cost: int
    mortgage: float
    """Of one street, on average."""
    most_houses: int
    """The buildings on the set when its next one is a hotel."""
    rank: Mask
    """A bit for its place among the colour sets, best value first."""
    odds: float
    """Landings in one opponent's turn."""
    rents: Annotated[list[float], HOTEL + 2]
    """The mean rent of the whole set, by buildings on each street. The last one repeats."""
    promise: float
    bargain: float
    """The whole set's income with three houses, and with what a modest sum would build."""


class Spot:
    """The next turn from a square, or from a turn in jail."""

    salary: float
    reach: Annotated[list[float], MAX_DEEDS]
    """The landings on each group."""


class Atlas:
    """What an edition and its rules come to, in terms that carry over to any other."""

    scale: float
    """Turns money into units."""
    salary: float
    houses_before_hotel: int
    survivors: int
    """The game ends when this many are left."""
    jail_spots: Annotated[list[int], JAIL_TRIES]
    ranked: Annotated[list[Index], MAX_DEEDS]
    groups: Annotated[list[GroupFacts], MAX_DEEDS]
    odds: Annotated[list[float], MAX_DEEDS]
    yields: Annotated[list[float], MAX_DEEDS]
    """What a deed earns for what mortgaging it would raise."""
    spots: Annotated[list[Spot], MAX_SPOTS]


class Features:
    """What the network is told about one seat. An income is that from one opponent's turn."""

    one: Float32
    pocket: Float32
    cash: Float32
    fortune: Float32
    ready: Float32
    means: Float32
    """Cash and what mortgaging would raise, short of the best set, on two scales."""
    wealth: Float32
    worth: Float32
    share_of_worth: Float32
    debt: Float32

    bare_income: Float32
    idle_income: Float32
    """From the deeds outside whole sets, and what their mortgages cost of it."""
    networks: Float32
    """Progress with the railroads and the utilities."""
    promises: Annotated[list[Float32], CLAIMS]
    bargains: Annotated[list[Float32], CLAIMS]
    """The sets that the seat has part of, by how the rest is held."""
    best_swap: Float32
    other_swap: Float32
    """Two sets that are shared with the same one opponent."""

    has_set: Float32
    income: Float32
    income_root: Float32
    affordable: Float32
    affordable_root: Float32
    """The income from whole sets now, and if the seat built all that it could."""
    within_sight: Float32
    potential: Float32
    cost_to_bite: Float32
    """What three houses everywhere would still cost."""
    coming: Float32
    top_rent: Float32
    """The income and the highest rent that opponents are about to face."""
    houses_held: Float32

    takings: Float32
    exposure: Float32
    over_cash: Float32
    over_means: Float32
    ruin: Float32
    """What the next round's rolls would bring and cost, from where the tokens stand."""
    strain: Float32
    shortfall: Float32
    drift: Float32
    """The same in the long run."""
    salary_ahead: Float32

    jailed: Float32
    jail_tries: Float32
    staying: Float32
    jail_cards: Float32
    wait: Float32
    managing: Float32
    stranger: Float32
    """Set only in training, for a seat that plays otherwise, so that it biases nothing else."""

    unsold: Float32
    crowd: Float32
    duel: Float32
    houses_left: Float32
    salary: Float32
    jackpot: Float32
    deadline: Float32
    sudden_death: Float32
    no_trading: Float32
    no_auctions: Float32


class SeatSketch:
    cash: int
    deeds: Mask
    spot: Index
    jail_tries: int
    """Counting from 1, or 0 for a seat that is not in jail."""
    jail_cards: int

    sets: Mask
    """By rank. This and all below is worked out from the rest."""
    described_cash: int
    described_stock: int
    """What else the description of its sets rested on."""
    credit: int
    pledge: int
    """What mortgaging would raise, outside whole sets and in them."""
    face: int
    bare_income: float
    means: float
    wealth: float
    worth: float
    income: float
    takings: float
    features: Features


class Sketch:
    """A position, with no dice, no order of cards and nobody's settings."""

    playing: Mask
    stale: Mask
    rebuilt: Mask
    """The seats whose deeds, or buildings, have changed since they were last described."""
    unsold: Mask
    mortgaged: Mask
    in_sets: Mask
    houses: int
    hotels: int
    jackpot: int
    rounds: int
    manager: int
    """The seat that has done its dealing and is yet to build, if any."""
    roller: int
    staying: bool
    """Whether the roller has chosen to stay in jail."""
    owners: Annotated[list[Int8], MAX_DEEDS]
    buildings: Annotated[list[Int16], MAX_DEEDS]
    """On each group, where a hotel counts as one more than the houses that it replaces."""
    rents: Annotated[list[float], MAX_DEEDS]
    """What each whole set is about to charge."""
    chances: Annotated[list[float], MAX_PLAYERS]
    seats: Annotated[list[SeatSketch], MAX_PLAYERS]
    """Last, so that a copy can leave out the empty ones."""


class Weights:
    first: Annotated[list[Annotated[list[Float32], HIDDEN]], FEATURES]
    second: Annotated[list[Annotated[list[Float32], 2 * WIDTH]], HIDDEN]
    winning: Annotated[list[Float32], WIDTH]
    stalling: Annotated[list[Float32], WIDTH]


class Embedding:
    """What the second layer makes of a seat, for that seat and for the whole table."""

    own: Annotated[list[Float32], WIDTH]
    shared: Annotated[list[Float32], WIDTH]


class Judgement:
    key: int
    chances: Annotated[list[float], MAX_PLAYERS]


class Swap:
    partner: int
    deeds: Mask
    completes: bool
    """Whether it gives the expert a set."""


class Talk:
    """How one possible deal has gone."""

    key: int
    due: int
    """The round in which to think of it again."""
    refusals: int


class Notes:
    """What one seat remembers of this game."""

    partner: int
    swap: Mask
    deeds: Mask
    """The last offer, and the deeds held when it was made."""
    hopes: Annotated[list[float], MAX_PLAYERS]
    """For each opponent, how likely they seem to take terms that the model says are poor."""
    talks: Annotated[list[Talk], MAX_TALKS]


class Mind:
    sketches: Annotated[list[Sketch], 4]
    shared: Annotated[list[float], MAX_PLAYERS]
    hidden: Annotated[list[Float32], HIDDEN]
    mixed: Annotated[list[Embedding], MAX_PLAYERS]
    pooled: Annotated[list[Float32], WIDTH]
    """Room for working."""
    judged: Annotated[list[Judgement], 32]
    swaps: Annotated[list[Swap], MAX_TALKS]
    planned_turn: int
    planned_deeds: Mask
    """When PLAN was made, and what its maker held."""
    notes: Annotated[list[Notes], MAX_PLAYERS]
    log: NoLog


class Entry:
    game: int
    playing: Mask
    cut: bool
    """Whether a random move follows, so that what happens next says nothing of this position."""


class Diary:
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
    entries: Annotated[list[Entry], MAX_ENTRIES]
    features: Annotated[list[Features], 4 * MAX_ENTRIES]


class Expert(NamedTuple):
    """All that the model needs, which does not include the game."""

    tables: Tables
    atlas: Atlas
    weights: Weights
    mind: Mind
    seat: int
    network: int
    """Tells these weights from those of other seats."""
