"""Money, places and lists as a player would say them."""

from collections.abc import Iterable

from dicewalk.monopoly.match.decisions import Choice
from dicewalk.monopoly.model.edition import Edition


def money(board: Edition, amount: int) -> str:
    return f"{board.currency}{amount:,}"


def place(board: Edition, square: int) -> str:
    name = board.squares[square].name
    return name if board.find_all(name) == (square,) else f"{name} (square {square})"


def joined(items: Iterable[str]) -> str:
    words = list(items)
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def terms(board: Edition, offer: Choice) -> str:
    """Such as "Baltic Avenue and $50 for Boardwalk"."""

    def side(squares: tuple[int, ...], cash: int, cards: int) -> str:
        goods = [board.squares[square].name for square in squares]
        goods += ["a jail card"] * cards + ([money(board, cash)] if cash > 0 else [])
        return joined(goods) or "nothing"

    given = side(offer.gives, offer.amount, offer.jail_cards)
    return f"{given} for {side(offer.takes, -offer.amount, -offer.jail_cards)}"
