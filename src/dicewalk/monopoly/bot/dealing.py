"""How a built-in player finds trades, and answers offers."""

from dicewalk.monopoly.bot.records import Bot, Tactics
from dicewalk.monopoly.bot.valuation import reserve, trade_gain
from dicewalk.monopoly.engine.codes import NEVER, Action, Refusal
from dicewalk.monopoly.engine.deeds import owner_of
from dicewalk.monopoly.engine.jit import lowest, rule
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
    gain = trade_gain(game, player, tactics, proposer, offer.gives | offer.takes)
    return gain + offer.amount + offer.jail_cards * game.rules.jail_fine >= tactics.trade_margin


@rule
def _haggle(game: Game, bot: Bot, partner: PlayerState, swapped: Mask, best: int) -> int:
    """Choose this swap if it gains more than `best`, and return the better gain.

    The cash splits the benefit evenly, as far as the payer's budget allows.
    """
    player, tactics, theirs = bot.player, bot.tactics, bot.seating.tactics[partner.seat]
    most = trade_gain(game, player, tactics, partner, swapped) - tactics.trade_margin
    least = theirs.trade_margin - trade_gain(game, partner, theirs, player, swapped)
    if least > most:
        return best
    price = (least + most) // 2
    price = (
        min(price, _budget(game, player, tactics))
        if price > 0
        else max(price, -_budget(game, partner, theirs))
    )
    if price < least and tactics.trade_cash:
        bot.memory.deal_cash = min(
            bot.memory.deal_cash, int(min(least / tactics.trade_cash, NEVER))
        )
    if not least <= price <= most or most - price <= best:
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
    best = _haggle(game, bot, partner, wanted, best)
    others = game.state.shared ^ group.bit
    while others:
        other = game.tables.groups[lowest(others)]
        others ^= other.bit
        if other.deeds & player.deeds and other.deeds & partner.deeds:
            best = _haggle(game, bot, partner, wanted | other.deeds & player.deeds, best)
    return best


@rule
def finds_trade(game: Game, bot: Bot, spare: int) -> bool:
    """Choose the best trade that completes a set. Failing that, note the cash that one needs."""
    player, memory = bot.player, bot.memory
    if memory.new_splits != player.new_splits:
        memory.new_splits = player.new_splits
    elif spare < memory.deal_cash:
        return False
    memory.deal_cash = NEVER
    best, groups = -1, game.state.shared
    while groups:
        group = game.tables.groups[lowest(groups)]
        groups ^= group.bit
        if group.deeds & player.deeds:
            best = _bargain_for(game, bot, group, best)
    if best >= 0 or game.state.refusers:
        memory.deal_cash = -NEVER
    return best >= 0
