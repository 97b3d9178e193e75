"""The network's inputs, in their order. Money is in units of five average deeds."""

from typing import Annotated

from dicewalk.core.jit_lanes import LaneField

CLAIMS, TIERS = 6, 8
LINEAR, SQUASHED = 60, 36
"""How many features are read as they are, and as x / (1 + |x|). The rest are read by their root."""


class Claim:
    promise: LaneField
    bargain: LaneField


class Tier:
    share: LaneField


class Features:
    """What the network is told about each seat. An income is that from one opponent's turn.

    Those that change together stand in pairs, which spares the first layer work.
    """

    one: LaneField
    has_set: LaneField
    claims: Annotated[list[Claim], CLAIMS]
    """The sets that the seat has part of, by how the rest is held."""
    tiers: Annotated[list[Tier], TIERS]
    """How much the seat has of the cheapest set, and so on up to the dearest, short of all."""
    set_odds: LaneField
    set_bargains: LaneField
    """Of its whole sets."""
    best_swap: LaneField
    other_swap: LaneField
    """Two sets that are shared with the same one opponent."""
    open_claims: LaneField
    open_swap: LaneField
    """Shared sets and the best swap, as far as both sides are willing to trade."""
    refusing: LaneField
    rivals_refusing: LaneField
    income: LaneField
    affordable: LaneField
    """The income from whole sets now, and if the seat built all that it could."""
    share_of_worth: LaneField
    share_of_income: LaneField
    ruin: LaneField
    strain: LaneField
    """The chance that the next turn breaks the seat, and how hard the board is on it at large."""
    ruin_if_built: LaneField
    strain_if_built: LaneField
    ruin_later: LaneField
    strain_ahead: LaneField
    """What is later is in the turn after next, and what is ahead in the three after that."""
    houses_held: LaneField
    coverage: LaneField
    """The houses that a rival may expect to land on, up to three a street."""
    jailed: LaneField
    jail_tries: LaneField
    staying: LaneField
    jail_cards: LaneField
    wait: LaneField
    rolling: LaneField
    managing: LaneField
    off_policy: LaneField
    """Set only in training, for a seat that plays otherwise, so that it biases nothing else."""
    unsold: LaneField
    houses_left: LaneField
    crowd: LaneField
    duel: LaneField
    deadline: LaneField
    sudden_death: LaneField
    no_trading: LaneField
    no_auctions: LaneField
    between_turns: LaneField
    deadline_matters: LaneField
    """From 0 to 1, as a round limit draws near or the players are seen to refuse trades."""

    pocket: LaneField
    fortune: LaneField
    ready: LaneField
    debt: LaneField
    bare_income: LaneField
    idle_income: LaneField
    """From the deeds outside whole sets, and what their mortgages cost of it."""
    networks: LaneField
    """Progress with the railroads and the utilities."""
    stations: LaneField
    """How many of those it has."""
    set_costs: LaneField
    three_way: LaneField
    """Sets that are split among three or more, as far as all of them are willing to trade."""
    cost_to_bite: LaneField
    cost_to_finish: LaneField
    """What three houses everywhere would still cost, and what hotels would."""
    starved: LaneField
    """The houses that the bank lacks for the first of those."""
    unclaimed: LaneField
    """The sets of which nothing is sold."""
    takings: LaneField
    takings_now: LaneField
    takings_later: LaneField
    takings_if_built: LaneField
    """What the next round's rolls would bring, the very next roll, and the round after."""
    spoils: LaneField
    """The worth of those whom they would break."""
    takings_ahead: LaneField
    exposure_ahead: LaneField
    cushion: LaneField
    """What the worst rent on the board would leave."""
    exposure: LaneField
    over_cash: LaneField
    over_means: LaneField
    shortfall: LaneField
    exposure_later: LaneField
    exposure_if_built: LaneField
    drift: LaneField
    income_lead: LaneField
    final_lead: LaneField
    """Over the best rival, in worth at the deadline if incomes stay as they are."""
    salary_ahead: LaneField
    salary: LaneField
    jackpot: LaneField
    edge: LaneField
    poorest_rival: LaneField

    cash: LaneField
    means: LaneField
    """Cash and what mortgaging would raise, short of the best set."""
    wealth: LaneField
    worth: LaneField
    income_root: LaneField
    affordable_root: LaneField
    within_sight: LaneField
    coming: LaneField
    """The income that opponents are about to face."""
    top_rent: LaneField
    potential: LaneField
    prospect: LaneField
    """What the seat's means would make of the best set that one trade could bring it."""
    rival_prospect: LaneField
    rival_means: LaneField
    partner_means: LaneField
    rival_affordable: LaneField
    worst_rent: LaneField
