"""The features that a seat's own deeds, buildings and cash decide. Each seat has a lane.

Nothing here names a square or a set, so one network serves any edition. A change to any figure,
here or in `features`, needs a new `Network.version`.
"""

from typing import NamedTuple

from dicewalk.core.jit_lanes import Lanes, bits, floor, larger, permuted, smaller
from dicewalk.monopoly.engine.jit import but_lowest, count, highest, lowest, rule
from dicewalk.monopoly.expert.afterstate import debt_on, faces_sale, houses_in, ranked, rapport
from dicewalk.monopoly.expert.feature_layout import CLAIMS, TIERS, Claim
from dicewalk.monopoly.expert.records import ODDS_UNIT, Afterstate, Expert, GroupStats, Holding

INCOME = 10.0
"""Brings a developed set's income to about 1."""
BITE = 3
"""Rents leap at three houses."""
_ALONE, _CONTESTED, _SCATTERED, _SPLIT = 0, 2, 3, 4
"""How the rest of a set is held. After the first and the last comes the claim of a small part."""


@rule
def _rent(facts: GroupStats, buildings: Lanes) -> Lanes:
    """Between whole numbers too, so that every coin counts for something."""
    level = buildings * facts.per_street
    rise = permuted(Lanes(facts.rises), level)
    return permuted(Lanes(facts.rents), level) + (level - floor(level)) * rise


@rule
def _claim(claim: Claim, facts: GroupStats, seats: int) -> None:
    claim.promise = Lanes(claim.promise) + INCOME * bits(seats) * facts.promise
    claim.bargain = Lanes(claim.bargain) + INCOME * bits(seats) * facts.bargain


@rule
def describe_claims(expert: Expert, position: Afterstate) -> None:
    x, unclaimed, three_way = expert.workspace.features, 0.0, Lanes(0)
    for kind in range(CLAIMS):
        x.claims[kind].promise = x.claims[kind].bargain = 0
    for number in range(TIERS):
        x.tiers[number].share = 0
    ranks = expert.stats.colour_sets & ~position.sets
    while ranks:
        group, ranks = ranked(expert, ranks), but_lowest(ranks)
        facts, held = expert.stats.groups[group.number], position.groups[group.number]
        holders, for_sale = count(held.holders), position.unsold & group.deeds
        kind = _ALONE if holders < 2 else _CONTESTED if for_sale else _SPLIT - (holders > 2)
        majors = held.holders if _CONTESTED <= kind < _SPLIT else held.majors
        _claim(x.claims[kind], facts, majors)
        _claim(x.claims[kind + 1], facts, held.holders ^ majors)
        tier = x.tiers[facts.tier]
        tier.share = Lanes(tier.share) + (bits(held.holders) + bits(held.majors)) * (1 / 3)
        unclaimed += 0.0 if holders else INCOME * float(facts.promise)
        if kind == _SCATTERED:
            first, second = lowest(held.holders), lowest(but_lowest(held.holders))
            terms = rapport(expert, position, first, second)
            terms *= position.willing[highest(held.holders)]
            three_way += bits(held.holders) * (INCOME * terms) * facts.bargain
    x.unclaimed, x.three_way = unclaimed, three_way
    x.unsold = count(position.unsold) / max(expert.tables.rules.deeds, 1)


@rule
def describe_splits(expert: Expert, position: Afterstate) -> None:
    """What one trade could bring. The sets come best first, so a pair's best two are met first."""
    x, splits, pairs, paired = expert.workspace.features, position.splits, 0, 0
    best_swap = other_swap = open_claims = open_swap = prospect = partner_means = Lanes(0)
    means, firsts = larger(Lanes(x.means), 0), expert.workspace.first_shared
    while splits:
        number, splits = ranked(expert, splits).number, but_lowest(splits)
        facts, holders = expert.stats.groups[number], position.groups[number].holders
        one, other, sides = lowest(holders), highest(holders), bits(holders)
        pair, value = other * (other - 1) // 2 + one, INCOME * float(facts.bargain)
        again, terms = pairs >> pair & 1, sides * rapport(expert, position, one, other)
        first = firsts[pair] = firsts[pair] if again else value
        best_swap = larger(best_swap, sides * (first * again))
        other_swap = larger(other_swap, sides * (value * again))
        open_swap = larger(open_swap, terms * ((first + value) * again / 2))
        open_claims += terms * value
        buildings = smaller(means * facts.per_cost, facts.most_houses + facts.streets)
        prospect = larger(prospect, terms * facts.odds * _rent(facts, buildings))
        theirs = Lanes(x.means[one]) + x.means[other] - Lanes(x.means)
        partner_means += bits(holders if again else holders & ~paired) * (theirs - partner_means)
        pairs, paired = pairs | 1 << pair, paired | holders
    x.best_swap, x.other_swap, x.open_swap = best_swap, other_swap, open_swap
    x.open_claims, x.prospect, x.partner_means = open_claims, INCOME * prospect, partner_means


class _Builder(NamedTuple):
    """Each seat as it would be, had it built what it could on its sets so far."""

    budget: Lanes
    houses: Lanes
    income: Lanes
    rent: Lanes
    """That of the last set."""


