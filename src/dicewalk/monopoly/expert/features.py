"""The features that set a seat against its rivals: what it may soon pay and take, and who leads."""

import math

from dicewalk.core.jit_lanes import Lanes, bits, gathered, larger, largest_other, smaller, total
from dicewalk.monopoly.engine.jit import but_lowest, count, lowest, routine, rule
from dicewalk.monopoly.expert.afterstate import ranked
from dicewalk.monopoly.expert.hashing import Keys
from dicewalk.monopoly.expert.holdings import (
    INCOME,
    describe_buildings,
    describe_claims,
    describe_means,
    describe_splits,
)
from dicewalk.monopoly.expert.records import Afterstate, Expert

_RICHEST = 9.0
_FAR = 120
"""In rounds. Nearly every game with trading is over by then."""


@rule
def _breaks(share: Lanes) -> Lanes:
    """How surely a rent of this share of a seat's wealth bankrupts it."""
    return smaller(larger(4 * share - 3, 0), 1)


@rule
def _describe_risks(expert: Expert, position: Afterstate) -> None:
    """From the rents that are charged now, and from those that their owners could build up to."""
    x, sets = expert.workspace.features, position.sets
    exposure = over_cash = over_means = shortfall = ruin = strain = Lanes(0)
    exposure_if_built = exposure_later = ruin_if_built = ruin_later = strain_if_built = Lanes(0)
    takings = takings_now = takings_if_built = takings_later = spoils = worst = Lanes(0)
    exposure_ahead = takings_ahead = strain_ahead = Lanes(0)
    fragility = 1 / (larger(Lanes(x.wealth), 0) + 0.05)
    while sets:
        number, sets = ranked(expert, sets).number, but_lowest(sets)
        facts, holder = expert.stats.groups[number], position.groups[number].holders
        owner, rivals = bits(holder), bits(position.playing ^ holder)
        rents, seat = expert.workspace.rents[number], lowest(holder)
        rent, if_built = rivals * rents.coming[seat], rivals * rents.if_built[seat]
        if rents.setting != expert.workspace.setting:
            rents.setting = expert.workspace.setting
            rents.reach = gathered(facts.reach, position.spots)
            rents.later = gathered(facts.later, position.spots)
            rents.ahead = gathered(facts.ahead, position.spots)
        reach, later, ahead = Lanes(rents.reach), Lanes(rents.later), Lanes(rents.ahead)
        lacking, broken = larger(rent - Lanes(x.means), 0), reach * _breaks(rent * fragility)
        exposure += reach * rent
        exposure_if_built += reach * if_built
        exposure_later += later * if_built
        over_cash += reach * larger(rent - Lanes(x.cash), 0)
        over_means += reach * lacking
        shortfall += lacking * facts.odds
        ruin += broken
        ruin_if_built += reach * _breaks(if_built * fragility)
        ruin_later += later * _breaks(if_built * fragility)
        strain += smaller(rent * fragility, 1.25) * facts.odds
        strain_if_built += smaller(if_built * fragility, 1.25) * facts.odds
        exposure_ahead += ahead * if_built
        strain_ahead += ahead * smaller(if_built * fragility, 1.25)
        takings_ahead += owner * total(ahead * if_built)
        worst = larger(worst, if_built)
        visits = owner * total(rivals * reach)
        takings += visits * Lanes(rents.coming)
        takings_if_built += visits * Lanes(rents.if_built)
        takings_now += owner * total(reach * rent * Lanes(x.rolling))
        takings_later += owner * total(later * if_built)
        spoils += owner * total(broken * Lanes(x.worth))
    x.exposure, x.exposure_if_built = 5 * exposure, 5 * exposure_if_built
    x.exposure_later, x.over_cash = 5 * exposure_later, 5 * over_cash
    x.over_means, x.shortfall = 10 * over_means, 10 * shortfall
    x.ruin, x.ruin_if_built, x.ruin_later = 3 * ruin, 3 * ruin_if_built, 3 * ruin_later
    x.strain, x.strain_if_built = 5 * strain, 5 * strain_if_built
    x.exposure_ahead, x.takings_ahead = 5 * exposure_ahead, 3 * takings_ahead
    x.strain_ahead = 5 * strain_ahead
    x.worst_rent, x.cushion = worst, 2 * (Lanes(x.means) - worst)
    x.takings, x.takings_now, x.takings_later = 3 * takings, 5 * takings_now, 3 * takings_later
    x.takings_if_built, x.spoils = 3 * takings_if_built, 3 * spoils


