"""A built-in player's answer to each question."""

from dicewalk.monopoly.bot.dealing import accepts
from dicewalk.monopoly.bot.managing import answer, bid_for_building, manage, raise_cash
from dicewalk.monopoly.bot.valuation import credit, deed_value, reserve, threat
from dicewalk.monopoly.engine.codes import JAIL_TRIES, NONE, Action, Matter
from dicewalk.monopoly.engine.deeds import lifting_cost
from dicewalk.monopoly.engine.jail import jail_cards
from dicewalk.monopoly.engine.jit import rule
from dicewalk.monopoly.engine.ledger import current
from dicewalk.monopoly.engine.state import Deed, Game, Player


@rule
def _spendable(game: Game, player: Player, price: int) -> int:
    """As much of a deed's price as the player can find."""
    tactics = game.tactics[player.seat]
    budget = player.cash
    if tactics.buy_reserve:
        budget -= int(tactics.buy_reserve * reserve(game, player))
    if tactics.mortgage_to_buy and budget < price:
        budget += credit(game, player)
    return min(budget, price)


@rule
def _buys(game: Game, player: Player, deed: Deed) -> bool:
    if _spendable(game, player, deed.price) < deed.price:
        return False
    if game.tactics[player.seat].deed_values[deed.number] >= deed.price:
        return True
    return deed_value(game, player, deed) >= deed.price


@rule
def _bid(game: Game, player: Player, deed: Deed) -> None:
    share = game.tactics[player.seat].bid
    limit = _spendable(game, player, int(share * deed_value(game, player, deed))) if share else 0
    answer(game, Action.BID if limit > 0 else Action.PASS, deed.number, limit)


@rule
def _way_out_of_jail(game: Game, player: Player) -> Action:
    tactics = game.tactics[player.seat]
    turns = tactics.jail_turns_early
    if turns != tactics.jail_turns_late and threat(game, player) >= tactics.danger_rent:
        turns = tactics.jail_turns_late
    if player.jail_tries + 1 < turns:
        return Action.PASS
    if turns < JAIL_TRIES and jail_cards(player):
        return Action.USE_CARD
    pays = turns < JAIL_TRIES and player.cash >= game.rules.jail_fine
    return Action.PAY_FINE if pays else Action.PASS


@rule
def _lifts_at_once(game: Game, player: Player, deed: Deed) -> bool:
    """Lifting now saves a second round of interest, unless the cash is wanted for building."""
    useful = not player.sets or player.sets & game.groups[deed.group].bit != 0
    if not (useful or game.tactics[player.seat].lift_first):
        return False
    return player.cash - lifting_cost(deed) >= reserve(game, player)


@rule
def _if_so(game: Game, agreed: bool, action: Action) -> None:
    answer(game, action if agreed else Action.PASS, NONE, 0)


@rule
def choose(game: Game) -> None:
    """Set `game.choice` to the answer that the seat's strategy gives to the question at hand."""
    question = current(game)
    player, deed = game.players[question.seat], game.deeds[max(question.deed, 0)]
    if question.matter == Matter.MANAGE:
        manage(game, player)
    elif question.matter == Matter.DEBT:
        raise_cash(game, player)
    elif question.matter == Matter.JAIL:
        answer(game, _way_out_of_jail(game, player), NONE, 0)
    elif question.matter == Matter.BUY:
        _if_so(game, _buys(game, player, deed), Action.ACCEPT)
    elif question.matter == Matter.BID:
        _bid(game, player, deed)
    elif question.matter == Matter.BID_BUILDING:
        bid_for_building(game, player, deed)
    elif question.matter == Matter.MORTGAGED_DEED:
        _if_so(game, _lifts_at_once(game, player, deed), Action.LIFT)
    elif question.matter == Matter.OFFER:
        _if_so(game, accepts(game, player, game.players[question.other]), Action.ACCEPT)
    else:
        _if_so(game, game.tactics[player.seat].take_chance, Action.ACCEPT)
