"""The base class of a user's own player."""

import logging
from difflib import get_close_matches
from typing import TYPE_CHECKING, Literal, NamedTuple

from dicewalk.monopoly.model.strategy import DEFAULT_STRATEGY, StrategyLike

if TYPE_CHECKING:
    from dicewalk.monopoly.players.view import View


class DeedView(NamedTuple):
    """A title deed as it stands."""

    square: int
    name: str
    group: str
    """Such as "orange", "railroads" or "utilities"."""
    price: int
    house_cost: int
    mortgage_value: int
    owner: int | None
    """A seat, or None for the bank."""
    houses: int
    """5 is a hotel."""
    mortgaged: bool
    rent: int
    """What it charges now. For a utility, that is for each pip of the roll."""


DeedLike = DeedView | int | str
"""A deed, its square's number or its name."""

Step = tuple[Literal["build", "sell", "mortgage", "lift"], DeedLike]
WayOut = Literal["pay", "card", "roll"]


class Offer(NamedTuple):
    """A trade with the player in seat `partner`, always from your own side of the table."""

    partner: int
    give: tuple[DeedLike, ...] = ()
    take: tuple[DeedLike, ...] = ()
    cash: int = 0
    """What you pay, or if negative what you are paid."""
    jail_cards: int = 0
    """How many you give, or if negative how many you get."""


class Outcome(NamedTuple):
    """How a game ended, as `Player.game_over` hears it."""

    won: bool
    winner: int | None
    """A seat, or None if the game was left unfinished."""
    rounds: int
    turns: int


class Player:
    """Override any of these methods. The rest, and `super()`, decide as `strategy` does."""

    strategy: StrategyLike = DEFAULT_STRATEGY
    name: str = ""
    """How results call the player. By default, by its class."""
    time_limit: float | None = 10.0
    """The seconds that one decision may take, or None for no limit."""

    def __init_subclass__(cls) -> None:
        # A misspelt method would silently leave its decision to the strategy.
        known = [name for name in vars(Player) if not name.startswith("_")]
        for name in vars(cls).keys() - known:
            meant = get_close_matches(name, set(known) - vars(cls).keys(), 1, 0.8)
            if meant and callable(vars(cls)[name]) and not name.startswith("_"):
                logging.getLogger(__name__).warning(
                    "the game never uses %s.%s. Did you mean '%s'?", cls.__name__, name, meant[0]
                )

    def start(self, view: "View") -> None:
        """Called as each game begins. Forget the last game here."""

    def game_over(self, view: "View", outcome: Outcome) -> None:
        """Called as each game ends or is left unfinished, even if you went bankrupt before."""

    def buy(self, view: "View", deed: DeedView) -> bool:
        """Whether to buy the deed that you have landed on, at its price."""
        return view._fallback.buy()

    def bid(self, view: "View", deed: DeedView) -> int:
        """The most that you would pay for the deed at auction. 0 stays out."""
        return view._fallback.bid()

    def build(self, view: "View") -> Step | None:
        """One step, such as ("build", deed). You are asked again, until None ends your turn."""
        return view._fallback.build()

    def bid_for_building(self, view: "View", hotel: bool) -> tuple[DeedLike, int] | None:
        """Your street for a scarce house or hotel and the most that you would pay, or None."""
        return view._fallback.bid_for_building()

    def jail(self, view: "View") -> WayOut:
        """Whether to "pay" the fine, use a "card", or "roll" for doubles."""
        return view._fallback.way_out()

    def trade(self, view: "View") -> Offer | None:
        """An offer to make, or None. You are asked before each `build`."""
        return view._fallback.trade()

    def accept(self, view: "View", offer: Offer) -> bool | Offer:
        """Whether to take another player's offer, or a counter-offer to that player."""
        return view._fallback.accept()

    def raise_cash(self, view: "View", debt: int) -> Step:
        """("sell", deed) or ("mortgage", deed). You are asked until your cash covers the debt."""
        return view._fallback.raise_cash()
