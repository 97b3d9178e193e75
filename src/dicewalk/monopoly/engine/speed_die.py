"""The Speed Die: a third die that adds to a move, offers a choice of moves, or brings a second."""

from dicewalk.monopoly.engine.cards import move_by
from dicewalk.monopoly.engine.codes import BANK, NONE, Event, Matter
from dicewalk.monopoly.engine.deeds import owner_of, usual_rent
from dicewalk.monopoly.engine.jit import rule
from dicewalk.monopoly.engine.matters import put_on_agenda
from dicewalk.monopoly.engine.recording import log, note
from dicewalk.monopoly.engine.state import Game, Item, PlayerState
from dicewalk.monopoly.model.limits import BUS, DOUBLES_TO_JAIL, MR_MONOPOLY


@rule
def _offer_moves(game: Game, event: Event, player: PlayerState, low: int) -> None:
    log(game, event, player.seat, NONE, NONE, low)
    question = put_on_agenda(game, Matter.MOVE, player.seat, NONE)
    question.amount, question.square = game.state.pips, low


@rule
def obey_speed_die(game: Game, player: PlayerState, doubles: bool, face: int, low: int) -> None:
    """Once the white dice, the lower of which shows `low`, have been counted."""
    state = game.state
    if face < BUS and doubles and state.pips == 2 * face:
        state.pips, state.roll_again, state.doubles = 3 * face, False, 0
        _offer_moves(game, Event.THREE_ALIKE, player, NONE)
    elif state.doubles == DOUBLES_TO_JAIL and game.rules.jail != NONE:
        return
    elif face == BUS:
        _offer_moves(game, Event.BUS, player, low)
    elif face == MR_MONOPOLY:
        state.advancing = True
    else:
        state.pips += face
        log(game, Event.SPEED_DIE, player.seat, NONE, NONE, face)


@rule
def may_move(game: Game, question: Item, steps: int) -> bool:
    """By the total, and else by one white die or, with three alike, to any other square."""
    total, low = question.amount, question.square
    if low == NONE:
        return steps == total or 0 < steps < game.rules.squares
    return steps > 0 and (steps == total or min(steps, total - steps) == low)


@rule
def move_limit(game: Game, question: Item) -> int:
    """Every move that is allowed is shorter than this."""
    return max(game.rules.squares, question.amount + 1)


@rule
def _stops_at(game: Game, player: PlayerState, number: int) -> bool:
    deed = game.tables.deeds[number]
    owner = owner_of(game, deed)
    if game.state.unsold:
        return owner == BANK
    collects = game.rules.rent_in_jail or not game.state.players[owner].jailed
    return owner != player.seat and collects and usual_rent(game, deed) > 0


@rule
def follow_mr_monopoly(game: Game, player: PlayerState) -> None:
    """Go on to the next unsold deed or, if all are sold, to the next on which rent is due."""
    game.state.advancing = False
    for steps in range(1, 0 if player.jailed else game.rules.squares + 1):
        deed = game.tables.squares[(player.square + steps) % game.rules.squares].deed
        if deed != NONE and _stops_at(game, player, deed):
            note(game, Event.MR_MONOPOLY, player, NONE)
            game.state.card = NONE
            move_by(game, player, steps)
            return
