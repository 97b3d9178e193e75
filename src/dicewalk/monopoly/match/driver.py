"""The engine's one entry point. There is only one so that the rules are compiled only once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicewalk.core.jit import entry_point
from dicewalk.monopoly.bot.choosing import choose
from dicewalk.monopoly.engine.cards import shuffle
from dicewalk.monopoly.engine.codes import NEVER, Command, Event, Refusal
from dicewalk.monopoly.engine.deeds import set_owner
from dicewalk.monopoly.engine.jit import count, lowest, rule
from dicewalk.monopoly.engine.ledger import current, log_needs_emptying, note, wealth
from dicewalk.monopoly.engine.referee import apply
from dicewalk.monopoly.engine.rng import below, seed_streams
from dicewalk.monopoly.engine.state import Game
from dicewalk.monopoly.engine.turn import advance

Integers = NDArray[np.int64]

OUTCOME_HEAD = 3
"""An outcome is the winner, rounds and turns, each group's first holder, and the landings."""


@rule
def _deal(game: Game) -> None:
    for card in range(game.rules.dealt_deeds * game.rules.seats):
        deeds = game.unsold
        for _ in range(below(game.luck, count(deeds))):
            deeds ^= game.deeds[lowest(deeds)].bit
        deed, player = game.deeds[lowest(deeds)], game.players[card % game.rules.seats]
        note(game, Event.DEALT, player, deed.square)
        set_owner(game, deed, player.seat)


@rule
def _reset(game: Game, memory: Integers, opening: Integers, seed: int, number: int) -> None:
    for word in range(len(opening)):
        memory[word] = opening[word]
    seed_streams(game, seed, number)
    if game.rules.cycled_cards:
        for deck in range(len(game.decks)):
            shuffle(game.decks[deck])
    _deal(game)


@rule
def _write_outcome(game: Game, row: Integers) -> None:
    row[0], row[1], row[2] = game.winner, game.rounds, game.turns
    for group in range(game.rules.groups):
        row[OUTCOME_HEAD + group] = game.groups[group].first_holder
    for square in range(game.rules.squares + 1):
        row[OUTCOME_HEAD + game.rules.groups + square] = game.landings[square]


@rule
def _write_wealth(game: Game, row: Integers) -> None:
    for seat in range(len(row)):
        row[seat] = wealth(game.players[seat])


@entry_point("monopoly/engine", "monopoly/bot")
def execute(
    games: NDArray[Any],
    memory: Integers,
    opening: Integers,
    command: int,
    seed: int,
    number: int,
    rows: Integers,
) -> int:
    """Carry out a command on `games[0]`, whose changing part is `memory`, and return any refusal.

    RESET starts game `number` of the seed from `opening`. PLAY plays on until it is time to pause
    and writes the players' wealth in a row, and for each further row plays `number` more rounds.
    PLAY_GAMES plays a game for each row, from game `number` on, and writes its outcome there.
    """
    game = games[0]
    if command == Command.SUGGEST:
        choose(game)
        return 0
    if command == Command.APPLY:
        return apply(game).value
    for index in range(len(rows)):
        if command != Command.PLAY:
            _reset(game, memory, opening, seed, number + index)
            game.last_turn = 0 if command == Command.RESET else NEVER
        elif index:
            game.last_turn, game.last_round = NEVER, game.rounds + number
        while advance(game) and not game.manual >> current(game).seat & 1:
            choose(game)
            refusal = apply(game)
            if refusal != Refusal.NONE or log_needs_emptying(game):
                return refusal.value
        if command == Command.PLAY_GAMES:
            _write_outcome(game, rows[index])
        else:
            _write_wealth(game, rows[index])
    return 0
