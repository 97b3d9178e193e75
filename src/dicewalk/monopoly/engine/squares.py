"""What happens to a token that lands on a square."""

from dicewalk.monopoly.engine.cards import draw_card
from dicewalk.monopoly.engine.codes import BANK, JACKPOT, NONE, Event, Matter, Phase, Place
from dicewalk.monopoly.engine.jail import go_to_jail
from dicewalk.monopoly.engine.jit import rule
from dicewalk.monopoly.engine.ledger import charge, log, pay, put_on_agenda
from dicewalk.monopoly.engine.rng import throw_dice
from dicewalk.monopoly.engine.state import Deed, Game, Player, Square


@rule
def _rent_by_card(game: Game, player: Player, rent: int) -> int:
    card = game.cards[game.card]
    if card.fresh_roll_multiplier == NONE:
        return rent * card.rent_multiplier
    pips = throw_dice(game, game.luck).pips  # Not the seat's own stream, which stays in step.
    log(game, Event.FRESH_ROLL, player.seat, NONE, NONE, pips)
    return pips * card.fresh_roll_multiplier


@rule
def _visit(game: Game, player: Player, deed: Deed) -> None:
    if deed.owner == BANK:
        put_on_agenda(game, Matter.BUY, player.seat, deed.number)
        return
    if not game.rules.rent_in_jail and game.players[deed.owner].jailed:
        return
    rent = deed.rent * max(1, game.pips * deed.per_pip) * (deed.owner != player.seat)
    if game.card != NONE and deed.owner != player.seat and not game.mortgaged & deed.bit:
        rent = _rent_by_card(game, player, rent)
    charge(game, Event.RENT, player, deed.owner, deed.square, rent)


@rule
def _tax(player: Player, square: Square) -> int:
    """Given the choice of a share of total worth, a player pays the smaller sum."""
    if square.tax_percent == NONE:
        return square.tax
    worth = min(player.cash + player.invested, 100 * square.tax)
    return min(square.tax, (worth * square.tax_percent + 50) // 100)


@rule
def _take_jackpot(game: Game, player: Player) -> None:
    if game.jackpot:
        pay(game, Event.JACKPOT, player, JACKPOT, NONE, -game.jackpot)
    game.jackpot = game.rules.jackpot_minimum


@rule
def land(game: Game, player: Player) -> None:
    square = game.squares[player.square]
    game.phase = Phase.FINISH
    if square.place == Place.DEED:
        _visit(game, player, game.deeds[square.deed])
    elif square.place == Place.CARD:
        draw_card(game, player, square.deck)
    elif square.place == Place.TAX:
        tax = _tax(player, square)
        charge(game, Event.TAX, player, game.rules.fines_go_to, player.square, tax)
    elif square.place == Place.GO_TO_JAIL:
        go_to_jail(game, player)
    elif square.place == Place.FREE_PARKING:
        _take_jackpot(game, player)
