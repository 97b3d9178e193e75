"""How a built-in player finds trades, and answers offers."""

from dicewalk.monopoly.bot.records import Bot, Tactics
from dicewalk.monopoly.bot.valuation import reserve, trade_gain
from dicewalk.monopoly.engine.codes import NEVER, Action, Refusal
from dicewalk.monopoly.engine.deeds import owner_of
from dicewalk.monopoly.engine.jit import but_lowest, lowest, rule
from dicewalk.monopoly.engine.state import Game, PlayerState
from dicewalk.monopoly.engine.tables import Group, Mask
from dicewalk.monopoly.engine.trades import why_not_approach


@rule
def _budget(game: Game, player: PlayerState, tactics: Tactics) -> int:
    spare = max(player.cash - reserve(game, player, tactics), 0)
    return int(spare * tactics.trade_cash)


@rule
def accepts(game: Game, bot: Bot, proposer: PlayerState) -> bool:
    offer, player, tactics = game.state.offer, bot.player, bot.tactics
    if not tactics.trades or -offer.amount > _budget(game, player, tactics):
        return False
    gain, swapped = (
        offer.amount + offer.jail_cards * game.rules.jail_fine,
        offer.gives | offer.takes,
    )
    while swapped:
        part = swapped & game.tables.groups[game.tables.deeds[lowest(swapped)].group].deeds
        swapped ^= part
        gain += trade_gain(game, player, tactics, proposer, part)
    return gain >= tactics.trade_margin


@rule
def _prices(game: Game, bot: Bot, partner: PlayerState, swapped: Mask) -> tuple[int, int]:
    """What a swap within one set costs the partner, and what it is worth to the player."""
    theirs = bot.seating.tactics[partner.seat]
    loss = -trade_gain(game, partner, theirs, bot.player, swapped)
    return loss, trade_gain(game, bot.player, bot.tactics, partner, swapped)


@rule
def _haggle(
    game: Game, bot: Bot, partner: PlayerState, swapped: Mask, loss: int, gain: int, best: int
) -> int:
    """Choose this swap if it gains more than `best`, and return the better gain.

    The cash splits the benefit evenly, as far as the payer's budget allows.
    """
    player, tactics, theirs = bot.player, bot.tactics, bot.seating.tactics[partner.seat]
    least, most = loss + theirs.trade_margin, gain - tactics.trade_margin
    if least > most:
        return best
    price = min((least + most) // 2, _budget(game, player, tactics))
    price = max(price, -_budget(game, partner, theirs))
    if price < least and tactics.trade_cash:
        needed = int(min(least / tactics.trade_cash, NEVER))
        bot.memory.deal_cash = min(bot.memory.deal_cash, needed)
    if (price < least) | (price > most) | (most - price <= best):
        return best
    choice = bot.choice
    choice.action, choice.partner, choice.amount = Action.OFFER, partner.seat, price
    choice.gives, choice.takes = swapped & player.deeds, swapped & partner.deeds
    choice.jail_cards = 0
    return most - price


@rule
def _bargain_for(game: Game, bot: Bot, group: Group, best: int) -> int:
    """Try for the rest of a set: for cash alone, or for streets that complete the seller's set."""
    player = bot.player
    wanted = group.deeds & ~player.deeds
    partner = game.state.players[owner_of(game, game.tables.deeds[lowest(wanted)])]
    if not bot.seating.tactics[partner.seat].trades:
        return best
    if why_not_approach(game, player, partner.seat) != Refusal.NONE:
        return best
    loss, gain = _prices(game, bot, partner, wanted)
    best = _haggle(game, bot, partner, wanted, loss, gain, best)
    others = game.state.shared & player.groups & partner.groups ^ group.bit
    while others:
        other = game.tables.groups[lowest(others)]
        others = but_lowest(others)
        given = other.deeds & player.deeds
        more_loss, more_gain = _prices(game, bot, partner, given)
        best = _haggle(game, bot, partner, wanted | given, loss + more_loss, gain + more_gain, best)
    return best


@rule
def may_find_trade(game: Game, bot: Bot, spare: int) -> bool:
    """Whether anything has changed since the player last looked."""
    changed = game.state.new_splits >> bot.player.seat & 1 != 0
    return changed | (spare >= bot.memory.deal_cash)


@rule
def finds_trade(game: Game, bot: Bot) -> bool:
    """Choose the best trade that completes a set. Failing that, note the cash that one needs."""
    player, memory = bot.player, bot.memory
    game.state.new_splits &= ~(1 << player.seat)
    memory.deal_cash = NEVER
    best, groups = -1, game.state.shared & player.groups
    while groups:
        group = game.tables.groups[lowest(groups)]
        groups = but_lowest(groups)
        best = _bargain_for(game, bot, group, best)
    if best >= 0 or game.state.refusers:
        memory.deal_cash = -NEVER
    return best >= 0
