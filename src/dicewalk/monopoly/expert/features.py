"""Describes each seat of a sketch by what it has, could build and may soon pay.

Nothing here names a square or a set, so one network serves any edition. A change to any figure
needs a new `Network.version`.
"""

import math

from dicewalk.monopoly.engine.deeds import lifting_cost
from dicewalk.monopoly.engine.jit import count, lowest, routine, rule
from dicewalk.monopoly.engine.tables import Group, Mask
from dicewalk.monopoly.expert.records import CLAIMS, Expert, GroupFacts, SeatSketch, Sketch
from dicewalk.monopoly.expert.sketch import group_of, houses_in

_INCOME = 10.0
"""Brings a developed set's income to about 1."""
_BITE = 3
"""Rents leap at three houses."""


@rule
def _squash(amount: float) -> float:
    return amount / (1 + abs(amount))


@rule
def _root(amount: float) -> float:
    return math.sqrt(min(max(amount, 0.0), 16.0))


@rule
def _claim(expert: Expert, sketch: Sketch, mine: SeatSketch, group: Group) -> None:
    """Part of a colour set: a large or small one, where the rest is unsold, one rival's or more."""
    x, facts, shared = mine.features, expert.atlas.groups[group.number], expert.mind.shared
    rivals = group.deeds & ~mine.deeds & ~sketch.unsold
    kind = int(2 * count(mine.deeds & group.deeds) < facts.streets)
    if rivals:
        rival = sketch.owners[lowest(rivals)]
        if sketch.unsold & group.deeds:
            kind = 2
        elif rivals & ~sketch.seats[rival].deeds:
            kind = 3
        else:
            kind += 4
            if shared[rival]:
                x.best_swap = max(x.best_swap + 0.0, _INCOME * max(shared[rival], facts.bargain))
                x.other_swap = max(x.other_swap + 0.0, _INCOME * min(shared[rival], facts.bargain))
            shared[rival] = max(shared[rival], facts.bargain)
    x.promises[kind] += _INCOME * facts.promise
    x.bargains[kind] += _INCOME * facts.bargain


@rule
def _describe_deeds(expert: Expert, sketch: Sketch, mine: SeatSketch) -> None:
    tables, atlas, x = expert.tables, expert.atlas, mine.features
    for kind in range(CLAIMS):
        x.promises[kind] = x.bargains[kind] = 0
    for seat in range(len(expert.mind.shared)):
        expert.mind.shared[seat] = 0
    x.best_swap = x.other_swap = 0
    sets = credit = pledge = face = debt = 0
    bare = idle = networks = 0.0
    rest = mine.deeds
    while rest:
        group = group_of(expert, rest)
        held, whole, step = rest & group.deeds, sketch.in_sets & group.deeds != 0, 0
        rest ^= held
        if whole:
            sets |= atlas.groups[group.number].rank
        elif group.buildable:
            _claim(expert, sketch, mine, group)
        else:
            step = count(held) - 1
            networks += (step + 1) * count(sketch.unsold & group.deeds) / 4
        while held:
            deed = tables.deeds[lowest(held)]
            held ^= deed.bit
            rent = tables.rents[deed.rents_at + step] * deed.mean_pips * (not whole)
            clear = not sketch.mortgaged & deed.bit
            face += deed.price
            debt += lifting_cost(deed) * (not clear)
            credit += deed.mortgage * (clear and not whole)
            pledge += deed.mortgage * (clear and whole)
            bare += atlas.odds[deed.number] * rent * clear
            idle += atlas.odds[deed.number] * rent * (not clear)
    mine.sets, mine.credit, mine.pledge, mine.face = sets, credit, pledge, face - debt
    mine.bare_income = bare * atlas.scale
    x.bare_income = _squash(4 * _INCOME * mine.bare_income)
    x.idle_income = _squash(4 * _INCOME * idle * atlas.scale)
    x.networks, x.debt, x.has_set = _squash(networks), _squash(debt * atlas.scale), sets != 0


@rule
def _rent(facts: GroupFacts, buildings: float) -> float:
    """Between whole numbers too, so that every coin counts for something."""
    level = buildings * facts.per_street
    below = int(level)
    return facts.rents[below] + (level - below) * (facts.rents[below + 1] - facts.rents[below])


