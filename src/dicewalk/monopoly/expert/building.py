"""Plans building, mortgaging and selling on a sketch, and then takes the plan's steps."""

from dicewalk.monopoly.bot.managing import answer
from dicewalk.monopoly.engine.codes import NONE, Action, Refusal
from dicewalk.monopoly.engine.deeds import level_of, lifting_cost, status
from dicewalk.monopoly.engine.jit import lowest, routine, rule
from dicewalk.monopoly.engine.referee import why_not_manage
from dicewalk.monopoly.engine.state import Answer, Game
from dicewalk.monopoly.engine.tables import Group, Mask
from dicewalk.monopoly.expert.diary import uniform
from dicewalk.monopoly.expert.judging import judge
from dicewalk.monopoly.expert.records import BEST, NOW, PLAN, TRIAL, Diary, Expert, Sketch
from dicewalk.monopoly.expert.sketch import (
    add_building,
    borrow,
    buildings_on,
    by_yield,
    draw_on,
    finance,
    fork,
    group_of,
    has_room,
    loose_deeds,
    toggle_mortgage,
)

_ROUNDS = 4
"""Of improving on the plan. Each builds on one set, or lifts mortgages."""
_DIP = 0.005
"""A row this much worse than the best is not built past."""


@routine
def _step_up(expert: Expert, sketch: Sketch, group: Group) -> bool:
    """Clear the set's mortgages or add a building, mortgaging other deeds for it if need be."""
    seat, pledged = expert.seat, sketch.mortgaged & group.deeds
    if not pledged and not has_room(expert, sketch, group):
        return False
    if not pledged:
        add_building(expert, sketch, group, 1)
        sketch.seats[seat].cash -= expert.atlas.groups[group.number].house_cost
    while sketch.mortgaged & group.deeds:
        toggle_mortgage(sketch, expert.tables.deeds[lowest(sketch.mortgaged & group.deeds)], seat)
    return borrow(expert, sketch, seat, group.deeds)


@rule
def _lift_best(expert: Expert, sketch: Sketch) -> bool:
    mine = sketch.seats[expert.seat]
    pledged = mine.deeds & sketch.mortgaged & ~sketch.in_sets
    # Not one that this very plan mortgages.
    pledged &= expert.mind.sketches[NOW].mortgaged
    if not pledged or lifting_cost(by_yield(expert, pledged, -1)) > mine.cash:
        return False
    toggle_mortgage(sketch, by_yield(expert, pledged, -1), expert.seat)
    return True


@routine
def _rate(expert: Expert, diary: Diary, sketch: Sketch, noise: float) -> float:
    return judge(expert, sketch) + (noise * uniform(diary) if noise else 0.0)


@routine
def plan_building(expert: Expert, diary: Diary, noise: float) -> None:
    """Leave in PLAN the best that the seat can make of NOW before the next roll.

    Each set is built up step by step as far as the money goes, and judged at each full row, where
    the cash runs out and at the end. `noise` blurs the judgement, for training.
    """
    plan = fork(expert, NOW, PLAN)
    plan.manager = NONE
    best, rated, done = 0.0, False, 0
    for _ in range(_ROUNDS):
        chosen, options = 0, plan.seats[expert.seat].deeds & (plan.in_sets | plan.mortgaged) & ~done
        while options:
            group = group_of(expert, options & plan.in_sets or options)
            is_set = options & plan.in_sets != 0
            option: Mask = group.deeds if is_set else options
            options &= ~option
            trial, facts = fork(expert, PLAN, TRIAL), expert.atlas.groups[group.number]
            while _step_up(expert, trial, group) if is_set else _lift_best(expert, trial):
                mid_row = is_set and trial.buildings[group.number] % facts.streets != 0
                if (
                    mid_row
                    and trial.seats[expert.seat].cash >= 3 * facts.house_cost
                    and has_room(expert, trial, group)
                ):
                    continue
                if not rated:
                    best, rated = _rate(expert, diary, plan, noise), True
                value = _rate(expert, diary, trial, noise)
                if value > best:
                    best, chosen = value, option
                    fork(expert, TRIAL, BEST)
                elif not is_set or value < best - _DIP:
                    break
        if not chosen:
            return
        done |= chosen
        fork(expert, BEST, PLAN)


@routine
def plan_payment(expert: Expert) -> Sketch:
    """The best way out of the debt in NOW: starting from the loose deeds, or from a set."""
    seat, now = expert.seat, expert.mind.sketches[NOW]
    sets = now.seats[seat].deeds & now.in_sets & ~now.mortgaged
    best = fork(expert, NOW, BEST)
    finance(expert, best, seat)
    value = judge(expert, best) if sets else 0.0
    while sets:
        first = group_of(expert, sets).deeds
        sets &= ~first
        trial = fork(expert, NOW, TRIAL)
        draw_on(expert, trial, seat, loose_deeds(trial, seat) * (sets != 0))
        draw_on(expert, trial, seat, first)
        finance(expert, trial, seat)
        if judge(expert, trial) > value:
            value = fork(expert, TRIAL, BEST).chances[seat]
    return best


@rule
def _tallest(game: Game, group: Group) -> int:
    street = group.first
    while level_of(game, game.tables.deeds[street]) < status(game, group).high:
        street += 1
    return street


@routine
def take_step(game: Game, expert: Expert, plan: Sketch, choice: Answer) -> None:
    """Answer with the next step from the game to the plan, raising cash before spending any."""
    state = game.state
    player = state.players[expert.seat]
    action, deed = Action.PASS, NONE
    sets = player.deeds & state.in_sets
    while sets and action != Action.SELL:
        group = group_of(expert, sets)
        sets ^= group.deeds
        more = plan.buildings[group.number] - buildings_on(game, expert, group)
        if more < 0:
            action, deed = Action.SELL, _tallest(game, group)
        elif more > 0:
            action, deed = Action.BUILD, status(game, group).next_deed + 0
    changes = player.deeds & (plan.mortgaged ^ state.mortgaged)
    if changes & plan.mortgaged & ~state.built_on:
        action, deed = Action.MORTGAGE, lowest(changes & plan.mortgaged & ~state.built_on)
    elif changes and action != Action.SELL:
        action, deed = Action.LIFT, lowest(changes)
    if action != Action.PASS and why_not_manage(game, player, action.value, deed) != Refusal.NONE:
        action = Action.PASS  # An auction has taken the building, or the money for it.
    answer(choice, action, deed, 0)
