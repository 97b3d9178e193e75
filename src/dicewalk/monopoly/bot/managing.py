"""How a built-in player builds, lifts mortgages and raises cash."""

from dicewalk.monopoly.bot.dealing import finds_trade, may_find_trade
from dicewalk.monopoly.bot.records import Bot
from dicewalk.monopoly.bot.valuation import credit, loose_deeds, reserve
from dicewalk.monopoly.engine.buildings import (
    HOTEL_LEVEL,
    HOUSE_LEVELS,
    hotel_is_next,
    stock,
    takes_next,
)
from dicewalk.monopoly.engine.codes import NEVER, NONE, Action
from dicewalk.monopoly.engine.deeds import level_below, lifting_cost, status
from dicewalk.monopoly.engine.jit import but_lowest, lowest, place_in, rarely, rule
from dicewalk.monopoly.engine.state import Answer, Game
from dicewalk.monopoly.engine.tables import Deed, Group, Mask
from dicewalk.monopoly.model.limits import HOTEL


@rule
def answer(choice: Answer, action: Action, deed: int, amount: int) -> None:
    choice.action, choice.deed, choice.amount = action, deed, amount


@rule
def _first_in_order(game: Game, bot: Bot, deeds: Mask, direction: int) -> Deed:
    """Of these deeds, the first to mortgage, or with a direction of -1 the first to lift."""
    ranks = bot.tactics.mortgage_ranks
    best = NEVER
    while deeds:
        number = lowest(deeds)
        deeds = but_lowest(deeds)
        best = min(best, direction * ranks[number] * len(ranks) + number)
    return game.tables.deeds[best % len(ranks)]


@rule
def _rank(game: Game, bot: Bot, group: Group, level: int) -> int:
    return bot.tactics.build_ranks[place_in(game.tables.groups, group) * HOTEL + level]


@rule
def _row_cost(game: Game, group: Group) -> int:
    """The cost of one more building on each of the set's streets that has the fewest, or NEVER."""
    built = status(game, group)
    cost, row = 0, game.state.at_level[built.low] & group.deeds
    while row:
        street = game.tables.deeds[lowest(row)]
        row = but_lowest(row)
        cost += street.house_cost
    return NEVER if stock(game, built.next_level == HOTEL) < built.row else cost


@rule
def _open_levels(game: Game, bot: Bot) -> Mask:
    """A bit for each `next_level` that the player wants, and the bank has a building for."""
    stocked = HOUSE_LEVELS * (game.state.houses > 0) | HOTEL_LEVEL * (game.state.hotels > 0)
    wanted = (2 << bot.tactics.build_to) - 1
    return stocked & wanted | 1  # Level 0, lifting a mortgage, is always open.


@rule
def _best_step(game: Game, bot: Bot, sets: Mask, budget: int) -> tuple[int, int]:
    """The best affordable step in these sets and its cost, or NONE and the lowest cost."""
    best, best_cost, best_rank, cheapest = NONE, 0, -1, NEVER
    levels = _open_levels(game, bot)
    while sets:
        group = game.tables.groups[lowest(sets)]
        sets = but_lowest(sets)
        built = status(game, group)
        street, cost = built.next_deed + 0, built.next_cost
        if rarely(bot.tactics.whole_rows) and built.next_level:
            cost = _row_cost(game, group)
        cost = cost if levels >> built.next_level & 1 else NEVER
        cheapest = min(cheapest, cost)
        rank = _rank(game, bot, group, built.low)
        if (cost <= budget) & (rank > best_rank):
            best, best_cost, best_rank = street, cost, rank
    return best, cheapest if best == NONE else best_cost


@rule
def _try_lifting(game: Game, bot: Bot, spare: int) -> int:
    """Lift the next mortgage and return 0, or return the cash that is lacking."""
    if not bot.player.deeds & game.state.mortgaged:
        return NEVER
    deed = _first_in_order(game, bot, bot.player.deeds & game.state.mortgaged, -1)
    if lifting_cost(deed) > spare:
        return lifting_cost(deed) - spare
    answer(bot.choice, Action.LIFT, place_in(game.tables.deeds, deed), 0)
    return 0


@rule
def _try_building(game: Game, bot: Bot, spare: int) -> int:
    """Take the next step towards a building and return 0, or return the cash that is lacking."""
    player = bot.player
    budget = spare + (credit(game, player) if bot.tactics.mortgage_to_build else 0)
    street, cost = _best_step(game, bot, player.sets & ~game.state.finished, budget)
    if street == NONE:
        return NEVER if cost == NEVER else cost - budget
    if cost > spare:
        pledge = _first_in_order(game, bot, loose_deeds(game, player), 1)
        answer(bot.choice, Action.MORTGAGE, pledge.number, 0)
    else:
        mortgaged = game.state.mortgaged & game.tables.deeds[street].bit
        answer(bot.choice, Action.LIFT if mortgaged else Action.BUILD, street, 0)
    return 0


@rule
def manage(game: Game, bot: Bot, spare: int) -> None:
    """Trade, build or lift a mortgage. With nothing to do, ask to be left until there may be."""
    player = bot.player
    state = game.state
    tactics = bot.tactics
    lacking = NEVER
    if tactics.trades and state.shared and not bot.memory.no_offers:
        if may_find_trade(game, bot, spare) and finds_trade(game, bot):
            return
        lacking = 1 if state.refusers else max(bot.memory.deal_cash - spare, 1)
    if tactics.lift_first:
        lacking = min(lacking, _try_lifting(game, bot, spare))
    if lacking:
        to_build = _try_building(game, bot, spare)
        saving_up = to_build != NEVER or tactics.lift_first
        lacking = min(lacking, to_build if saving_up else _try_lifting(game, bot, spare))
    if lacking:
        answer(bot.choice, Action.PASS, NONE, 0 if state.refusers else player.cash + lacking)


@rule
def bid_for_building(game: Game, bot: Bot, wanted: Deed) -> None:
    player = bot.player
    ready, sets = 0, player.sets
    while sets:
        group = game.tables.groups[lowest(sets)]
        sets = but_lowest(sets)
        if takes_next(game, group, hotel_is_next(game, wanted)):
            ready |= group.bit
    spare = player.cash - reserve(game, player, bot.tactics)
    street = _best_step(game, bot, ready, spare)[0]
    premium = bot.tactics.building_bid
    if street == NONE or premium < 1:
        answer(bot.choice, Action.PASS, NONE, 0)
    else:
        answer(
            bot.choice,
            Action.BID,
            street,
            min(int(premium * game.tables.deeds[street].house_cost), spare),
        )


@rule
def _street_to_sell(game: Game, bot: Bot) -> int:
    """The street whose last building is the one that the player would least want to build."""
    street, worst, streets = NONE, NEVER, bot.player.deeds & game.state.built_on
    while streets:
        group = game.tables.groups[game.tables.deeds[lowest(streets)].group]
        streets &= ~group.deeds
        high = status(game, group).high
        rank = _rank(game, bot, group, level_below(game, high))
        first = lowest(game.state.at_level[high] & group.deeds)
        if rank < worst:
            street, worst = first, rank
    return street


@rule
def raise_cash(game: Game, bot: Bot) -> None:
    player = bot.player
    state = game.state
    bare = player.deeds & ~state.mortgaged & ~state.built_on
    if not bare or (bot.tactics.sell_first and player.deeds & state.built_on):
        answer(bot.choice, Action.SELL, _street_to_sell(game, bot), 0)
    else:
        pledge = _first_in_order(game, bot, loose_deeds(game, player) or bare, 1)
        answer(bot.choice, Action.MORTGAGE, pledge.number, 0)
