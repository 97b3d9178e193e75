"""Trades of deeds, jail cards and cash between two players."""

from dicewalk.monopoly.engine.codes import NONE, OFFERS_PER_TURN, Event, Matter, Refusal
from dicewalk.monopoly.engine.deeds import hand_over
from dicewalk.monopoly.engine.jail import hand_over_jail_cards, jail_cards
from dicewalk.monopoly.engine.jit import routine, rule
from dicewalk.monopoly.engine.matters import put_on_agenda
from dicewalk.monopoly.engine.payments import pay, wealth
from dicewalk.monopoly.engine.recording import log
from dicewalk.monopoly.engine.state import Answer, Game, Item, PlayerState
from dicewalk.monopoly.engine.tables import Mask
from dicewalk.monopoly.engine.turn_order import seat_after


@rule
def why_not_approach(game: Game, player: PlayerState, seat: int) -> Refusal:
    state = game.state
    if not game.rules.trading:
        return Refusal.NO_TRADING
    if not 0 <= seat < game.rules.seats or seat == player.seat or state.players[seat].bankrupt:
        return Refusal.NO_SUCH_PARTNER
    if game.tables.embargoes[player.seat] >> seat & 1:
        return Refusal.WILL_NOT_TRADE
    if state.refusers >> seat & 1 or state.offers >= OFFERS_PER_TURN:
        return Refusal.NO_MORE_OFFERS
    return Refusal.NONE


@rule
def why_not_offer(game: Game, player: PlayerState, offer: Answer) -> Refusal:
    refusal = why_not_approach(game, player, offer.partner)
    if refusal != Refusal.NONE:
        return refusal
    partner = game.state.players[offer.partner]
    if offer.gives & ~player.deeds:
        return Refusal.NOT_YOURS
    if offer.takes & ~partner.deeds:
        return Refusal.NOT_THEIRS
    if (offer.gives | offer.takes) & game.state.built_on:
        return Refusal.SET_BUILT_ON
    if not -jail_cards(partner) <= offer.jail_cards <= jail_cards(player):
        return Refusal.NO_JAIL_CARD
    if offer.amount > player.cash:
        return Refusal.CANNOT_AFFORD
    if offer.amount < -partner.cash:
        return Refusal.PARTNER_CANNOT_AFFORD
    return Refusal.NONE if offer.gives | offer.takes | offer.jail_cards else Refusal.ONLY_CASH


@rule
def make_offer(game: Game, player: PlayerState, terms: Answer) -> None:
    offer = game.state.offer
    offer.partner, offer.gives, offer.takes = terms.partner, terms.gives, terms.takes
    offer.amount, offer.jail_cards = terms.amount, terms.jail_cards
    game.state.offers += 1
    log(game, Event.TERMS, player.seat, offer.jail_cards, offer.gives, offer.takes)
    log(game, Event.OFFER, player.seat, offer.partner, NONE, offer.amount)
    put_on_agenda(game, Matter.OFFER, offer.partner, NONE).other = player.seat


@routine
def offers_jail_cards(game: Game, debt: Item) -> bool:
    """Offer a doomed debtor's cards, for just what is lacking, to the next player who can pay.

    The creditor would get them anyway, and a last rival would be giving up the win.
    """
    state, debtor = game.state, game.state.players[debt.seat]
    price = debt.amount - wealth(debtor)
    if price <= 0 or state.solvent == 2 or not game.rules.trading:
        return False
    while seat_after(game, debt.canvassed) != debtor.seat:
        debt.canvassed = seat_after(game, debt.canvassed)
        buyer, offer = state.players[debt.canvassed], state.offer
        willing = not game.tables.embargoes[debtor.seat] >> buyer.seat & 1
        if willing and buyer.seat != debt.other and buyer.cash >= price:
            offer.partner, offer.gives, offer.takes = buyer.seat, 0, 0
            offer.amount, offer.jail_cards = -price, jail_cards(debtor)
            state.offers = OFFERS_PER_TURN  # So that nobody haggles.
            make_offer(game, debtor, offer)
            return True
    return False


@rule
def reject_offer(game: Game, partner: PlayerState, proposer: PlayerState) -> None:
    game.state.refusers |= (1 << partner.seat | 1 << proposer.seat) & ~(1 << game.state.manager)
    log(game, Event.REJECT, partner.seat, proposer.seat, NONE, 0)


@rule
def _recall(game: Game, traders: Mask) -> None:
    """Whoever trades after their own go gets another, but only one, so that a break must end."""
    state = game.state
    seats = traders & ~(1 << state.manager | state.waiting | state.recalled)
    state.waiting |= seats
    state.recalled |= seats


@rule
def accept_offer(game: Game, partner: PlayerState, proposer: PlayerState) -> None:
    offer = game.state.offer
    if game.rules.business_between_turns:
        _recall(game, 1 << partner.seat | 1 << proposer.seat)
    pay(game, Event.TRADE, proposer, partner.seat, NONE, offer.amount)
    hand_over(game, proposer, partner.seat, offer.gives)
    hand_over(game, partner, proposer.seat, offer.takes)
    hand_over_jail_cards(game, proposer, partner.seat, offer.jail_cards)
    hand_over_jail_cards(game, partner, proposer.seat, -offer.jail_cards)
