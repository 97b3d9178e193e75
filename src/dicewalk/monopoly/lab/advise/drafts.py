"""A course of action, put together act by act on a copy of the game."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from dicewalk.core.errors import InputError
from dicewalk.monopoly.engine.codes import Action, Refusal
from dicewalk.monopoly.match.decisions import REASONS, Choice
from dicewalk.monopoly.match.staging import Stage
from dicewalk.monopoly.model.edition import Edition
from dicewalk.monopoly.players.answers import STEPS, WAYS_OUT

Verb = Literal[
    "build", "sell", "mortgage", "lift", "trade",
    "land", "buy", "decline", "auction", "bid", "win",
    "pay", "card", "roll",
]  # fmt: skip

_MEAN_PIPS = 7


@dataclass(frozen=True)
class Act:
    """One forced decision. Seats count from 0, and deeds go by their squares.

    "land" and "auction" put a deed on sale, and leave the seat's answer to its strategy.
    """

    seat: int
    verb: Verb
    square: int = 0
    cash: int = 0
    """What the seat pays in a trade or to win an auction, or the most that it bids."""
    partner: int | None = None
    give: tuple[int, ...] = ()
    take: tuple[int, ...] = ()
    jail_cards: int = 0

    def force(self, stage: Stage) -> Refusal:
        if self.verb in STEPS:
            return stage.manage(self.seat, Choice(STEPS[self.verb], self.square))
        if self.verb in WAYS_OUT:
            return stage.answer_jail(WAYS_OUT[self.verb])
        if self.verb == "win":
            return stage.knock_down(self.seat, self.square, self.cash)
        if self.verb == "trade":
            terms = self.cash, self.partner, self.give, self.take, self.jail_cards
            return stage.manage(self.seat, Choice(Action.OFFER, None, *terms))
        if self.verb in ("auction", "bid"):
            return stage.auction(self.seat, self.square, self.cash if self.verb == "bid" else None)
        buys = None if self.verb == "land" else self.verb == "buy"
        return stage.put_on_sale(self.seat, self.square, buys)


class IllegalError(InputError):
    """An act that the rules refuse."""


class Title(NamedTuple):
    owner: int
    level: int
    rent: int
    mortgaged: bool


@dataclass(frozen=True, eq=False)
class Draft:
    """The game after some acts. A method returns a new draft, or raises `IllegalError`."""

    stage: Stage
    acts: tuple[Act, ...] = ()

    @property
    def board(self) -> Edition:
        return self.stage.setup.board

    @cached_property
    def titles(self) -> dict[int, Title]:
        """By square."""
        rows = zip(*(column.tolist() for column in self.stage.facts.deeds()), strict=True)
        return {square: Title(*rest) for square, *rest in rows}

    @cached_property
    def chances(self) -> list[float]:
        """The network's opinion of each seat."""
        return self.stage.chances()

    def cash(self, seat: int) -> int:
        return self.stage.facts.seat(seat).cash

    def rivals(self, seat: int) -> list[int]:
        seats = map(self.stage.facts.seat, range(self.stage.setup.players))
        return [each.seat for each in seats if each.seat != seat and not each.bankrupt]

    def held(self, seat: int, squares: Iterable[int] | None = None) -> tuple[int, ...]:
        """The seat's deeds, or those of them that are among `squares`."""
        among = self.titles if squares is None else squares
        return tuple(square for square in among if self.titles[square].owner == seat)

    def sets(self, seat: int) -> list[tuple[int, ...]]:
        """The streets of each colour that the seat holds whole."""
        return [each for each in self.board.colour_sets.values() if self.held(seat, each) == each]

    def then(self, *acts: Act) -> "Draft":
        stage = self.stage.copy()
        for act in acts:
            if refusal := act.force(stage):
                raise IllegalError(f"{REASONS[refusal]}.")
            if act.partner is not None and any(
                stage.facts.seat(seat).bankrupt for seat in (act.seat, act.partner)
            ):
                raise IllegalError("the interest on the mortgaged deeds would bankrupt a player.")
        return Draft(stage, self.acts + acts)

    def spare(self, seat: int) -> list[int]:
        """The deeds that can be mortgaged: first those outside sets, and that earn the least."""
        in_sets = {street for streets in self.sets(seat) for street in streets}

        def loss(square: int) -> tuple[bool, float]:
            deed = self.board.squares[square]
            rent = self.titles[square].rent * (_MEAN_PIPS if deed.kind == "utility" else 1)
            return square in in_sets, rent / max(deed.price, 1)

        why_not = self.stage.facts.why_not
        return sorted(
            (each for each in self.held(seat) if not why_not(seat, Action.MORTGAGE, each)), key=loss
        )

    def with_cash(self, seat: int, amount: int, keep: Iterable[int] = ()) -> "Draft":
        """Mortgage spare deeds, but none of `keep`, until the seat has the amount or no more."""
        draft = self
        if self.cash(seat) < amount:
            for square in (each for each in self.spare(seat) if each not in keep):
                draft = draft.then(Act(seat, "mortgage", square))
                if draft.cash(seat) >= amount:
                    break
        return draft

    def build(self, seat: int, street: int, keep: Iterable[int] = ()) -> "Draft":
        """Add a building, after lifting the set's mortgages, and mortgaging others as needed."""
        deed, draft = self.board.squares[street], self
        streets = self.board.colour_sets.get(deed.group, ())
        keep = (*keep, *streets)
        for square in streets if streets in self.sets(seat) else ():
            if self.titles[square].mortgaged:
                draft = draft.lift(seat, square, keep)
        while draft.titles[street].level == self.titles[street].level:  # A rival may outbid it.
            draft = draft.with_cash(seat, deed.house_cost, keep).then(Act(seat, "build", street))
        return draft

    def lift(self, seat: int, square: int, keep: Iterable[int]) -> "Draft":
        """Lift a mortgage, with others taken out for as long as the cash falls short."""
        draft = self
        while draft.stage.facts.why_not(seat, Action.LIFT, square) == Refusal.CANNOT_AFFORD:
            draft, poorer = draft.with_cash(seat, draft.cash(seat) + 1, keep), draft
            if draft is poorer:
                break
        return draft.then(Act(seat, "lift", square))

    def next_street(self, streets: Iterable[int]) -> int:
        """Of those with the fewest buildings, the last, whose rent is usually the highest."""
        return max(streets, key=lambda street: (-self.titles[street].level, street))

    def ladder(self, seat: int, streets: tuple[int, ...]) -> Iterator["Draft"]:
        """One more building on the set each time, as far as the seat can go."""
        draft = self
        with suppress(IllegalError):
            while True:
                draft = draft.build(seat, draft.next_street(streets))
                yield draft

    def new_sets(self, before: "Draft", seat: int) -> list[tuple[int, ...]]:
        return [streets for streets in self.sets(seat) if streets not in before.sets(seat)]

    def developed(self, before: "Draft", seats: Iterable[int]) -> "Draft":
        """Each seat builds what the network advises on any set that is new since `before`."""
        draft = self
        for seat in seats:
            for streets in self.new_sets(before, seat):
                draft = max((draft, *draft.ladder(seat, streets)), key=lambda d: d.chances[seat])
        return draft

    def traded(self, trade: Act) -> "Draft":
        """After a trade, for whose price the proposer mortgages deeds if need be."""
        sets = self.board.colour_sets.values()
        wanted = [street for each in sets if set(each) & set(trade.take) for street in each]
        return self.with_cash(trade.seat, trade.cash, (*trade.give, *wanted)).then(trade)
