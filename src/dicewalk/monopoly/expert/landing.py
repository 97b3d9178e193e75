"""Choices of where the token goes: a fine or a Chance, and the moves that the Speed Die offers."""

from dicewalk.monopoly.engine.cards import repairs
from dicewalk.monopoly.engine.codes import BANK, CHANCE, Effect, Place
from dicewalk.monopoly.engine.deeds import owner_of, usual_rent
from dicewalk.monopoly.engine.jit import routine, rule
from dicewalk.monopoly.engine.matters import current
from dicewalk.monopoly.engine.speed_die import may_move, move_limit
from dicewalk.monopoly.engine.state import Game
from dicewalk.monopoly.expert.afterstate import finance, fork, hand_over
from dicewalk.monopoly.expert.evaluation import evaluate
from dicewalk.monopoly.expert.observing import observe
from dicewalk.monopoly.expert.records import NOW, TRIAL, Expert

_STAY, _JAIL = -1, -2
"""In place of a square."""


@routine
def _if_landed(game: Game, expert: Expert, square: int, cash: int, rents: int) -> float:
    """The expert's chance if it gained this cash and met this square, at so many times its rent."""
    trial, place = fork(expert, NOW, TRIAL), game.tables.squares[max(square, 0)]
    seat, kind, if_declined = expert.seat, place.place * (square >= 0), 0.0
    trial.cash[seat] += cash
    if square >= 0:
        trial.spots[seat] = square
    if square == _JAIL or kind == Place.GO_TO_JAIL:
        trial.spots[seat], trial.jail_tries[seat] = expert.stats.jail_spots[0], 1
    elif kind == Place.TAX:
        trial.cash[seat] -= place.tax
    elif kind == Place.FREE_PARKING:
        trial.cash[seat], trial.jackpot = (
            trial.cash[seat] + trial.jackpot,
            game.rules.jackpot_minimum,
        )
    elif kind == Place.DEED:
        deed = game.tables.deeds[place.deed]
        owner = owner_of(game, deed)
        if owner == BANK:
            if_declined = evaluate(expert, trial)
            trial.cash[seat] -= deed.price
            if not finance(expert, trial, seat):
                return if_declined
            hand_over(expert, trial, deed.bit, seat)
        elif game.rules.rent_in_jail or not trial.jail_tries[owner]:
            trial.cash[seat] -= rents * usual_rent(game, deed)
            trial.cash[owner] += rents * usual_rent(game, deed)
    solvent = finance(expert, trial, seat)
    return max(evaluate(expert, trial) * solvent, if_declined)


@rule
def takes_chance(game: Game, expert: Expert, fine: int) -> bool:
    """By the mean over all the cards in the deck, of whose order it takes no notice."""
    deck, player, total = game.state.decks[CHANCE], game.state.players[expert.seat], 0.0
    observe(game, expert, expert.seat)
    for place in range(deck.left):
        card, square = game.tables.cards[deck.order[(deck.top + place) % len(deck.order)]], _STAY
        cash = card.amount * (game.state.solvent - 1 if card.effect == Effect.EACH_PLAYER else 1)
        cash += game.rules.jail_fine * (card.effect == Effect.JAIL_FREE) - repairs(
            game, player, card
        )
        if card.effect == Effect.MOVE:
            square, cash = (
                card.target[player.square] + 0,
                card.salaries[player.square] * game.rules.salary,
            )
        elif card.effect == Effect.GO_TO_JAIL:
            square = _JAIL
        total += _if_landed(game, expert, square, cash, card.rent_multiplier)
    return total >= deck.left * _if_landed(game, expert, _STAY, -fine, 1)


@rule
def best_move(game: Game, expert: Expert) -> int:
    question, start, best, most = current(game), game.state.players[expert.seat].square, 0, -1.0
    observe(game, expert, expert.seat)
    for steps in range(1, move_limit(game, question)):
        if may_move(game, question, steps):
            laps, square = (
                (start + steps) // game.rules.squares,
                (start + steps) % game.rules.squares,
            )
            laps += game.rules.double_salary_on_go & (square == 0)
            value = _if_landed(game, expert, square, laps * game.rules.salary, 1)
            if value > most:
                best, most = steps, value
    return best