@rule
def _build_on(
    facts: GroupStats, held: Holding, builder: _Builder, most: int, lifting: float, clear: Lanes
) -> _Builder:
    """Up to `most` buildings, after paying for `lifting`. `clear` is its share with no mortgage."""
    owner, short = bits(held.holders), Lanes(facts.most_houses - held.buildings) > builder.houses
    room = smaller(floor(builder.houses) + (1 - short) * most, most - held.buildings)
    more = owner * larger(smaller(room, (builder.budget - lifting) * facts.per_cost), 0)
    rent = owner * larger(clear, more > 0) * _rent(facts, more + held.buildings)
    return _Builder(
        builder.budget - more * facts.cost - (more > 0) * lifting,
        larger(builder.houses - more, 0),
        builder.income + rent * facts.odds,
        rent,
    )


@rule
def describe_buildings(expert: Expert, position: Afterstate) -> None:
    x, sets, seen = expert.workspace.features, position.sets, 0
    invested = spare = houses = wanted = to_bite = to_finish = potential = Lanes(0)
    odds = bargains = costs = coverage = Lanes(0)
    while sets:
        group, sets = ranked(expert, sets), but_lowest(sets)
        facts, held = expert.stats.groups[group.number], position.groups[group.number]
        built, owner = held.buildings + 0, bits(held.holders)
        clear = count(group.deeds & ~position.mortgaged)
        spare += bits(0 if built else seen & held.holders) * clear * facts.mortgage
        lacking = owner * max(BITE * facts.streets - built, 0)
        wanted += lacking
        to_bite += lacking * facts.cost
        invested += owner * built * facts.cost
        to_finish += owner * (facts.most_houses + facts.streets - built) * facts.cost
        houses += owner * houses_in(expert, group, built)
        potential += owner * facts.odds * facts.rents[-1]
        odds, bargains = odds + owner * facts.odds, bargains + owner * facts.bargain
        costs += owner * facts.streets * facts.cost
        coverage += (owner * BITE - lacking * facts.per_street) * facts.odds
        seen |= held.holders
    x.set_odds, x.set_bargains, x.set_costs = 10 * odds, INCOME * bargains, 2 * costs
    x.coverage = 3 * larger(coverage, 0)
    x.has_set, x.potential = bits(seen), INCOME * potential
    x.cost_to_bite, x.cost_to_finish = to_bite, to_finish * 0.5
    x.starved = larger(wanted - position.houses, 0) * 0.25
    x.houses_held = houses / max(expert.tables.rules.houses, 1)
    expert.workspace.invested, expert.workspace.spare = invested, spare


@rule
def _describe_incomes(expert: Expert, position: Afterstate, means: Lanes) -> None:
    """Now, and if each seat built, best set first. The manager is taken to do so at once."""
    x, sets, worse, seen = expert.workspace.features, position.sets, position.in_sets, 0
    income, top_rent, managing = Lanes(0), Lanes(0), Lanes(x.managing)
    today = _Builder(means - 0.05, Lanes(position.houses), Lanes(0), Lanes(0))
    soon = _Builder(means + 0.5, Lanes(position.houses), Lanes(0), Lanes(0))
    while sets:
        group, sets = ranked(expert, sets), but_lowest(sets)
        facts, held = expert.stats.groups[group.number], position.groups[group.number]
        mortgages, worse = count(position.mortgaged & group.deeds), worse ^ group.deeds
        lifting = debt_on(expert, position, group) * expert.stats.scale
        if (held.buildings == 0) & (seen & held.holders != 0):  # `means` counted on mortgaging it.
            lifting += (facts.streets - mortgages) * facts.mortgage
        most = facts.most_houses + (facts.streets if position.hotels else 0)
        if worse & position.deeds[lowest(held.holders)]:
            most = min(most, BITE * facts.streets)
        clear = 1 - Lanes(mortgages) * facts.per_street
        today = _build_on(facts, held, today, most, lifting, clear)
        soon = _build_on(facts, held, soon, most, lifting, clear)
        rent = bits(held.holders) * clear * _rent(facts, Lanes(held.buildings))
        rents = expert.workspace.rents[group.number]
        rents.coming, rents.if_built = rent + managing * (today.rent - rent), today.rent
        income, top_rent = income + rent * facts.odds, larger(top_rent, Lanes(rents.coming))
        seen |= held.holders
    x.within_sight, affordable = INCOME * soon.income, INCOME * today.income
    income, per_part = INCOME * income, INCOME / ODDS_UNIT * expert.stats.scale
    bare = Lanes(position.bare_income) * per_part
    x.income = x.income_root = income
    x.affordable = x.affordable_root = affordable
    x.bare_income, x.idle_income = 4 * bare, 4 * per_part * Lanes(position.idle_income)
    x.coming, x.top_rent = income + managing * (affordable - income) + bare, top_rent


@rule
def describe_means(expert: Expert, position: Afterstate) -> None:
    x, scale = expert.workspace.features, Lanes(expert.stats.scale)
    invested, spare = Lanes(expert.workspace.invested), Lanes(expert.workspace.spare)
    cash, debt = Lanes(position.cash) * scale, Lanes(position.debt) * scale
    liquid = cash + Lanes(position.credit) * scale
    x.pocket, x.cash, x.fortune, x.debt = 4 * cash, cash, 0.125 * cash, debt
    x.means, x.ready = liquid + spare, 2 * (liquid + spare)
    x.wealth = liquid + Lanes(position.pledge) * scale + 0.5 * invested
    printed = cash + Lanes(position.face) * scale - debt + invested
    x.worth = larger(Lanes(x.wealth) if faces_sale(expert, position.rounds) else printed, 0)
    x.networks, x.stations = 0.25 * Lanes(position.networks), 0.0625 * Lanes(position.stations)
    _describe_incomes(expert, position, liquid + spare)
