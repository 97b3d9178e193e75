"""What the estimators assume about a game, and why a set-up may fall short of it."""

from collections.abc import Iterator

from dicewalk.monopoly.match.setup import Setup


def against_two_stages(setup: Setup, players: int) -> Iterator[str]:
    """Why the end of the game is not just one of two wealths reaching zero."""
    if players > 2:
        yield f"with {players} players, one bankruptcy changes the board and does not end the game"
    if setup.rules.round_limit:
        yield "the round limit ends every game (set round_limit=0)"


def against_a_chain(setup: Setup) -> Iterator[str]:
    """Why a turn's payments depend on more than the frozen board and the mover's own square."""
    rules, board = setup.rules, setup.board
    effects = {card.effect for cards in board.decks.values() for card in cards}
    if effects and rules.cards == "cycled":
        yield "the decks keep their order (set cards=replaced)"
    if "jail_free" in effects and not rules.jail_card_price:
        yield "players hold on to jail cards (set jail_card_price=50)"
    if any(square.or_percent_of_worth is not None for square in board.squares):
        yield "a tax depends on the player's worth (set flat_income_tax=true)"
    if rules.free_parking_jackpot:
        yield "the jackpot depends on earlier turns (set free_parking_jackpot=false)"
    if not rules.rent_in_jail:
        yield "rent depends on where its owner is (set rent_in_jail=true)"
    if "pay_or_draw_chance" in effects and any(each.take_chance for each in setup.strategies):
        yield "a player takes a Chance in place of a fine (use a strategy without take_chance)"
