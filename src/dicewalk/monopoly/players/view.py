"""What a Python player sees: copies of the facts that lie open on the table."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from dicewalk.core.errors import InputError
from dicewalk.monopoly.engine import buildings, deeds
from dicewalk.monopoly.engine.codes import BANK, Action, Refusal
from dicewalk.monopoly.engine.jail import jail_cards
from dicewalk.monopoly.engine.ledger import wealth
from dicewalk.monopoly.engine.trades import why_not_approach
from dicewalk.monopoly.match.match import Match
from dicewalk.monopoly.model.rules import RuleSet
from dicewalk.monopoly.players.answers import read_step
from dicewalk.monopoly.players.fallback import Fallback
from dicewalk.monopoly.players.player import DeedLike, DeedView


class SeatView(NamedTuple):
    """One player as they stand. Seats count from 0."""

    seat: int
    cash: int
    wealth: int
    """Cash, with what selling and mortgaging everything would raise."""
    square: int
    in_jail: bool
    jail_tries: int
    jail_cards: int
    bankrupt: bool


class View:
    """The game from one seat, for one decision. Nothing that it hands out can alter the game."""

    _open: Match | None
    _seat: int
    _method: str

    def __init__(self, match: Match, seat: int, method: str) -> None:
        vars(self).update(_open=match, _seat=seat, _method=method)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a view is read-only. Return a decision to change the game.")

    @cached_property
    def me(self) -> SeatView:
        return self._player(self._seat)

    @cached_property
    def players(self) -> tuple[SeatView, ...]:
        return tuple(map(self._player, range(self._match.setup.players)))

    @cached_property
    def deeds(self) -> tuple[DeedView, ...]:
        """Every deed, set by set."""
        return tuple(deed for group in self.sets.values() for deed in group)

    @cached_property
    def my_deeds(self) -> tuple[DeedView, ...]:
        return tuple(deed for deed in self.deeds if deed.owner == self._seat)

    @cached_property
    def sets(self) -> Mapping[str, tuple[DeedView, ...]]:
        groups = self._match.setup.board.sets
        return {name: tuple(map(self._deed, squares)) for name, squares in groups.items()}

    @cached_property
    def partners(self) -> tuple[int, ...]:
        """The seats to which you may make an offer now."""
        game = self._match.game
        me, seats = game.players[self._seat], range(self._match.setup.players)
        return tuple(seat for seat in seats if why_not_approach(game, me, seat) == Refusal.NONE)

    @property
    def round(self) -> int:
        """Counting from 1."""
        return int(self._match.game.rounds) + 1

    @property
    def houses_left(self) -> int:
        return int(self._match.game.houses)

    @property
    def hotels_left(self) -> int:
        return int(self._match.game.hotels)

    @property
    def jackpot(self) -> int:
        return int(self._match.game.jackpot)

    @property
    def jail_fine(self) -> int:
        return self._match.setup.board.jail_fine

    @property
    def rules(self) -> RuleSet:
        return self._match.setup.rules

    def deed(self, name_or_square: int | str) -> DeedView:
        board = self._match.setup.board
        square = board.find(name_or_square)
        if not board.squares[square].is_deed:
            raise InputError(f"{board.squares[square].name} is not a deed.")
        return self._deed(square)

    def can(self, action: str, deed: DeedLike) -> bool:
        """Whether the rules let you "build" on, "sell" from, "mortgage" or "lift" this deed."""
        game, step = self._match.game, read_step((action, deed), self._match.setup.board)
        number = game.squares[step.square or 0].deed
        me, record = game.players[self._seat], game.deeds[number]
        if number < 0 or record.owner != self._seat:
            return False
        if step.action == Action.BUILD:
            return buildings.why_not_build(game, me, record) == Refusal.NONE
        if step.action == Action.SELL:
            return buildings.why_not_sell(game, record) == Refusal.NONE
        if step.action == Action.MORTGAGE:
            return deeds.why_not_mortgage(game, record) == Refusal.NONE
        return deeds.why_not_lift(game, me, record) == Refusal.NONE

    @property
    def _match(self) -> Match:
        if self._open is None:
            raise InputError(
                "this view is from an earlier decision. Keep its values, not the view."
            )
        return self._open

    @property
    def _fallback(self) -> Fallback:
        return Fallback(self._match, self._seat, self._method, self._deed)

    def _close(self) -> None:
        vars(self)["_open"] = None

    def _player(self, seat: int) -> SeatView:
        player = self._match.game.players[seat]
        return SeatView(
            seat=seat,
            cash=int(player.cash),
            wealth=int(wealth(player)),
            square=int(player.square),
            in_jail=bool(player.jailed),
            jail_tries=int(player.jail_tries),
            jail_cards=int(jail_cards(player)),
            bankrupt=bool(player.bankrupt),
        )

    @cached_property
    def _columns(self) -> tuple[list[int], ...]:
        # Whole columns at once, since reading a record's fields one by one is slow.
        game = self._match.game
        numbers = game.squares["deed"].tolist()  # type: ignore[call-overload]
        fields = ("group", "owner", "level", "rent")
        return numbers, *(game.deeds[name].tolist() for name in fields)  # type: ignore[call-overload]

    @cached_property
    def _mortgaged(self) -> int:
        return int(self._match.game.mortgaged)

    def _deed(self, square: int) -> DeedView:
        board = self._match.setup.board
        numbers, groups, owners, levels, rents = self._columns
        printed, number = board.squares[square], numbers[square]
        return DeedView(
            square,
            printed.name,
            list(board.sets)[groups[number]],
            printed.price,
            printed.house_cost,
            printed.mortgage_value,
            None if owners[number] == BANK else owners[number],
            levels[number],
            bool(self._mortgaged >> number & 1),
            rents[number],
        )