@rule
def _develop(expert: Expert, sketch: Sketch, sets: Mask, budget: float, facing: bool) -> float:
    """The income from these sets if the budget were built, best set first and then the rest."""
    atlas, income, houses, best = expert.atlas, 0.0, float(sketch.houses), sets & -sets
    while sets:
        group = expert.tables.groups[atlas.ranked[lowest(sets)]]
        facts, built = atlas.groups[group.number], float(sketch.buildings[group.number])
        sets ^= facts.rank
        mortgages = count(sketch.mortgaged & group.deeds)
        lifting = mortgages * lifting_cost(expert.tables.deeds[group.first]) * atlas.scale
        if not built and facts.rank != best:  # The budget counted on mortgaging it.
            lifting += (facts.streets - mortgages) * facts.mortgage
        most = facts.most_houses + facts.streets * (sketch.hotels > 0)
        if built + houses < facts.most_houses:
            most = int(built + houses)
        if sets:
            most = min(most, _BITE * facts.streets)
        more = max(min(most - built, (budget - lifting) * facts.per_cost), 0.0)
        rent = _rent(facts, built + more) * (1 - mortgages * facts.per_street * (more == 0))
        budget -= (more * facts.house_cost * atlas.scale + lifting) * (more > 0)
        houses = max(houses - more, 0.0)
        income += facts.odds * rent
        if facing:
            sketch.rents[group.number] = rent
    return income


@rule
def _describe_sets(expert: Expert, sketch: Sketch, mine: SeatSketch, managing: bool) -> None:
    atlas, x = expert.atlas, mine.features
    invested = houses = lacking = 0
    income = affordable = within_sight = potential = top_rent = 0.0
    mine.means = (mine.cash + mine.credit) * atlas.scale
    sets = mine.sets & mine.sets - 1
    while sets:
        group = expert.tables.groups[atlas.ranked[lowest(sets)]]
        facts, bare = atlas.groups[group.number], not sketch.buildings[group.number]
        sets ^= facts.rank
        mine.means += count(group.deeds & ~sketch.mortgaged) * facts.mortgage * bare
    if mine.sets:
        affordable = _develop(expert, sketch, mine.sets, mine.means - 0.05, managing)
        within_sight = _develop(expert, sketch, mine.sets, mine.means + 0.5, False)
    sets = mine.sets
    while sets:
        group = expert.tables.groups[atlas.ranked[lowest(sets)]]
        facts, built = atlas.groups[group.number], sketch.buildings[group.number] + 0
        sets ^= facts.rank
        invested += built * facts.house_cost
        lacking += max(_BITE * facts.streets - built, 0) * facts.house_cost
        houses += houses_in(expert, group, built)
        potential += facts.odds * facts.rents[-1]
        rent = _rent(facts, float(built)) * (
            1 - count(sketch.mortgaged & group.deeds) * facts.per_street
        )
        income += facts.odds * rent
        if not managing:
            sketch.rents[group.number] = rent
        top_rent = max(top_rent, sketch.rents[group.number])
    mine.wealth = (mine.cash + mine.credit + mine.pledge + invested / 2) * atlas.scale
    mine.worth = max(mine.cash + mine.face + invested, 0) * atlas.scale
    mine.income = mine.bare_income + (affordable if managing else income)
    x.income, x.income_root = min(_INCOME * income, 4.0), _root(_INCOME * income)
    x.affordable, x.affordable_root = min(_INCOME * affordable, 4.0), _root(_INCOME * affordable)
    x.within_sight, x.potential = _root(_INCOME * within_sight), _root(_INCOME * potential)
    x.cost_to_bite, x.top_rent = _squash(lacking * atlas.scale), _root(top_rent)
    x.coming = _root(_INCOME * mine.income)
    x.houses_held = houses / max(expert.tables.rules.houses, 1)


@rule
def _describe_money(expert: Expert, mine: SeatSketch) -> None:
    cash, x = mine.cash * expert.atlas.scale, mine.features
    x.one, x.pocket, x.cash, x.fortune = 1, _squash(4 * cash), _root(cash), _squash(cash / 8)
    x.ready, x.means = _squash(2 * mine.means), _root(mine.means)
    x.wealth, x.worth = _root(mine.wealth), _root(mine.worth)


