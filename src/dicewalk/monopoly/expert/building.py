"""Plans building, mortgaging and selling on a position, and then takes the plan's steps."""

from dicewalk.monopoly.bot.managing import answer
from dicewalk.monopoly.engine.buildings import stock
from dicewalk.monopoly.engine.codes import NONE, Action, Refusal
from dicewalk.monopoly.engine.deeds import level_of, status
from dicewalk.monopoly.engine.jit import but_lowest, highest, lowest, routine, rule
from dicewalk.monopoly.engine.referee import why_not_manage
from dicewalk.monopoly.engine.state import Answer, Game
from dicewalk.monopoly.engine.tables import Group, Mask
from dicewalk.monopoly.expert.afterstate import (
    add_building,
    borrow,
    buildings_on,
    debt_on,
    draw_on,
    faces_sale,
    finance,
    fork,
    group_of,
    has_room,
    loose_deeds,
    toggle_mortgage,
)
from dicewalk.monopoly.expert.evaluation import evaluate
from dicewalk.monopoly.expert.holdings import BITE
from dicewalk.monopoly.expert.mortgaging import (
    clear_the_way,
    follows_rents,
    lift_loose,
    rent_beyond,
)
from dicewalk.monopoly.expert.records import (
    BEST,
    NOW,
    PLAN,
    TRIAL,
    Afterstate,
    Expert,
    GroupStats,
    ReplayBuffer,
)
from dicewalk.monopoly.expert.replay import uniform

SCARCE = 8
"""With so few houses left in the bank, they are worth a race."""
AMPLE = 1.5
"""In units. With so much cash it waits for no rival, and builds on a bare set come what may."""

_EAGERNESS = 0.02
"""Added for each unit spent if just one set has room, as the model trusts it to be built later."""
_AS_GOOD_AS_WON = 0.98
"""A plan with such a chance is taken without being compared with others."""
_WORTHY = 0.5
"""Of the best payback. The model overrates cheap houses while a better set wants the money."""
_MOST_AT_ONCE = 60


@routine
def _rate(expert: Expert, replay: ReplayBuffer, position: Afterstate, noise: float) -> float:
    return evaluate(expert, position) + (noise * uniform(replay) if noise else 0.0)


@routine
def _build(expert: Expert, group: Group, more: int) -> int:
    """Put in TRIAL the plan with the set clear of mortgages and built on. Return how far it got."""
    trial, seat = fork(expert, PLAN, TRIAL), expert.seat
    while trial.mortgaged & group.deeds:
        toggle_mortgage(
            expert, trial, expert.tables.deeds[lowest(trial.mortgaged & group.deeds)], seat
        )
    built = 0
    while built < more and has_room(expert, trial, group):
        add_building(expert, trial, group, 1)
        built += 1
    trial.cash[seat] -= built * expert.stats.groups[group.number].house_cost
    return built if trial.cash[seat] >= 0 or borrow(expert, trial, seat, group.deeds) else NONE


@routine
def _payback(expert: Expert, plan: Afterstate, group: Group) -> float:
    """The income that each unit brings on the way to three houses a street, or to the next row."""
    facts = expert.stats.groups[group.number]
    level = plan.groups[group.number].buildings // facts.streets
    rows = max(BITE - level, 1)
    cost = rows * facts.streets * facts.cost + debt_on(expert, plan, group) * expert.stats.scale
    return float((facts.rents[level + rows] - facts.rents[level]) * facts.odds / (cost + 1e-9))


@rule
def _with_room(expert: Expert, plan: Afterstate) -> Mask:
    """The seat's sets that can take another building."""
    found = sets = plan.deeds[expert.seat] & plan.in_sets
    while sets:
        group = group_of(expert, sets)
        sets ^= group.deeds
        found ^= 0 if has_room(expert, plan, group) else group.deeds
    return found


@rule
def _is_one_set(expert: Expert, deeds: Mask) -> bool:
    """Whether these deeds leave no choice of set."""
    return not deeds or not deeds & ~group_of(expert, deeds).deeds


