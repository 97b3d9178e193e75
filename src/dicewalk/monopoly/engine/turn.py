"""A turn, step by step, and the order of play."""

from dicewalk.monopoly.engine.agenda import work_through_agenda
from dicewalk.monopoly.engine.cards import move_to
from dicewalk.monopoly.engine.codes import DOUBLES_TO_JAIL, JAIL_TRIES, NONE, Event, Matter, Phase
from dicewalk.monopoly.engine.endings import award_game
from dicewalk.monopoly.engine.jail import go_to_jail, pay_fine, release
from dicewalk.monopoly.engine.jit import rule
from dicewalk.monopoly.engine.ledger import (
    count_landing,
    log,
    log_needs_emptying,
    note,
    put_on_agenda,
    seat_after,
)
from dicewalk.monopoly.engine.rng import throw_dice
from dicewalk.monopoly.engine.squares import land
from dicewalk.monopoly.engine.state import Game, Player


@rule
def _start(game: Game, player: Player) -> None:
    game.turns += 1
    game.doubles = 0
    game.phase = Phase.ROLL
    log(game, Event.TURN, player.seat, NONE, player.square, game.rounds + 1)
    if player.jailed:
        put_on_agenda(game, Matter.JAIL, player.seat, NONE)


@rule
def _roll(game: Game, player: Player) -> None:
    throw = throw_dice(game, player.dice)
    log(game, Event.DOUBLES if throw.doubles else Event.ROLL, player.seat, NONE, NONE, throw.pips)
    game.pips, game.card, game.phase = throw.pips, NONE, Phase.MOVE
    game.roll_again = throw.doubles & game.rules.doubles
    game.doubles += game.roll_again
    if player.jailed:
        _try_to_leave_jail(game, player, throw.doubles)
    elif game.doubles == DOUBLES_TO_JAIL:
        go_to_jail(game, player)
        if player.jailed:  # On a board without a jail the token moves, and then the turn ends.
            game.phase = Phase.FINISH


@rule
def _try_to_leave_jail(game: Game, player: Player, doubles: bool) -> None:
    game.roll_again = False
    player.jail_tries += 1
    if doubles:
        release(game, player)
    elif player.jail_tries == JAIL_TRIES:
        pay_fine(game, player)
    else:
        note(game, Event.STAY_IN_JAIL, player, NONE)
        game.phase = Phase.FINISH


@rule
def _move(game: Game, player: Player) -> None:
    square = player.square + game.pips
    laps = int(square >= game.rules.squares)
    if square >= 2 * game.rules.squares:  # Dividing is slow, and only a tiny board needs it.
        laps = square // game.rules.squares
    move_to(game, player, square - laps * game.rules.squares, laps)


@rule
def _finish_roll(game: Game, player: Player) -> None:
    count_landing(game, player)
    if game.roll_again:
        game.phase = Phase.ROLL
        return
    game.phase = Phase.PASS_DICE
    if player.cash >= player.review_cash:
        game.offers = game.refusers = 0
        put_on_agenda(game, Matter.MANAGE, player.seat, NONE)


@rule
def in_stage_two(game: Game, cash: int) -> bool:
    """Whether every deed is owned, and everyone still playing has this much cash."""
    for seat in range(game.rules.seats):
        if game.players[seat].cash < cash and not game.players[seat].bankrupt:
            return False
    return not game.unsold


@rule
def _end_round(game: Game) -> None:
    game.rounds += 1
    if game.rounds == game.rules.round_limit:
        award_game(game)
    elif game.rounds >= game.last_round or in_stage_two(game, game.stop_cash):
        game.last_turn = game.turns


@rule
def _pass_dice(game: Game) -> None:
    game.phase = Phase.START
    while True:
        game.seat = seat_after(game, game.seat)
        if game.seat == game.first_seat:
            _end_round(game)
        if not game.players[game.seat].bankrupt:
            return


@rule
def _is_due(game: Game, phase: Phase) -> bool:
    return game.phase == phase and not game.pending


@rule
def take_turns(game: Game) -> None:
    """Play on until a matter comes up, the game is over or it is time to pause."""
    while not game.pending and game.phase != Phase.OVER:
        player = game.players[game.seat]
        if game.phase == Phase.START:
            if game.turns >= game.last_turn or log_needs_emptying(game):
                return
            _start(game, player)
        if _is_due(game, Phase.ROLL):
            _roll(game, player)
        if _is_due(game, Phase.MOVE):
            _move(game, player)
        if _is_due(game, Phase.LAND):
            land(game, player)
        if _is_due(game, Phase.FINISH):
            _finish_roll(game, player)
        if _is_due(game, Phase.PASS_DICE):
            _pass_dice(game)


@rule
def advance(game: Game) -> bool:
    """Play on to the next question and return True, or to a pause or the end and return False."""
    while not work_through_agenda(game):
        take_turns(game)
        if not game.pending:
            return False
    return True
