"""Converts between a position and the engine's record of a game."""

from dicewalk.monopoly.engine.codes import NONE
from dicewalk.monopoly.engine.deeds import set_level, set_owner, toggle_mortgage
from dicewalk.monopoly.engine.state import Game
from dicewalk.monopoly.model.position import Holdings, Position

_DECKS = ("chance", "community_chest")


def write_position(game: Game, position: Position) -> None:
    """Set out a checked position in a game whose bank still holds everything."""
    game.rules.dealt_deeds = 0
    game.seat = game.first_seat = position.turn - 1
    game.solvent = sum(not holdings.bankrupt for holdings in position.player)
    game.anyone_out = game.solvent < len(position.player)
    game.jackpot = max(position.jackpot, game.jackpot)
    for seat, holdings in enumerate(position.player):
        player = game.players[seat]
        player.cash, player.square = holdings.cash, int(holdings.square)
        player.jailed, player.jail_tries = holdings.in_jail, holdings.jail_tries
        player.bankrupt = holdings.bankrupt
        deeds = {square: game.deeds[game.squares[int(square)].deed] for square in holdings.owns}
        for deed in deeds.values():
            set_owner(game, deed, seat)
        for square in holdings.mortgaged:
            toggle_mortgage(game, deeds[square])
        for square, level in holdings.houses.items():
            set_level(game, deeds[square], level)
        for deck in map(_DECKS.index, holdings.jail_cards):
            player.jail_cards[deck] += 1
            if game.rules.cycled_cards:
                _take_out_jail_card(game, deck)


def _take_out_jail_card(game: Game, number: int) -> None:
    deck = game.decks[number]
    effects = [game.cards[card].effect for card in deck.order[: deck.left]]
    deck.left -= 1
    deck.order[effects.index(game.cards[deck.jail_card].effect)] = deck.order[deck.left]


def read_position(game: Game) -> Position:
    """The position between two turns. It does not hold the order of the cards."""
    players = tuple(_holdings(game, seat) for seat in range(game.rules.seats))
    turn = game.seat if game.winner == NONE else game.winner
    return Position(player=players, turn=int(turn) + 1, jackpot=int(game.jackpot))


def _holdings(game: Game, seat: int) -> Holdings:
    player = game.players[seat]
    bits = int(player.deeds)
    owned = (game.deeds[number] for number in range(game.rules.deeds) if bits >> number & 1)
    deeds = dict(sorted((int(deed.square), deed) for deed in owned))
    cards = zip(_DECKS, player.jail_cards, strict=True)
    return Holdings.parse(
        {
            "cash": int(player.cash),
            "square": int(player.square),
            "owns": list(deeds),
            "houses": {square: int(deed.level) for square, deed in deeds.items() if deed.level},
            "mortgaged": [square for square, deed in deeds.items() if game.mortgaged & deed.bit],
            "in_jail": bool(player.jailed),
            "jail_tries": int(player.jail_tries * player.jailed),
            "jail_cards": [deck for deck, held in cards for _ in range(held)],
            "bankrupt": bool(player.bankrupt),
        }
    )
