"""The expert's answer to each question, and its one compiled entry point."""

from dicewalk.core.jit import entry_point
from dicewalk.monopoly.bot.managing import answer
from dicewalk.monopoly.bot.records import Memory, Tactics
from dicewalk.monopoly.engine.buildings import hotel_is_next, takes_next
from dicewalk.monopoly.engine.codes import NONE, Action, Matter, Refusal
from dicewalk.monopoly.engine.deeds import lifting_cost, status
from dicewalk.monopoly.engine.jit import lowest, rule
from dicewalk.monopoly.engine.ledger import current, wealth
from dicewalk.monopoly.engine.pipeline import WholeProgram
from dicewalk.monopoly.engine.state import Answer, Game, State
from dicewalk.monopoly.engine.tables import Deed, Tables
from dicewalk.monopoly.engine.trades import why_not_approach
from dicewalk.monopoly.expert.bidding import buys, keenest_rival, limit
from dicewalk.monopoly.expert.building import plan_building, plan_payment, take_step
from dicewalk.monopoly.expert.dealing import (
    LEAST_SURPLUS,
    Deal,
    is_acceptable,
    put,
    split_evenly,
    weigh,
)
from dicewalk.monopoly.expert.diary import enter, happens, is_learning
from dicewalk.monopoly.expert.features import describe
from dicewalk.monopoly.expert.judging import judge
from dicewalk.monopoly.expert.proposing import find_deal, random_deal
from dicewalk.monopoly.expert.records import (
    NOW,
    PLAN,
    TRIAL,
    Atlas,
    Diary,
    Expert,
    Mind,
    Notes,
    Weights,
)
from dicewalk.monopoly.expert.sketch import fork, observe, toggle_mortgage

# In training, the chance of each kind of random move, and of noting an ordinary position.
_TRY_DEAL, _TRY_BUILDING, _TRY_JAIL, _TRY_AUCTION, _NOTE = 0.012, 0.04, 0.15, 0.02, 0.15
_HOPE_AFTER_COUNTER = 0.3


@rule
def _forget(mind: Mind, notes: Notes) -> None:
    mind.planned_turn, notes.swap = NONE, 0
    for seat in range(len(notes.hopes)):
        notes.hopes[seat] = 1
    for talk in range(len(notes.talks)):
        notes.talks[talk].key = 0


@rule
def _offers(game: Game, expert: Expert, diary: Diary, choice: Answer) -> bool:
    notes, deeds = expert.mind.notes[expert.seat], game.state.players[expert.seat].deeds
    if notes.swap and deeds ^ notes.deeds == notes.swap:
        notes.hopes[notes.partner] = 1
    notes.swap = 0
    if not game.state.offers and happens(expert, diary, _TRY_DEAL):
        now = observe(game, expert, expert.seat)
        judge(expert, now)
        deal = random_deal(game, expert, diary)
        if deal.swap:
            enter(expert, diary, now, True)
            diary.forcing = True
    else:
        deal = find_deal(game, expert, notes)
    if deal.swap:
        put(expert, deal, choice)
    return deal.swap != 0


@rule
def _manage(game: Game, expert: Expert, diary: Diary, trades: bool, choice: Answer) -> None:
    state, mind = game.state, expert.mind
    deeds = state.players[expert.seat].deeds
    if mind.planned_turn != state.turns or mind.planned_deeds != deeds:
        if trades and _offers(game, expert, diary, choice):
            return
        has_business = deeds & (state.in_sets | state.mortgaged) != 0
        if not has_business and not is_learning(expert, diary):
            return
        now = observe(game, expert, expert.seat)
        trying = has_business and happens(expert, diary, _TRY_BUILDING)
        often = _NOTE * 40 / max(state.rounds, 40)
        if trying or diary.due or happens(expert, diary, often):
            enter(expert, diary, now, trying)
        plan_building(expert, diary, 0.1 * trying)
        if trying or happens(expert, diary, often):
            enter(expert, diary, mind.sketches[PLAN], False)
        mind.planned_turn, mind.planned_deeds = state.turns, deeds
    take_step(game, expert, mind.sketches[PLAN], choice)
    if choice.action == Action.PASS:
        mind.planned_turn = NONE


@rule
def _respond(game: Game, expert: Expert, diary: Diary, trades: bool, choice: Answer) -> None:
    """Accept, refuse, or in another's turn name the price at which both would gain alike."""
    state, partner = game.state, current(game).other + 0
    offer, player = state.offer, state.players[expert.seat]
    answer(choice, Action.ACCEPT if diary.forcing else Action.PASS, NONE, 0)
    if diary.forcing or not trades:
        diary.forcing = False
        return
    judge(expert, observe(game, expert, state.manager))
    deal = Deal(partner, offer.gives | offer.takes, -offer.amount, -offer.jail_cards)
    verdict = weigh(expert, deal)
    if state.manager == expert.seat:  # One who haggles back will not be fooled.
        expert.mind.notes[expert.seat].hopes[partner] *= _HOPE_AFTER_COUNTER
        expert.mind.notes[expert.seat].swap = 0
    if is_acceptable(expert, verdict):
        choice.action = Action.ACCEPT
        if is_learning(expert, diary):
            diary.due = True
    elif state.manager != expert.seat and why_not_approach(game, player, partner) == Refusal.NONE:
        if verdict.mine + verdict.theirs > LEAST_SURPLUS:
            verdict = split_evenly(expert, deal, verdict)
        if is_acceptable(expert, verdict):
            put(expert, verdict.deal, choice)


