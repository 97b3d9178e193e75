"""The one compiled entry point to the rules and the built-in players, so that they compile once."""

from typing import Annotated

from dicewalk.core.jit import entry_point
from dicewalk.core.records import Array, Integers
from dicewalk.monopoly.bot.attention import forget, has_business, rest
from dicewalk.monopoly.bot.choosing import choose
from dicewalk.monopoly.bot.managing import answer
from dicewalk.monopoly.bot.records import Bot, Memory, Request, Seating
from dicewalk.monopoly.engine.codes import NEVER, NONE, Action, Command, Matter, Phase, Refusal
from dicewalk.monopoly.engine.jit import rarely, rule, stir
from dicewalk.monopoly.engine.matters import current
from dicewalk.monopoly.engine.opening import begin
from dicewalk.monopoly.engine.payments import wealth
from dicewalk.monopoly.engine.pipeline import WholeProgram
from dicewalk.monopoly.engine.recording import is_traced, log_needs_emptying
from dicewalk.monopoly.engine.referee import apply
from dicewalk.monopoly.engine.state import Answer, Game
from dicewalk.monopoly.engine.tables import Mask
from dicewalk.monopoly.engine.turn import advance, note_stops, use_break
from dicewalk.monopoly.match.callback import Experts, call
from dicewalk.monopoly.model.limits import MAX_PLAYERS

OUTCOME_HEAD = 3 + MAX_PLAYERS
"""A row has the winner, rounds, turns and `outlived_by`, then first holders and landings."""


class Players:
    """What the seats keep, beside the game."""

    manual: Mask
    """The seats whose questions the driver leaves to its caller."""
    expert: int
    """The address of the expert's code."""
    idle_until: Annotated[list[int], MAX_PLAYERS]
    """The turn before which an expert in each seat does no business and refuses all offers."""
    request: Request
    choice: Answer
    memories: Annotated[list[Memory], MAX_PLAYERS]


@rule
def _is_business(matter: int) -> bool:
    return matter == Matter.MANAGE or matter == Matter.OFFER


@rule
def _suggest(game: Game, players: Players, seating: Seating, experts: Experts, free: bool) -> bool:
    """Set `players.choice`. A player who is `free` may make it too, and then returns True."""
    seat = current(game).seat + 0 if game.state.pending else game.state.seat
    tactics, memory, row = seating.tactics[seat], players.memories[seat], seating.networks[seat]
    if row == NONE:
        bot = Bot(game.state.players[seat], tactics, memory, players.choice, seating)
        return choose(game, bot, free)
    if game.state.turns < players.idle_until[seat] and _is_business(current(game).matter):
        answer(players.choice, Action.PASS, NONE, 0)
    else:
        players.request.network, players.request.no_offers = row, memory.no_offers
        own = (experts.stats[0], experts.networks[row], experts.workspace[0], experts.replay[0])
        table = (game.state, game.tables, tactics, players.request, players.choice)
        call(players.expert, table + own)
    return False


@rule
def _apply(game: Game, players: Players) -> Refusal:
    """A PASS that ends a turn names the cash below which the seat need not be asked again."""
    question, choice = current(game), players.choice
    if question.matter == Matter.MANAGE and choice.action == Action.PASS:
        seat = question.seat
        rest(game, game.state.players[seat], players.memories[seat], choice.amount)
    return apply(game, choice)


@rule
def _play(
    game: Game, players: Players, seating: Seating, experts: Experts, command: int
) -> Refusal:
    """SUGGEST and APPLY are half a step of this loop, so that each is compiled just once."""
    state = game.state
    playing = command != Command.SUGGEST and command != Command.APPLY
    free = playing and not is_traced(game)
    while True:
        if playing:
            if not advance(game):
                if rarely(state.phase != Phase.BREAK):
                    return Refusal.NONE
                seat = state.manager
                use_break(game, has_business(game, state.players[seat], players.memories[seat]))
                if not state.pending:
                    continue
            if rarely(players.manual >> current(game).seat & 1):
                return Refusal.NONE
        if not rarely(command == Command.APPLY) and _suggest(game, players, seating, experts, free):
            continue
        if rarely(command == Command.SUGGEST):
            return Refusal.NONE
        refusal = _apply(game, players)
        if rarely(refusal != Refusal.NONE or log_needs_emptying(game) or not playing):
            return refusal


@rule
def _write_outcome(game: Game, row: Integers) -> None:
    state = game.state
    row[0], row[1], row[2] = state.winner, state.rounds, state.turns
    for seat in range(game.rules.seats):
        row[3 + seat] = state.players[seat].outlived_by
    for group in range(game.rules.groups):
        row[OUTCOME_HEAD + group] = state.groups[group].first_holder
    for square in range(game.rules.squares + 1):
        row[OUTCOME_HEAD + game.rules.groups + square] = state.landings[square]


@rule
def _write_wealth(game: Game, row: Integers) -> None:
    for seat in range(len(row)):
        row[seat] = wealth(game.state.players[seat])


@entry_point("monopoly/engine", "monopoly/bot", "monopoly/model", pipeline_class=WholeProgram)
def execute(
    states: Array,
    players: Array,
    tables: Array,
    seating: Array,
    log: Array,
    experts: Experts,
    command: int,
    seed: int,
    number: int,
    rows: Integers,
) -> int:
    """Carry out a command on the game in `states[0]`, and return any refusal.

    RESET starts game `number` of the seed from `states[1]`. PLAY plays on until it is time to pause
    and writes the players' wealth in a row, and for each further row plays `number` more rounds.
    PLAY_GAMES plays a game for each row, from game `number` on, and writes its outcome there.
    """
    state = states[0]
    game = Game(state, tables[0], tables[0].rules, log[0])
    for index in range(len(rows)):
        if command == Command.RESET or command == Command.PLAY_GAMES:
            last_round, stop_cash = state.last_round, state.stop_cash
            states[0] = states[1]
            state.last_round, state.stop_cash = last_round, stop_cash
            state.last_turn = 0 if command == Command.RESET else NEVER
            state.outcome_only = command == Command.PLAY_GAMES
            for seat in range(game.rules.seats):
                forget(players[0].memories[seat])
            players[0].request.game, players[0].request.new_game = number + index, True
            players[0].request.salt = stir(stir(1, seed), number + index)
            begin(game, seed, number + index)
        elif index:
            state.last_turn, state.last_round = NEVER, state.rounds + number
        note_stops(game)
        refusal = _play(game, players[0], seating[0], experts, command)
        if refusal != Refusal.NONE:
            return refusal.value
        if command == Command.PLAY_GAMES:
            _write_outcome(game, rows[index])
        else:
            _write_wealth(game, rows[index])
    return 0
