"""What a built-in player thinks deeds are worth, and how much cash it can spare."""

from dicewalk.monopoly.bot.records import Bot, Tactics
from dicewalk.monopoly.engine.deeds import lifting_cost
from dicewalk.monopoly.engine.jit import but_lowest, count, lowest, place_in, rule
from dicewalk.monopoly.engine.state import Game, PlayerState
from dicewalk.monopoly.engine.tables import Deed, Group, Mask


@rule
def threat(game: Game, player: PlayerState) -> int:
    """The highest rent that any opponent charges."""
    state = game.state
    top, second = state.top_rent, state.second_rent
    return second if state.top_rents[player.seat] == top else top


@rule
def reserve(game: Game, player: PlayerState, tactics: Tactics) -> int:
    return max(tactics.reserve, int(tactics.reserve_rent * threat(game, player)))


@rule
def loose_deeds(game: Game, player: PlayerState) -> Mask:
    """The deeds that could be mortgaged without stopping any building."""
    return player.deeds & ~game.state.mortgaged & ~game.state.in_sets


@rule
def credit(game: Game, player: PlayerState) -> int:
    """What mortgaging the loose deeds would raise."""
    total, deeds = 0, loose_deeds(game, player)
    while deeds:
        deed = game.tables.deeds[lowest(deeds)]
        deeds = but_lowest(deeds)
        total += deed.mortgage
    return total


@rule
def _fourth(number: int) -> int:
    return (number * number) * (number * number)


@rule
def _progress(group: Group, before: Mask, after: Mask) -> float:
    """The share of a whole set's value that a change of holdings gains.

    The fourth power leaves four fifths of it to the last street of three.
    """
    old, new = count(before & group.deeds), count(after & group.deeds)
    return (_fourth(new) - _fourth(old)) / _fourth(group.end - group.first)


@rule
def deed_value(game: Game, bot: Bot, deed: Deed) -> int:
    """What a deed from the bank is worth, for its own sake and to keep it from an opponent."""
    player = bot.player
    tactics, group = bot.tactics, game.tables.groups[deed.group]
    rival = 0
    for seat in range(game.rules.seats):
        held = game.state.players[seat].deeds & group.deeds
        if (seat != player.seat) & (count(held) > count(rival)):
            rival = held
    progress = _progress(group, player.deeds, player.deeds | deed.bit)
    progress += tactics.blocking * _progress(group, rival, rival | deed.bit)
    return tactics.deed_values[deed.number] + int(progress * tactics.set_values[group.number])


@rule
def trade_gain(
    game: Game, player: PlayerState, tactics: Tactics, partner: PlayerState, swapped: Mask
) -> int:
    """What the player gains, before any cash, if these deeds of one group change hands."""
    group = game.tables.groups[game.tables.deeds[lowest(swapped)].group]
    progress = _progress(group, player.deeds, player.deeds ^ swapped)
    progress -= tactics.blocking * _progress(group, partner.deeds, partner.deeds ^ swapped)
    gain = int(progress * tactics.set_values[place_in(game.tables.groups, group)])
    while swapped:
        deed = game.tables.deeds[lowest(swapped)]
        swapped = but_lowest(swapped)
        value = tactics.deed_values[place_in(game.tables.deeds, deed)]
        value -= lifting_cost(deed) * (game.state.mortgaged & deed.bit != 0)
        gain += -value if player.deeds & deed.bit else value
    return gain
