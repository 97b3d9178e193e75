"""Copies what lies open on the table, which is all that the model is told."""

from dicewalk.monopoly.engine.codes import Phase
from dicewalk.monopoly.engine.jail import jail_cards
from dicewalk.monopoly.engine.jit import but_lowest, lowest, routine, rule, stir
from dicewalk.monopoly.engine.state import Game, PlayerState
from dicewalk.monopoly.engine.tables import Mask
from dicewalk.monopoly.engine.turn_order import seat_after
from dicewalk.monopoly.expert.afterstate import buildings_on, group_of, ranked, survey, tally
from dicewalk.monopoly.expert.records import NOW, Afterstate, Expert


@rule
def spot_of(expert: Expert, player: PlayerState) -> int:
    return expert.stats.jail_spots[player.jail_tries] if player.jailed else player.square + 0


@rule
def _willingness(game: Game, expert: Expert, seat: int) -> float:
    partners = (1 << game.rules.seats) - 1 & ~(
        game.state.out | 1 << seat | game.tables.embargoes[seat]
    )
    if not (game.rules.trading and partners):
        return 0.0
    if game.state.solvent == 2:
        return 1.0  # Two seldom trade anyway, and the model would take a refuser for a weak player.
    if seat == expert.seat and not expert.trades:
        return 0.0
    return 1 / (1 + expert.workspace.reputations[seat].refusals)


@rule
def _copy_deeds(game: Game, expert: Expert, position: Afterstate, moved: Mask) -> None:
    state = game.state
    changed = moved | position.mortgaged ^ state.mortgaged | position.in_sets ^ state.in_sets
    changed |= expert.stats.networks if moved & expert.stats.networks else 0
    tally(expert, position, changed, -1)
    position.unsold, position.in_sets = state.unsold, state.in_sets
    position.mortgaged, position.owned = state.mortgaged, 0
    for seat in range(game.rules.seats):
        position.deeds[seat] = state.players[seat].deeds
        position.owned |= state.players[seat].deeds
    while moved:
        group = group_of(expert, moved)
        while moved & group.deeds:
            position.owners[lowest(moved)], moved = state.owners[lowest(moved)], but_lowest(moved)
        position.groups[group.number].buildings = 0  # In case it is no longer a whole set.
        survey(expert, position, group)
    tally(expert, position, changed, 1)


@routine
def observe(game: Game, expert: Expert, manager: int) -> Afterstate:
    """Fill NOW with the game as it stands, once the manager has done its dealing."""
    state, position = game.state, expert.workspace.positions[NOW]
    moved = 0
    position.mood = 1
    for seat in range(game.rules.seats):
        player = state.players[seat]
        moved |= position.deeds[seat] ^ player.deeds
        position.cash[seat], position.jail_cards[seat] = player.cash, jail_cards(player)
        position.spots[seat] = spot_of(expert, player)
        position.jail_tries[seat] = player.jail_tries + 1 if player.jailed else 0
        position.willing[seat] = _willingness(game, expert, seat)
        position.mood = stir(position.mood, int(position.willing[seat] * 2**52))
    if moved | position.mortgaged ^ state.mortgaged | position.unsold ^ state.unsold:
        _copy_deeds(game, expert, position, moved)
    sets = position.sets
    while sets:
        group, sets = ranked(expert, sets), but_lowest(sets)
        position.groups[group.number].buildings = buildings_on(game, expert, group)
    position.playing = (1 << game.rules.seats) - 1 & ~state.out
    position.houses, position.hotels, position.jackpot = state.houses, state.hotels, state.jackpot
    position.rounds, position.manager, position.staying = state.rounds, manager, False
    position.roller = state.seat if state.phase <= Phase.ROLL else seat_after(game, state.seat)
    return position
