"""What the table learns of each seat from the offers that it takes and refuses."""

from dicewalk.monopoly.engine.jit import count, rule
from dicewalk.monopoly.engine.state import Game
from dicewalk.monopoly.engine.tables import Mask
from dicewalk.monopoly.expert.records import Expert, Notes, Reputation

_FAIR_OFFER, _POOR_OFFER = 0.2, 0.15
"""What it counts to refuse an offer that the model likes for that seat, and any other."""
_PLIANCY_AFTER_REFUSAL, _PLIANCY_AFTER_COUNTER = 0.95, 0.2
_OPENNESS_AFTER_REFUSAL = 0.9
_FORGIVEN = 0.3
"""The share of a seat's refusals that still count once it has traded."""


@rule
def forget(reputation: Reputation) -> None:
    reputation.refusals, reputation.refused, reputation.pliancy, reputation.deals = 0, 0, 1, 0
    reputation.haggles = reputation.bids_alike = reputation.keeps_count = False
    reputation.like_minded, reputation.openness, reputation.countered = 0, 1, 0


@rule
def judges_alike(expert: Expert, seat: int) -> bool:
    return expert.workspace.reputations[seat].like_minded >> expert.network & 1 != 0


@rule
def pliancy_of(expert: Expert, seat: int) -> float:
    """One who judges alike takes no offer that the model thinks poor."""
    return 0.0 if judges_alike(expert, seat) else expert.workspace.reputations[seat].pliancy


@rule
def note_trade(reputation: Reputation) -> None:
    reputation.refusals *= _FORGIVEN
    reputation.openness = 1


@rule
def note_counter_offer(reputation: Reputation) -> None:
    """One who haggles back means to trade, and will not be fooled."""
    reputation.refusals /= 2
    reputation.pliancy *= _PLIANCY_AFTER_COUNTER
    reputation.openness *= _OPENNESS_AFTER_REFUSAL
    reputation.haggles = True


@rule
def note_counter_taken(reputation: Reputation, deeds: Mask) -> None:
    """Before the seat's deeds change again. It counts double, as fishing for one is so cheap."""
    if reputation.countered and deeds & reputation.countered == reputation.stood_to_get:
        reputation.deals += 2
    reputation.countered = 0


@rule
def note_answer(game: Game, expert: Expert, notes: Notes) -> None:
    """To the expert's last offer, if that was made and has not been countered."""
    reputation = expert.workspace.reputations[notes.partner]
    refused = game.state.refusers >> notes.partner & 1
    if game.state.players[expert.seat].deeds ^ notes.deeds == notes.swap:
        note_trade(reputation)
        if not (notes.fair or notes.probing):
            reputation.pliancy = 1
    elif refused and notes.probing:
        reputation.openness *= _OPENNESS_AFTER_REFUSAL
    elif refused:
        # Every expert tries much the same poor offers, and refusing each of them says no more.
        reputation.refused |= 1 << expert.seat
        poor = _POOR_OFFER / count(reputation.refused)
        reputation.refusals += _FAIR_OFFER if notes.fair else poor
        reputation.pliancy *= _PLIANCY_AFTER_REFUSAL
    notes.swap = 0
