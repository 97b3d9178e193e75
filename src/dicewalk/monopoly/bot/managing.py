"""How a built-in player builds, lifts mortgages and raises cash."""

from dicewalk.monopoly.bot.dealing import finds_trade
from dicewalk.monopoly.bot.valuation import credit, loose_deeds, reserve
from dicewalk.monopoly.engine.buildings import hotel_is_next, stock, takes_next
from dicewalk.monopoly.engine.codes import HOTEL, NEVER, NONE, Action
from dicewalk.monopoly.engine.deeds import lifting_cost
from dicewalk.monopoly.engine.jit import lowest, rule
from dicewalk.monopoly.engine.state import Deed, Game, Group, Mask, Player


@rule
def answer(game: Game, action: Action, deed: int, amount: int) -> None:
    game.choice.action, game.choice.deed, game.choice.amount = action, deed, amount


@rule
def _first_in_order(game: Game, player: Player, deeds: Mask, direction: int) -> Deed:
    """Of these deeds, the first to mortgage, or with a direction of -1 the first to lift."""
    ranks = game.tactics[player.seat].mortgage_ranks
    best = NEVER
    while deeds:
        number = lowest(deeds)
        deeds ^= game.deeds[number].bit
        best = min(best, direction * ranks[number] * len(ranks) + number)
    return game.deeds[best % len(ranks)]


@rule
def _score(game: Game, player: Player, group: Group, level: int) -> float:
    return game.tactics[player.seat].build_scores[group.number * HOTEL + level]


@rule
def _next_step(game: Game, player: Player, group: Group) -> tuple[int, int]:
    """The street to improve next in a whole set, if any, and the cash needed to start."""
    tactics = game.tactics[player.seat]
    if game.mortgaged & group.deeds:
        deed = game.deeds[lowest(game.mortgaged & group.deeds)]
        return deed.number, lifting_cost(deed)
    buildings = group.row if tactics.whole_rows else 1
    if group.low >= tactics.build_to or stock(game, group.low == HOTEL - 1) < buildings:
        return NONE, 0
    street = game.deeds[group.row_end]
    return street.number, group.row_cost if tactics.whole_rows else street.house_cost


@rule
def _best_step(game: Game, player: Player, sets: Mask, budget: int) -> tuple[int, int]:
    """The best step within the budget and its cost, or else no street and the lowest cost."""
    best, best_cost, best_score, cheapest = NONE, 0, 0.0, NEVER
    while sets:
        group = game.groups[lowest(sets)]
        sets ^= group.bit
        street, cost = _next_step(game, player, group)
        if street == NONE:
            continue
        cheapest = min(cheapest, cost)
        if cost <= budget and (best == NONE or _score(game, player, group, group.low) > best_score):
            best, best_cost, best_score = street, cost, _score(game, player, group, group.low)
    return best, cheapest if best == NONE else best_cost


@rule
def _try_lifting(game: Game, player: Player, spare: int) -> int:
    """Lift the next mortgage and return 0, or return the cash that is lacking."""
    if not player.deeds & game.mortgaged:
        return NEVER
    deed = _first_in_order(game, player, player.deeds & game.mortgaged, -1)
    if lifting_cost(deed) > spare:
        return lifting_cost(deed) - spare
    answer(game, Action.LIFT, deed.number, 0)
    return 0


@rule
def _try_building(game: Game, player: Player, spare: int) -> int:
    """Take the next step towards a building and return 0, or return the cash that is lacking."""
    if not player.sets:
        return NEVER
    budget = spare + (credit(game, player) if game.tactics[player.seat].mortgage_to_build else 0)
    street, cost = _best_step(game, player, player.sets, budget)
    if street == NONE:
        return NEVER if cost == NEVER else cost - budget
    if cost > spare:
        pledge = _first_in_order(game, player, loose_deeds(game, player), 1)
        answer(game, Action.MORTGAGE, pledge.number, 0)
    else:
        mortgaged = game.mortgaged & game.deeds[street].bit
        answer(game, Action.LIFT if mortgaged else Action.BUILD, street, 0)
    return 0


@rule
def manage(game: Game, player: Player) -> None:
    """Trade, build or lift a mortgage. With nothing to do, ask to be left until there may be."""
    tactics = game.tactics[player.seat]
    spare = player.cash - reserve(game, player)
    lacking = NEVER
    if tactics.trades and game.shared:
        if finds_trade(game, player, spare):
            return
        lacking = 1 if game.refusers else max(player.deal_cash - spare, 1)
    if tactics.lift_first:
        lacking = min(lacking, _try_lifting(game, player, spare))
    if lacking:
        to_build = _try_building(game, player, spare)
        saving_up = to_build != NEVER or tactics.lift_first
        lacking = min(lacking, to_build if saving_up else _try_lifting(game, player, spare))
    if lacking:
        answer(game, Action.PASS, NONE, 0 if game.refusers else player.cash + lacking)


@rule
def bid_for_building(game: Game, player: Player, wanted: Deed) -> None:
    ready, sets = 0, player.sets
    while sets:
        group = game.groups[lowest(sets)]
        sets ^= group.bit
        if takes_next(game, group, hotel_is_next(wanted)):
            ready |= group.bit
    spare = player.cash - reserve(game, player)
    street = _best_step(game, player, ready, spare)[0]
    premium = game.tactics[player.seat].building_bid
    if street == NONE or premium < 1:
        answer(game, Action.PASS, NONE, 0)
    else:
        answer(game, Action.BID, street, min(int(premium * game.deeds[street].house_cost), spare))


@rule
def _street_to_sell(game: Game, player: Player) -> int:
    """The street whose last building is the one that the player would least want to build."""
    poorest, worst, sets = NONE, 0.0, player.sets
    while sets:
        group = game.groups[lowest(sets)]
        sets ^= group.bit
        if group.high and (poorest == NONE or _score(game, player, group, group.high - 1) < worst):
            poorest, worst = group.number, _score(game, player, group, group.high - 1)
    street = game.groups[poorest].first
    while game.deeds[street].level < game.groups[poorest].high:
        street += 1
    return street


@rule
def raise_cash(game: Game, player: Player) -> None:
    bare = player.deeds & ~game.mortgaged & ~game.built_on
    if not bare or (game.tactics[player.seat].sell_first and player.deeds & game.built_on):
        answer(game, Action.SELL, _street_to_sell(game, player), 0)
    else:
        pledge = _first_in_order(game, player, loose_deeds(game, player) or bare, 1)
        answer(game, Action.MORTGAGE, pledge.number, 0)
