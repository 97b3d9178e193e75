"""The commonest choices, made on the spot without the referee.

Each function returns True if it has made its choices, and False if `bot.choice` is left for the
referee. In a traced game no player is `free` to act so, and the referee checks these very choices.
"""

from dicewalk.monopoly.bot.attention import rest
from dicewalk.monopoly.bot.managing import manage, raise_cash
from dicewalk.monopoly.bot.records import Bot
from dicewalk.monopoly.bot.valuation import reserve
from dicewalk.monopoly.engine.agenda import must_raise_cash
from dicewalk.monopoly.engine.buildings import build, sell_building
from dicewalk.monopoly.engine.codes import Action, Event
from dicewalk.monopoly.engine.deeds import mortgage, sell_deed
from dicewalk.monopoly.engine.jail import pay_fine
from dicewalk.monopoly.engine.jit import rarely, rule
from dicewalk.monopoly.engine.state import Game, Item
from dicewalk.monopoly.engine.tables import Deed


@rule
def does_business(game: Game, bot: Bot, free: bool) -> bool:
    state, choice, pending = game.state, bot.choice, game.state.pending
    kept = reserve(game, bot.player, bot.tactics)  # One's own buildings do not change it.
    while state.pending == pending:  # Until a building goes to auction, or the player is done.
        manage(game, bot, bot.player.cash - kept)
        if rarely(not free):
            return False
        if choice.action == Action.BUILD:
            build(game, bot.player, game.tables.deeds[choice.deed])
        elif choice.action == Action.PASS:
            rest(game, bot.player, bot.memory, choice.amount)
            state.pending -= 1
        else:
            return False
    return True


@rule
def raises_cash(game: Game, bot: Bot, debt: Item, free: bool) -> bool:
    while True:
        raise_cash(game, bot)
        if rarely(not free):
            return False
        deed = game.tables.deeds[bot.choice.deed]
        if bot.choice.action == Action.SELL:
            sell_building(game, bot.player, deed)
        else:
            mortgage(game, bot.player, deed)
        if not must_raise_cash(game, debt):
            return True


@rule
def buys_at_once(game: Game, bot: Bot, deed: Deed) -> bool:
    if bot.choice.action == Action.PASS:
        return False
    game.state.pending -= 1
    sell_deed(game, Event.BUY, bot.player, deed, deed.price)
    return True


@rule
def answers_jailer(game: Game, bot: Bot) -> bool:
    if bot.choice.action == Action.USE_CARD:
        return False
    game.state.pending -= 1
    if bot.choice.action == Action.PAY_FINE:
        pay_fine(game, bot.player)
    return True