@rule
def _worthy(expert: Expert, plan: Afterstate, deeds: Mask, others: Mask) -> Mask:
    """Those of these sets that do not pay far worse than any of the others."""
    best = 0.0
    while others and plan.houses > SCARCE:
        group = group_of(expert, others)
        others ^= group.deeds
        best = max(best, _payback(expert, plan, group))
    worthy = 0
    while deeds:
        group = group_of(expert, deeds)
        deeds ^= group.deeds
        worthy |= group.deeds if _payback(expert, plan, group) >= _WORTHY * best else 0
    return worthy


@rule
def in_range(facts: GroupStats, spot: int) -> bool:
    """Whether a roller from there is likelier than usual to land on the set."""
    return facts.reach[spot] > facts.odds


@rule
def _may_borrow(expert: Expert, plan: Afterstate, group: Group) -> bool:
    """A mortgage loses rent, so if the rules allow, it waits until a rival is about to roll."""
    facts = expert.stats.groups[group.number]
    if plan.houses <= SCARCE:
        return True
    if expert.tables.rules.business_between_turns:
        return plan.roller != expert.seat and in_range(facts, plan.spots[plan.roller])
    return plan.groups[group.number].buildings < BITE * facts.streets


@rule
def _amounts(expert: Expert, plan: Afterstate, group: Group) -> Mask:
    """A bit for each number of buildings to try: all that cash or credit buys, and three a street.

    As the bank runs low it also tries a full row short of hotels, which keeps houses from rivals.
    """
    facts, built = expert.stats.groups[group.number], plan.groups[group.number].buildings
    pledged, cost = plan.mortgaged & group.deeds, max(facts.house_cost, 1)
    cash = plan.cash[expert.seat] - debt_on(expert, plan, group)
    means = cash + int(plan.credit[expert.seat])
    others = plan.deeds[expert.seat] & plan.in_sets & ~plan.mortgaged & ~group.deeds
    while others:
        deed, others = expert.tables.deeds[lowest(others)], but_lowest(others)
        means += 0 if plan.groups[deed.group].buildings else deed.mortgage
    if not _may_borrow(expert, plan, group):
        means = cash
    room = facts.most_houses - built
    hotels = min(plan.hotels, facts.streets + min(room, 0))
    room = plan.houses if plan.houses < room else max(room, 0) + hotels
    most = min(room, means // cost, _MOST_AT_ONCE)
    if most < 0:
        return 0
    amounts = 1 << most | 1 << min(max(cash // cost, 0), most)
    for target in (BITE * facts.streets, facts.most_houses * (plan.houses <= 2 * SCARCE)):
        amounts |= 1 << (target - built if 0 < target - built < most else most)
    # Less than a row hardly ever repays lifting a set's mortgages.
    return amounts & -1 << (min(facts.streets, room) if pledged else 1)


@rule
def _would_shield(expert: Expert, plan: Afterstate, group: Group) -> bool:
    """Whether even hotels on the set would stop Mr. Monopoly short of a higher rent."""
    last, top = expert.tables.deeds[group.end - 1], expert.stats.groups[group.number].rents[-1]
    return follows_rents(expert, plan) and rent_beyond(expert, plan, last) > float(top)


@rule
def _choose_set(expert: Expert, replay: ReplayBuffer, deeds: Mask, noise: float) -> Mask:
    """The set to build on next, with that done in BEST, or 0 if the plan is better as it stands.

    Rents leap at three houses, so a search that went up house by house would stall at the first.
    This tries far-apart amounts for each set, until one is plainly right.
    """
    plan, trial = expert.workspace.positions[PLAN], expert.workspace.positions[TRIAL]
    growing, lasting = _with_room(expert, plan), not faces_sale(expert, plan.rounds)
    only = _is_one_set(expert, growing)
    sets, chosen, top = deeds if only else _worthy(expert, plan, deeds, growing), 0, -1.0
    while sets:
        group = group_of(expert, sets)
        sets ^= group.deeds
        amounts, bare = _amounts(expert, plan, group), not plan.groups[group.number].buildings
        if bare and _would_shield(expert, plan, group):
            continue
        eagerness = _EAGERNESS * (only & lasting) * float(expert.stats.groups[group.number].cost)
        while amounts:
            more = highest(amounts)
            amounts ^= 1 << more
            if _build(expert, group, more) != more:
                continue
            chance = _rate(expert, replay, trial, noise)
            overdue = bare & lasting & (trial.cash[expert.seat] * expert.stats.scale > AMPLE)
            if chance + eagerness * more > top or (overdue and chosen != group.deeds):
                top, chosen = chance + eagerness * more, group.deeds
                fork(expert, TRIAL, BEST)
            if overdue or (lasting and chance > _AS_GOOD_AS_WON):
                return chosen
    return chosen if chosen and top > _rate(expert, replay, plan, noise) else 0


@routine
def plan_building(expert: Expert, replay: ReplayBuffer, deeds: Mask, noise: float) -> None:
    """Leave in PLAN the best that the seat can make of these deeds of NOW before the next roll.

    `noise` blurs the values, for training.
    """
    plan = fork(expert, NOW, PLAN)
    plan.manager, left = NONE, deeds & plan.in_sets
    while left:
        chosen = _choose_set(expert, replay, left, noise)
        if not chosen:
            break
        left ^= chosen
        fork(expert, BEST, PLAN)
    pledged = deeds & ~plan.in_sets & plan.mortgaged
    if follows_rents(expert, plan):
        pledged &= ~clear_the_way(expert, plan)
    if pledged:
        lift_loose(expert, plan, pledged, _with_room(expert, plan) != 0)


@routine
def plan_payment(expert: Expert) -> None:
    """Leave in PLAN the best way out of the debt in NOW: by loose deeds, or else by which set."""
    seat, now, plan = expert.seat, expert.workspace.positions[NOW], fork(expert, NOW, PLAN)
    if draw_on(expert, plan, seat, loose_deeds(plan, seat)):
        return
    sets, best = now.deeds[seat] & now.in_sets & ~now.mortgaged, -1.0
    only = _is_one_set(expert, sets)
    fork(expert, PLAN, BEST)
    while sets and not only:
        first = group_of(expert, sets).deeds
        sets &= ~first
        trial = fork(expert, BEST, TRIAL)
        draw_on(expert, trial, seat, first)
        finance(expert, trial, seat)
        if evaluate(expert, trial) > best:
            best = fork(expert, TRIAL, PLAN).chances[seat]
    finance(expert, plan, seat)


@rule
def _tallest(game: Game, group: Group) -> int:
    street = group.first
    while level_of(game, game.tables.deeds[street]) < status(game, group).high:
        street += 1
    return street


@routine
def take_step(game: Game, expert: Expert, choice: Answer) -> None:
    """Answer with the next step from the game to PLAN. Cash is raised first, and houses freed."""
    state, plan = game.state, expert.workspace.positions[PLAN]
    player = state.players[expert.seat]
    action, deed, frees_houses = Action.PASS, NONE, False
    sets = player.deeds & state.in_sets
    while sets and action != Action.SELL:
        group = group_of(expert, sets)
        sets ^= group.deeds
        planned, built = plan.groups[group.number].buildings, buildings_on(game, expert, group)
        most_houses = expert.stats.groups[group.number].most_houses
        if planned < built:
            action, deed = Action.SELL, _tallest(game, group)
        elif planned > built and stock(game, built >= most_houses) and not frees_houses:
            action, deed = Action.BUILD, status(game, group).next_deed + 0
            frees_houses = planned > most_houses
    changes = player.deeds & (plan.mortgaged ^ state.mortgaged)
    if changes & plan.mortgaged & ~state.built_on:
        action, deed = Action.MORTGAGE, lowest(changes & plan.mortgaged & ~state.built_on)
    elif changes and action != Action.SELL:
        action, deed = Action.LIFT, lowest(changes)
    if action != Action.PASS and why_not_manage(game, player, action.value, deed) != Refusal.NONE:
        action = Action.PASS  # An auction has taken the building, or the money for it.
    answer(choice, action, deed, 0)
