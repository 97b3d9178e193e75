"""How a built-in player finds trades, and answers offers."""

from dicewalk.monopoly.bot.valuation import reserve, trade_gain
from dicewalk.monopoly.engine.codes import NEVER, Action, Refusal
from dicewalk.monopoly.engine.jit import lowest, rule
from dicewalk.monopoly.engine.state import Game, Group, Mask, Player
from dicewalk.monopoly.engine.trades import why_not_approach


@rule
def _budget(game: Game, player: Player) -> int:
    spare = max(player.cash - reserve(game, player), 0)
    return int(spare * game.tactics[player.seat].trade_cash)


@rule
def accepts(game: Game, player: Player, proposer: Player) -> bool:
    offer, tactics = game.offer, game.tactics[player.seat]
    if not tactics.trades or -offer.amount > _budget(game, player):
        return False
    gain = trade_gain(game, player, proposer, offer.gives | offer.takes)
    return gain + offer.amount + offer.jail_cards * game.rules.jail_fine >= tactics.trade_margin


@rule
def _haggle(game: Game, player: Player, partner: Player, swapped: Mask, best: int) -> int:
    """Choose this swap if it gains more than `best`, and return the better gain.

    The cash splits the benefit evenly, as far as the payer's budget allows.
    """
    tactics = game.tactics[player.seat]
    most = trade_gain(game, player, partner, swapped) - tactics.trade_margin
    least = game.tactics[partner.seat].trade_margin - trade_gain(game, partner, player, swapped)
    if least > most:
        return best
    price = (least + most) // 2
    price = min(price, _budget(game, player)) if price > 0 else max(price, -_budget(game, partner))
    if price < least and tactics.trade_cash:
        player.deal_cash = min(player.deal_cash, int(min(least / tactics.trade_cash, NEVER)))
    if not least <= price <= most or most - price <= best:
        return best
    choice = game.choice
    choice.action, choice.partner, choice.amount = Action.OFFER, partner.seat, price
    choice.gives, choice.takes = swapped & player.deeds, swapped & partner.deeds
    choice.jail_cards = 0
    return most - price


@rule
def _bargain_for(game: Game, player: Player, group: Group, best: int) -> int:
    """Try for the rest of a set: for cash alone, or for streets that complete the seller's set."""
    wanted = group.deeds & ~player.deeds
    partner = game.players[game.deeds[lowest(wanted)].owner]
    if not game.tactics[partner.seat].trades:
        return best
    if why_not_approach(game, player, partner.seat) != Refusal.NONE:
        return best
    best = _haggle(game, player, partner, wanted, best)
    others = game.shared ^ group.bit
    while others:
        other = game.groups[lowest(others)]
        others ^= other.bit
        if other.deeds & player.deeds and other.deeds & partner.deeds:
            best = _haggle(game, player, partner, wanted | other.deeds & player.deeds, best)
    return best


@rule
def finds_trade(game: Game, player: Player, spare: int) -> bool:
    """Choose the best trade that completes a set. Failing that, note the cash that one needs."""
    if spare < player.deal_cash:
        return False
    player.deal_cash = NEVER
    best, groups = -1, game.shared
    while groups:
        group = game.groups[lowest(groups)]
        groups ^= group.bit
        if group.deeds & player.deeds:
            best = _bargain_for(game, player, group, best)
    if best >= 0 or game.refusers:
        player.deal_cash = -NEVER
    return best >= 0