@rule
def _describe_rivalry(expert: Expert, position: Afterstate) -> None:
    x, rules, alive = expert.workspace.features, expert.tables.rules, bits(position.playing)
    income, affordable = Lanes(x.coming), Lanes(x.affordable)
    worth, playing = alive * Lanes(x.worth), count(position.playing)
    rounds_left = rules.round_limit - position.rounds if rules.round_limit else 0
    final = worth + playing * rounds_left / INCOME * income
    urgency = 5 / math.sqrt(rounds_left + 1) if rounds_left else 0.0
    x.final_lead = urgency * Lanes(x.deadline_matters) * (final - largest_other(final))
    x.income_lead = 10 * (income - largest_other(income))
    x.rival_affordable = best = largest_other(affordable)
    x.edge, x.rival_prospect = affordable - best, largest_other(Lanes(x.prospect))
    x.rival_means = largest_other(alive * Lanes(x.means))
    x.poorest_rival = _RICHEST - largest_other(alive * larger(_RICHEST - Lanes(x.wealth), 0))
    x.share_of_worth = 2 * worth / (total(worth) + 1e-9)
    x.share_of_income = affordable / (total(affordable) + 0.1)
    x.drift = 5 * expert.stats.salary + 5 / INCOME * (playing * income - total(income))


@rule
def _describe_setting(expert: Expert, position: Afterstate) -> None:
    """The tokens, the order of play and the rules."""
    x, stats, rules = expert.workspace.features, expert.stats, expert.tables.rules
    playing, seats, wait = count(position.playing), position.playing, Lanes(0)
    while seats:
        seat, seats = lowest(seats), but_lowest(seats)
        behind, early = -2 << seat, (1 << position.roller) - 1
        wait += bits(behind & early if seat < position.roller else behind | early)
    tries, willing = Lanes(position.jail_tries), Lanes(position.willing)
    x.one, x.wait, x.rolling = 1, wait / playing, Lanes(0.5) > wait
    x.jailed, x.jail_tries = tries > 0, tries * (1 / 3)
    x.salary_ahead, x.salary = 5 * gathered(stats.salaries, position.spots), 25 * stats.salary
    rivals = total(willing * bits(position.playing)) - willing
    x.refusing, x.rivals_refusing = 1 - willing, 1 - rivals / max(playing - 1, 1)
    x.crowd, x.duel = 2 / playing, playing == 2
    x.deadline = 10 / (10 + rules.round_limit - position.rounds) if rules.round_limit else 0.0
    x.sudden_death = 1 / max(playing - stats.survivors, 1) if stats.survivors > 1 else 0.0
    x.no_trading, x.no_auctions = not rules.trading, not rules.auctions
    stalemate = total(bits(position.playing) * (1 - willing)) / max(playing - 1, 1)
    near = (_FAR - rules.round_limit + position.rounds) * (2 / _FAR)
    matters = smaller(larger(larger(4 * stalemate - 1, near), 0), 1)
    x.deadline_matters = matters * (rules.round_limit > 0)
    x.between_turns = rules.business_between_turns


@rule
def _describe_moment(expert: Expert, position: Afterstate) -> None:
    """What a move may change of the bank, and of the order of play."""
    x = expert.workspace.features
    x.staying = Lanes(x.rolling) * position.staying
    x.managing = bits(1 << position.manager + 1 >> 1)
    x.jail_cards = smaller(Lanes(position.jail_cards), 2) * 0.5
    x.jackpot = position.jackpot * expert.stats.scale
    x.houses_left = smaller(Lanes(position.houses) * (1 / 16), 1)


@routine
def describe(expert: Expert, position: Afterstate, keys: Keys) -> None:
    """Fill in the workspace's features, but for the parts that are as in the last position."""
    work = expert.workspace
    if work.setting != keys.setting:
        _describe_setting(expert, position)
    _describe_moment(expert, position)
    if work.claims != keys.claims:
        describe_claims(expert, position)
    if work.buildings != keys.buildings:
        describe_buildings(expert, position)
    work.setting, work.claims, work.buildings, _ = keys
    describe_means(expert, position)
    describe_splits(expert, position)
    _describe_risks(expert, position)
    _describe_rivalry(expert, position)