@rule
def _leaves_jail(game: Game, expert: Expert, diary: Diary) -> Action:
    player, now = game.state.players[expert.seat], observe(game, expert, NONE)
    free = fork(expert, NOW, TRIAL)
    mine = free.seats[expert.seat]
    mine.spot, mine.jail_tries = player.square, 0
    way = Action.USE_CARD if mine.jail_cards else Action.PAY_FINE
    if way == Action.USE_CARD:
        mine.jail_cards -= 1
    elif player.cash < game.rules.jail_fine or player.jail_tries + 1 == game.rules.jail_rolls:
        return Action.PASS  # After a last try the fine is the same, and doubles may save it.
    else:
        mine.cash -= game.rules.jail_fine
    now.staying = True
    leaves = judge(expert, free) > judge(expert, now)
    leaves ^= happens(expert, diary, _TRY_JAIL)
    if happens(expert, diary, 4 * _NOTE):
        enter(expert, diary, free if leaves else now, False)
    return way if leaves else Action.PASS


@rule
def _bid(game: Game, expert: Expert, deed: Deed, choice: Answer) -> None:
    now = observe(game, expert, game.state.seat)
    describe(expert, now)
    rival, most = keenest_rival(expert, now, deed), wealth(game.state.players[expert.seat])
    # Up to its mortgage value a deed costs nothing.
    amount = max(limit(expert, deed, deed, rival, deed.price, most), min(deed.mortgage, most))
    answer(choice, Action.BID if amount > 0 else Action.PASS, deed.number, amount)


@rule
def _street_for(game: Game, expert: Expert, seat: int, hotel: bool) -> int:
    """The next street of the seat's best set that is ready for such a building."""
    sets = expert.mind.sketches[NOW].seats[seat].sets
    while sets:
        group = game.tables.groups[expert.atlas.ranked[lowest(sets)]]
        sets ^= expert.atlas.groups[group.number].rank
        if takes_next(game, group, hotel):
            return status(game, group).next_deed + 0
    return NONE


@rule
def _bid_for_building(game: Game, expert: Expert, wanted: Deed, choice: Answer) -> None:
    state, deeds, hotel = game.state, game.tables.deeds, hotel_is_next(game, wanted)
    describe(expert, observe(game, expert, state.manager))
    street, rival = _street_for(game, expert, expert.seat, hotel), state.manager
    theirs = wanted.number
    if rival == expert.seat:
        street = wanted.number
        for seat in range(game.rules.seats):
            if (
                seat != expert.seat
                and not state.players[seat].bankrupt
                and _street_for(game, expert, seat, hotel) != NONE
            ):
                rival, theirs = seat, _street_for(game, expert, seat, hotel)
    answer(choice, Action.PASS, NONE, 0)
    if street != NONE and rival != expert.seat:
        cost, cash = deeds[street].house_cost, state.players[expert.seat].cash
        amount = limit(expert, deeds[street], deeds[theirs], rival, 2 * cost, cash)
        if amount >= cost:
            answer(choice, Action.BID, street, amount)


@rule
def _lifts(game: Game, expert: Expert, deed: Deed) -> bool:
    if game.state.players[expert.seat].cash < lifting_cost(deed):
        return False
    now = observe(game, expert, game.state.seat)
    lifted = fork(expert, NOW, TRIAL)
    toggle_mortgage(lifted, deed, expert.seat)
    now.seats[expert.seat].cash -= deed.interest
    return judge(expert, lifted) > judge(expert, now)


@rule
def _answer(
    game: Game, expert: Expert, diary: Diary, trades: bool, offers: bool, choice: Answer
) -> None:
    state, tables, question = game.state, game.tables, current(game)
    matter, deed = question.matter, tables.deeds[question.deed if question.deed != NONE else 0]
    answer(choice, Action.PASS, NONE, 0)
    if matter == Matter.MANAGE:
        _manage(game, expert, diary, trades and offers, choice)
    elif matter == Matter.OFFER:
        _respond(game, expert, diary, trades, choice)
    elif matter == Matter.DEBT:
        observe(game, expert, state.seat).seats[expert.seat].cash -= question.amount
        take_step(game, expert, plan_payment(expert), choice)
    elif matter == Matter.JAIL:
        choice.action = _leaves_jail(game, expert, diary)
    elif matter == Matter.BID:
        _bid(game, expert, deed, choice)
    elif matter == Matter.BID_BUILDING:
        _bid_for_building(game, expert, deed, choice)
    elif matter == Matter.MORTGAGED_DEED and _lifts(game, expert, deed):
        choice.action = Action.LIFT
    elif matter == Matter.BUY and wealth(state.players[expert.seat]) >= deed.price:
        observe(game, expert, state.seat)
        if buys(expert, deed) != happens(expert, diary, _TRY_AUCTION):
            choice.action = Action.ACCEPT


@entry_point("monopoly/engine", "monopoly/bot", "monopoly/model", pipeline_class=WholeProgram)
def decide(
    state: State,
    tables: Tables,
    tactics: Tactics,
    memory: Memory,
    choice: Answer,
    atlas: Atlas,
    weights: Weights,
    mind: Mind,
    diary: Diary,
) -> int:
    """Set `choice` to the expert's answer. With no question at hand, judge the position."""
    game = Game(state, tables, tables.rules, mind.log)
    seat = current(game).seat + 0 if state.pending else state.seat
    expert = Expert(tables, atlas, weights, mind, seat, memory.network)
    if memory.fresh:
        memory.fresh = False
        _forget(mind, mind.notes[seat])
    if diary.learners:
        diary.game = memory.game
    if state.pending:
        _answer(game, expert, diary, tactics.trades, not memory.no_offers, choice)
    else:
        judge(expert, observe(game, expert, NONE))
    return 0
