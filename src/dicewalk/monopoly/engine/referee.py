"""Checks a player's choice against the rules, and makes it."""

import numpy as np

from dicewalk.monopoly.engine import auctions, buildings, cards, deeds, jail, trades
from dicewalk.monopoly.engine.codes import BANK, CHANCE, Action, Event, Matter, Refusal
from dicewalk.monopoly.engine.jit import rule
from dicewalk.monopoly.engine.ledger import charge, current, note
from dicewalk.monopoly.engine.state import Deed, Game, Item, Player

ANSWERS = {
    Matter.BUY: (Action.PASS, Action.ACCEPT),
    Matter.BID: (Action.PASS, Action.BID),
    Matter.BID_BUILDING: (Action.PASS, Action.BID),
    Matter.JAIL: (Action.PASS, Action.PAY_FINE, Action.USE_CARD),
    Matter.FINE_OR_CHANCE: (Action.PASS, Action.ACCEPT),
    Matter.MANAGE: (
        *(Action.PASS, Action.BUILD, Action.SELL),
        *(Action.MORTGAGE, Action.LIFT, Action.OFFER),
    ),
    Matter.OFFER: (Action.PASS, Action.ACCEPT),
    Matter.MORTGAGED_DEED: (Action.PASS, Action.LIFT),
    Matter.DEBT: (Action.SELL, Action.MORTGAGE),
}
_ANSWERS = np.array([sum(1 << action for action in ANSWERS.get(m, ())) for m in Matter])


@rule
def _why_not_with_own_deed(game: Game, question: Item, player: Player) -> Refusal:
    choice = game.choice
    if not 0 <= choice.deed < game.rules.deeds:
        return Refusal.NO_SUCH_DEED
    deed = game.deeds[choice.deed]
    if deed.owner != player.seat:
        return Refusal.NOT_YOURS
    if choice.action == Action.BUILD:
        return buildings.why_not_build(game, player, deed)
    if choice.action == Action.SELL:
        return buildings.why_not_sell(game, deed)
    if choice.action == Action.MORTGAGE:
        return deeds.why_not_mortgage(game, deed)
    if choice.action == Action.LIFT:
        return deeds.why_not_lift(game, player, deed)
    return buildings.why_not_bid_for_building(game, player, deed, game.deeds[question.deed])


@rule
def _why_not(game: Game, question: Item, player: Player) -> Refusal:
    matter, action, amount = question.matter, game.choice.action, game.choice.amount
    if not (0 <= action <= Action.OFFER and _ANSWERS[matter] >> action & 1):
        return Refusal.NOT_AN_ANSWER
    if action == Action.PASS or matter == Matter.OFFER or matter == Matter.FINE_OR_CHANCE:
        return Refusal.NONE
    if matter == Matter.BUY:
        return deeds.why_not_spend(player, game.deeds[question.deed].price)
    if matter == Matter.BID:
        return Refusal.BID_TOO_LOW if amount < 1 else deeds.why_not_spend(player, amount)
    if matter == Matter.MORTGAGED_DEED:
        return deeds.why_not_lift(game, player, game.deeds[question.deed])
    if action == Action.PAY_FINE:
        return deeds.why_not_spend(player, game.rules.jail_fine)
    if action == Action.USE_CARD:
        return Refusal.NONE if jail.jail_cards(player) else Refusal.NO_JAIL_CARD
    if action == Action.OFFER:
        return trades.why_not_offer(game, player, game.choice)
    return _why_not_with_own_deed(game, question, player)


@rule
def _manage(game: Game, player: Player, action: int) -> None:
    """The choices after which the same question comes up again."""
    if action == Action.OFFER:
        trades.make_offer(game, player, game.choice)
        return
    deed = game.deeds[game.choice.deed]
    if action == Action.BUILD:
        buildings.build(game, player, deed)
    elif action == Action.SELL:
        buildings.sell_building(game, player, deed)
    elif action == Action.MORTGAGE:
        deeds.mortgage(game, player, deed)
    else:
        deeds.lift(game, player, deed)


@rule
def _decline(game: Game, question: Item, player: Player, deed: Deed) -> None:
    if question.matter == Matter.MANAGE:
        player.review_cash = game.choice.amount
    elif question.matter == Matter.BUY:
        note(game, Event.DECLINE, player, deed.square)
        auctions.auction_deeds(game, deed.bit)
    elif question.matter == Matter.MORTGAGED_DEED:
        charge(game, Event.INTEREST, player, BANK, deed.square, deed.interest)
    elif question.matter == Matter.OFFER:
        trades.reject_offer(game, player)
    elif question.matter == Matter.FINE_OR_CHANCE:
        cards.settle_with_bank(game, player, -question.amount)


@rule
def _agree(game: Game, question: Item, player: Player, deed: Deed) -> None:
    choice = game.choice
    if question.matter == Matter.BUY:
        deeds.sell_deed(game, Event.BUY, player, deed, deed.price)
    elif question.matter == Matter.BID:
        auctions.bid(game, Event.BID, player, deed, choice.amount)
    elif question.matter == Matter.BID_BUILDING:
        buildings.bid_for_building(game, player, game.deeds[choice.deed], choice.amount)
    elif question.matter == Matter.MORTGAGED_DEED:
        deeds.lift(game, player, deed)
    elif question.matter == Matter.OFFER:
        trades.accept_offer(game, player)
    elif question.matter == Matter.FINE_OR_CHANCE:
        cards.draw_card(game, player, CHANCE)
    elif choice.action == Action.PAY_FINE:
        jail.pay_fine(game, player)
    else:
        jail.use_jail_card(game, player)


@rule
def apply(game: Game) -> Refusal:
    """Make `game.choice` in answer to the question at hand, or refuse it and change nothing."""
    question, action = current(game), game.choice.action
    player, deed = game.players[question.seat], game.deeds[max(question.deed, 0)]
    refusal = _why_not(game, question, player)
    if refusal != Refusal.NONE:
        return refusal
    if action == Action.PASS:
        game.pending -= 1
        _decline(game, question, player, deed)
    elif question.matter == Matter.MANAGE or question.matter == Matter.DEBT:
        _manage(game, player, action)
    else:
        game.pending -= 1
        _agree(game, question, player, deed)
    return Refusal.NONE
