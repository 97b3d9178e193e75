"""When the expert thinks of trading and of building, in the breaks between turns."""

from dicewalk.monopoly.engine.codes import NONE, Action, Phase
from dicewalk.monopoly.engine.jit import but_lowest, lowest, rule
from dicewalk.monopoly.engine.payments import wealth
from dicewalk.monopoly.engine.state import Answer, Game
from dicewalk.monopoly.engine.tables import Mask
from dicewalk.monopoly.expert.building import AMPLE, SCARCE, in_range, plan_building, take_step
from dicewalk.monopoly.expert.dealing import NO_DEAL, put
from dicewalk.monopoly.expert.observing import observe, spot_of
from dicewalk.monopoly.expert.probing import probe
from dicewalk.monopoly.expert.proposing import find_deal
from dicewalk.monopoly.expert.records import NOW, PLAN, Expert, ReplayBuffer
from dicewalk.monopoly.expert.replay import happens, random_deal, record
from dicewalk.monopoly.expert.reputation import note_answer, note_counter_taken

_TRY_DEAL, _TRY_BUILDING, _RECORD = 0.018, 0.03, 0.12
"""In training, the chance of each kind of random move, and of recording an ordinary position."""


@rule
def _offers(game: Game, expert: Expert, replay: ReplayBuffer, news: bool, choice: Answer) -> bool:
    state, notes = game.state, expert.workspace.notes[expert.seat]
    if not state.offers and happens(expert, replay, _TRY_DEAL):
        observe(game, expert, expert.seat)
        deal = random_deal(game, expert, replay)
        if deal.swap:
            record(expert, replay, NOW, True)
            replay.forcing = True
    else:
        deal = NO_DEAL
        if news | (notes.unsold != state.unsold) | (notes.due <= state.rounds) | expert.searches:
            verdict = find_deal(game, expert, notes)
            deal, notes.fair, notes.unsold = verdict.deal, verdict.theirs > 0, state.unsold
        notes.probing = not deal.swap
        if notes.probing:
            deal, notes.fair = probe(game, expert, notes), False
        notes.partner, notes.swap = deal.partner, deal.swap
    if deal.swap:
        partner = state.players[deal.partner]
        note_counter_taken(expert.workspace.reputations[deal.partner], partner.deeds)
        put(expert, deal, choice)
    return deal.swap != 0


@rule
def _sets_in_range(game: Game, expert: Expert) -> Mask:
    """Those that the next roller may well land on, and that could be improved."""
    state, player, found = game.state, game.state.players[expert.seat], 0
    roller, sets = state.players[state.players[state.seat].follower], player.sets & ~state.finished
    while sets and roller.seat != expert.seat:
        number, sets = lowest(sets), but_lowest(sets)
        near = in_range(expert.stats.groups[number], spot_of(expert, roller))
        affordable = state.groups[number].next_cost <= wealth(player)
        found |= game.tables.groups[number].deeds * (near & affordable)
    return found


@rule
def _plans(game: Game, expert: Expert, replay: ReplayBuffer, news: bool, own_turn: bool) -> bool:
    """Where it may build between any two turns, a set out of range can wait.

    A first set cannot, nor can any while cash is ample.
    """
    state, deeds, thorough = game.state, game.state.players[expert.seat].deeds, news | own_turn
    business = deeds & (state.in_sets | state.mortgaged) * thorough
    can_wait = game.rules.business_between_turns & (state.houses > SCARCE)
    can_wait &= state.players[expert.seat].cash * expert.stats.scale < AMPLE
    if not news and (not own_turn or (can_wait and deeds & state.built_on)):
        business = business & ~state.in_sets | _sets_in_range(game, expert)
    often = _RECORD * 40 / max(state.rounds, 40)
    trying = business != 0 and happens(expert, replay, _TRY_BUILDING)
    before = trying or (thorough and happens(expert, replay, 1.0 if replay.due else often))
    after = trying or ((thorough or business != 0) and happens(expert, replay, often))
    clearing = own_turn & game.rules.speed_die & (deeds & state.built_on != 0)
    if not (business or clearing or before or after):
        return False
    observe(game, expert, expert.seat)
    if before:
        record(expert, replay, NOW, trying)
    plan_building(expert, replay, business, 0.1 * trying)
    if after:
        record(expert, replay, PLAN, False)
    return True


@rule
def manage(game: Game, expert: Expert, replay: ReplayBuffer, offers: bool, choice: Answer) -> None:
    """It thinks of everything after its own turn, and when its deeds or anyone's sets change."""
    state, work, notes = game.state, expert.workspace, expert.workspace.notes[expert.seat]
    deeds, own_turn = state.players[expert.seat].deeds, state.seat == expert.seat
    if work.planned_turn != state.turns or work.planned_deeds != deeds or work.planned_debt:
        news = (notes.deeds != deeds) | (notes.in_sets != state.in_sets) | (state.offers > 0)
        news |= state.phase == Phase.START  # A position is being put to it.
        # Before the first roll nothing is held back, so that advice sees every deal.
        work.early = work.stagger - state.turns if state.turns else 0
        if notes.swap:
            note_answer(game, expert, notes)
        notes.deeds, notes.in_sets = deeds, state.in_sets
        if (
            (news | own_turn | (work.early >= 0))
            and offers
            and _offers(game, expert, replay, news, choice)
        ):
            return
        if not _plans(game, expert, replay, news, own_turn):
            return
        work.planned_turn, work.planned_deeds, work.planned_debt = state.turns, deeds, 0
    take_step(game, expert, choice)
    if choice.action == Action.PASS:
        work.planned_turn = NONE