@rule
def _describe_risks(expert: Expert, sketch: Sketch, mine: SeatSketch) -> None:
    atlas, x = expert.atlas, mine.features
    exposure = over_cash = over_means = ruin = strain = shortfall = 0.0
    cash, fragility = mine.cash * atlas.scale, 1 / (max(mine.wealth, 0.0) + 0.05)
    dangers = sketch.in_sets & ~mine.deeds
    while dangers:
        group = group_of(expert, dangers)
        dangers ^= group.deeds
        rent, reach = sketch.rents[group.number], atlas.spots[mine.spot].reach[group.number]
        odds, lacking = atlas.groups[group.number].odds, max(rent - mine.means, 0.0)
        sketch.seats[sketch.owners[group.first]].takings += reach * rent
        exposure += reach * rent
        over_cash += reach * max(rent - cash, 0.0)
        over_means += reach * lacking
        ruin += reach * min(max(4 * rent * fragility - 3, 0.0), 1.0)
        strain += odds * min(rent * fragility, 1.25)
        shortfall += odds * lacking
    x.exposure, x.over_cash = _squash(5 * exposure), _squash(5 * over_cash)
    x.over_means, x.shortfall = _squash(10 * over_means), _squash(10 * shortfall)
    x.ruin, x.strain = 3 * ruin, 5 * strain


@rule
def _describe_holdings(expert: Expert, sketch: Sketch, seat: int) -> SeatSketch:
    """Most moves leave most seats as they were, so this skips what cannot have changed."""
    mine, managing = sketch.seats[seat], seat == sketch.manager
    if sketch.stale >> seat & 1:
        _describe_deeds(expert, sketch, mine)
    # One number for all else that a seat's sets depend on. A blank sketch's 0 matches none.
    stock = 1 + (4 * sketch.houses + 2 * (sketch.hotels > 0) + managing) * (mine.sets != 0)
    changed = (mine.cash != mine.described_cash) | (stock != mine.described_stock)
    if changed | (sketch.stale | sketch.rebuilt) >> seat & 1:
        _describe_sets(expert, sketch, mine, managing)
        _describe_money(expert, mine)
        mine.described_cash, mine.described_stock = mine.cash, stock
    mine.takings = 0
    return mine


@routine
def describe(expert: Expert, sketch: Sketch) -> None:
    """Bring the features of every seat that is still playing up to date."""
    atlas, rules, playing = expert.atlas, expert.tables.rules, count(sketch.playing)
    worth = income = 1e-9
    for seat in range(rules.seats):
        if sketch.playing >> seat & 1:
            mine = _describe_holdings(expert, sketch, seat)
            worth, income = worth + mine.worth, income + mine.income
    sketch.stale &= ~sketch.playing
    sketch.rebuilt &= ~sketch.playing
    for seat in range(rules.seats):
        if sketch.playing >> seat & 1:
            _describe_risks(expert, sketch, sketch.seats[seat])
    crowd, waited = 1 / playing, count(sketch.playing & ((1 << sketch.roller) - 1))
    unsold = count(sketch.unsold) / max(rules.deeds, 1)
    houses_left, jackpot = min(sketch.houses, 16) / 16, _squash(sketch.jackpot * atlas.scale)
    deadline = 10 / (10 + rules.round_limit - sketch.rounds) if rules.round_limit else 0.0
    sudden_death = 1 / max(playing - atlas.survivors, 1) * (atlas.survivors > 1)
    salary, wait = _squash(25 * atlas.salary), playing - waited
    for seat in range(rules.seats):
        if not sketch.playing >> seat & 1:
            continue
        mine, x = sketch.seats[seat], sketch.seats[seat].features
        wait *= wait < playing
        x.share_of_worth, x.takings = 2 * mine.worth / worth, _squash(3 * mine.takings)
        x.drift = _squash(5 * (atlas.salary + playing * mine.income - income))
        x.salary_ahead = _squash(5 * atlas.spots[mine.spot].salary)
        x.jailed, x.jail_tries = mine.jail_tries > 0, mine.jail_tries / 3
        x.staying, x.jail_cards = sketch.staying and not wait, min(mine.jail_cards, 2) / 2
        x.wait, x.managing, x.stranger = wait * crowd, seat == sketch.manager, 0
        x.unsold, x.crowd, x.duel, x.houses_left = unsold, 2 * crowd, playing == 2, houses_left
        x.salary, x.jackpot, x.deadline, x.sudden_death = salary, jackpot, deadline, sudden_death
        x.no_trading, x.no_auctions = not rules.trading, not rules.auctions
        wait += 1
