"""The expert's answer to each question, and its one compiled entry point."""

from dicewalk.core.jit import entry_point
from dicewalk.monopoly.bot.managing import answer
from dicewalk.monopoly.bot.records import Request, Tactics
from dicewalk.monopoly.engine.codes import NONE, Action, Matter
from dicewalk.monopoly.engine.deeds import lifting_cost
from dicewalk.monopoly.engine.jit import count, rule
from dicewalk.monopoly.engine.matters import current
from dicewalk.monopoly.engine.payments import wealth
from dicewalk.monopoly.engine.pipeline import WholeProgram
from dicewalk.monopoly.engine.state import Answer, Game, State
from dicewalk.monopoly.engine.tables import Deed, Tables
from dicewalk.monopoly.expert.afterstate import fork
from dicewalk.monopoly.expert.bidding import bid, bid_for_building, buys
from dicewalk.monopoly.expert.building import plan_payment, take_step
from dicewalk.monopoly.expert.evaluation import evaluate
from dicewalk.monopoly.expert.landing import best_move, takes_chance
from dicewalk.monopoly.expert.managing import manage
from dicewalk.monopoly.expert.observing import observe
from dicewalk.monopoly.expert.records import (
    NOW,
    TRIAL,
    BoardStats,
    Expert,
    ReplayBuffer,
    Weights,
    Workspace,
)
from dicewalk.monopoly.expert.replay import happens, record
from dicewalk.monopoly.expert.reputation import forget
from dicewalk.monopoly.expert.responding import respond

_TRY_JAIL, _TRY_AUCTION, _RECORD_JAIL = 0.1, 0.02, 0.5
"""In training, the chance of each kind of random move, and of recording the choice in jail."""
_LAST_DEEDS = 4
"""With more for sale and no set to fear, leaving jail needs no thought."""


@rule
def _forget(workspace: Workspace, seats: int) -> None:
    workspace.planned_turn = NONE
    for seat in range(seats):
        notes = workspace.notes[seat]
        notes.swap, notes.in_sets, notes.named = 0, -1, 0
        forget(workspace.reputations[seat])
        for number in range(len(notes.negotiations)):
            notes.negotiations[number].key = 0


@rule
def _raise_cash(game: Game, expert: Expert, debt: int, choice: Answer) -> None:
    state, work, deeds = game.state, expert.workspace, game.state.players[expert.seat].deeds
    if (
        work.planned_turn == state.turns
        and work.planned_deeds == deeds
        and work.planned_debt == debt
    ):
        take_step(game, expert, choice)
    if choice.action != Action.SELL and choice.action != Action.MORTGAGE:
        observe(game, expert, state.seat).cash[expert.seat] -= debt
        plan_payment(expert)
        work.planned_turn, work.planned_deeds, work.planned_debt = state.turns, deeds, debt
        take_step(game, expert, choice)


@rule
def _leaves_jail(game: Game, expert: Expert, replay: ReplayBuffer) -> Action:
    player, now = game.state.players[expert.seat], observe(game, expert, NONE)
    free = fork(expert, NOW, TRIAL)
    free.spots[expert.seat], free.jail_tries[expert.seat] = player.square, 0
    way = Action.USE_CARD if free.jail_cards[expert.seat] else Action.PAY_FINE
    if way == Action.USE_CARD:
        free.jail_cards[expert.seat] -= 1
    elif player.cash < game.rules.jail_fine or player.jail_tries + 1 == game.rules.jail_rolls:
        return Action.PASS  # After a last try the fine is the same, and doubles may save it.
    else:
        free.cash[expert.seat] -= game.rules.jail_fine
    now.staying = True
    harmless = not now.sets and count(now.unsold) > _LAST_DEEDS
    leaves = harmless or evaluate(expert, free) > evaluate(expert, now)
    leaves ^= happens(expert, replay, _TRY_JAIL)
    if happens(expert, replay, _RECORD_JAIL):
        record(expert, replay, TRIAL if leaves else NOW, False)
    return way if leaves else Action.PASS


@rule
def _lifts(game: Game, expert: Expert, deed: Deed) -> bool:
    """On getting a mortgaged deed. The interest is due either way, so only building comes first."""
    state, player = game.state, game.state.players[expert.seat]
    saving = not state.in_sets & deed.bit and player.sets & ~state.finished != 0
    return player.cash >= lifting_cost(deed) and not saving


@rule
def _answer(game: Game, expert: Expert, replay: ReplayBuffer, offers: bool, choice: Answer) -> None:
    state, tables, question = game.state, game.tables, current(game)
    matter, deed = question.matter, tables.deeds[question.deed if question.deed != NONE else 0]
    answer(choice, Action.PASS, NONE, 0)
    if matter == Matter.MANAGE:
        manage(game, expert, replay, offers, choice)
    elif matter == Matter.OFFER:
        respond(game, expert, replay, choice)
    elif matter == Matter.DEBT:
        _raise_cash(game, expert, question.amount, choice)
    elif matter == Matter.JAIL:
        choice.action = _leaves_jail(game, expert, replay)
    elif matter == Matter.BID:
        bid(game, expert, deed, choice)
    elif matter == Matter.BID_BUILDING:
        bid_for_building(game, expert, deed, choice)
    elif matter == Matter.MORTGAGED_DEED and _lifts(game, expert, deed):
        choice.action = Action.LIFT
    elif matter == Matter.BUY and wealth(state.players[expert.seat]) >= deed.price:
        if buys(game, expert, deed) != happens(expert, replay, _TRY_AUCTION):
            choice.action = Action.ACCEPT
    elif matter == Matter.MOVE:
        answer(choice, Action.MOVE, NONE, best_move(game, expert))
    elif matter == Matter.FINE_OR_CHANCE and takes_chance(game, expert, question.amount):
        choice.action = Action.ACCEPT


@entry_point("monopoly/engine", "monopoly/bot", "monopoly/model", pipeline_class=WholeProgram)
def decide(
    state: State,
    tables: Tables,
    tactics: Tactics,
    request: Request,
    choice: Answer,
    stats: BoardStats,
    weights: Weights,
    workspace: Workspace,
    replay: ReplayBuffer,
) -> int:
    """Set `choice` to the expert's answer. With no question at hand, evaluate the position."""
    game = Game(state, tables, tables.rules, workspace.log)
    seat = current(game).seat + 0 if state.pending else state.seat
    searches = request.searchers >> seat & 1 != 0
    expert = Expert(
        tables, stats, weights, workspace, request.network, seat, tactics.trades, searches
    )
    if request.new_game:
        request.new_game, workspace.salt, workspace.stagger = False, request.salt, request.stagger
        _forget(workspace, tables.rules.seats)
    if replay.learners:
        replay.game = request.game
    if state.pending:
        _answer(game, expert, replay, tactics.trades and not request.no_offers, choice)
    else:
        evaluate(expert, observe(game, expert, NONE))
    return 0
