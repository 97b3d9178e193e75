"""The game after a move and before the next roll, put together act by act on a copy."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from dicewalk.core.errors import InputError
from dicewalk.monopoly.engine.codes import Action, Refusal
from dicewalk.monopoly.lab.advise.acts import Act, Verb, traders
from dicewalk.monopoly.match.decisions import REASONS
from dicewalk.monopoly.match.facts import DeedState
from dicewalk.monopoly.match.staging import Stage
from dicewalk.monopoly.match.wording import money
from dicewalk.monopoly.model.edition import Edition
from dicewalk.monopoly.players.player import WAYS_OUT, WayOut

_MEAN_PIPS = 7


class IllegalMoveError(InputError):
    """An act that the rules refuse."""


@dataclass(frozen=True, eq=False)
class Afterstate:
    """The game after some acts. A method returns a new one, or raises `IllegalMoveError`."""

    stage: Stage
    acts: tuple[Act, ...] = ()

    @property
    def board(self) -> Edition:
        return self.stage.setup.board

    @property
    def names(self) -> tuple[str, ...]:
        return self.stage.setup.names

    @cached_property
    def deeds(self) -> dict[int, DeedState]:
        return self.stage.facts.deeds()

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
        among = self.deeds if squares is None else squares
        return tuple(square for square in among if self.deeds[square].owner == seat)

    def sets(self, seat: int) -> list[tuple[int, ...]]:
        """The streets of each colour that the seat holds whole."""
        return [each for each in self.board.colour_sets.values() if self.held(seat, each) == each]

    def then(self, *acts: Act) -> "Afterstate":
        stage = self.stage.copy()
        for act in acts:
            if refusal := act.force(stage):
                raise IllegalMoveError(f"{self._reason(act, refusal)}.")
            if any(stage.facts.seat(seat).bankrupt for seat in traders((act,))):
                raise IllegalMoveError(
                    "the interest on the mortgaged deeds would bankrupt a player."
                )
        return Afterstate(stage, self.acts + acts)

    def _reason(self, act: Act, refusal: Refusal) -> str:
        """A deal may have two partners, so this names the one who falls short."""
        if act.partner is not None and refusal == Refusal.PARTNER_CANNOT_AFFORD:
            return f"{self.names[act.partner]} has only {money(self.board, self.cash(act.partner))}"
        if act.partner is not None and refusal == Refusal.NO_JAIL_CARD:
            giver = act.seat if act.jail_cards > 0 else act.partner
            return f"{self.names[giver]} has no such jail card to hand over"
        return REASONS[refusal]

    def spare(self, seat: int) -> list[int]:
        """The deeds that can be mortgaged: first those outside sets, and that earn the least."""
        in_sets = {street for streets in self.sets(seat) for street in streets}

        def loss(square: int) -> tuple[bool, float]:
            deed = self.board.squares[square]
            rent = self.deeds[square].rent * (_MEAN_PIPS if deed.kind == "utility" else 1)
            return square in in_sets, rent / max(deed.price, 1)

        why_not = self.stage.facts.why_not
        return sorted(
            (each for each in self.held(seat) if not why_not(seat, Action.MORTGAGE, each)), key=loss
        )

    def with_cash(self, seat: int, amount: int, keep: Iterable[int] = ()) -> "Afterstate":
        """Mortgage spare deeds, but none of `keep`, until the seat has the amount or no more."""
        after = self
        if self.cash(seat) < amount:
            for square in (each for each in self.spare(seat) if each not in keep):
                after = after.then(Act(seat, "mortgage", square))
                if after.cash(seat) >= amount:
                    break
        return after

    def build(self, seat: int, street: int, keep: Iterable[int] = ()) -> "Afterstate":
        """Add a building, after lifting the set's mortgages, and mortgaging others as needed."""
        deed, after = self.board.squares[street], self
        streets = self.board.colour_sets.get(deed.group, ())
        keep = (*keep, *streets)
        for square in streets if streets in self.sets(seat) else ():
            if self.deeds[square].mortgaged:
                after = after.lift(seat, square, keep)
        while after.deeds[street].level == self.deeds[street].level:  # A rival may outbid it.
            after = after.with_cash(seat, deed.house_cost, keep).then(Act(seat, "build", street))
        return after

    def sell(self, seat: int, streets: Iterable[int]) -> "Afterstate":
        """Sell a building from the tallest of these streets."""
        return self.then(Act(seat, "sell", max(streets, key=lambda s: self.deeds[s].level)))

    def lift(self, seat: int, square: int, keep: Iterable[int]) -> "Afterstate":
        """Lift a mortgage, with others taken out for as long as the cash falls short."""
        after = self
        while after.stage.facts.why_not(seat, Action.LIFT, square) == Refusal.CANNOT_AFFORD:
            after, poorer = after.with_cash(seat, after.cash(seat) + 1, keep), after
            if after is poorer:
                break
        return after.then(Act(seat, "lift", square))

    def next_street(self, streets: Iterable[int]) -> int:
        """Of those with the fewest buildings, the last, whose rent is usually the highest."""
        return max(streets, key=lambda street: (-self.deeds[street].level, street))

    def build_steps(self, seat: int, streets: tuple[int, ...]) -> Iterator["Afterstate"]:
        """One more building on the set each time, as far as the seat can go."""
        after = self
        with suppress(IllegalMoveError):
            while True:
                after = after.build(seat, after.next_street(streets))
                yield after

    def new_sets(self, before: "Afterstate", seat: int) -> list[tuple[int, ...]]:
        return [streets for streets in self.sets(seat) if streets not in before.sets(seat)]

    def developed(self, before: "Afterstate", seats: Iterable[int]) -> "Afterstate":
        """Each seat builds what an expert would on any set that is new since `before`.

        Its other business is left alone, or a deal would be credited with that too.
        """
        after = self
        for seat in seats:
            for streets in self.new_sets(before, seat):
                goal = after.managed(seat).height(streets)
                steps = after.build_steps(seat, streets)
                while after.height(streets) < goal and (step := next(steps, None)):
                    after = step
        return after

    def height(self, streets: Iterable[int]) -> int:
        return sum(self.deeds[street].level for street in streets)

    def traded(self, trades: Iterable[Act]) -> "Afterstate":
        """After one deal. Buildings in its way are sold, and deeds mortgaged to pay its price."""
        after, trades = self, sorted(trades, key=lambda trade: trade.cash)
        moved = {square for trade in trades for square in trade.give + trade.take}
        if not moved and not any(trade.jail_cards for trade in trades):
            raise IllegalMoveError(f"{REASONS[Refusal.ONLY_CASH]}.")
        sets = [each for each in self.board.colour_sets.values() if moved & set(each)]
        for streets in sets:
            while any(after.deeds[street].level for street in streets):
                after = after.sell(after.deeds[streets[0]].owner, streets)
        for trade in trades:
            after = after.with_cash(trade.seat, trade.cash, moved.union(*sets)).then(trade)
        return after

    def faces_jail(self, seat: int) -> bool:
        """Whether the seat is in jail and about to roll, and has yet to say what it will do."""
        position = self.stage.setup.position
        jailed = position and position.turn == seat + 1 and position.player[seat].in_jail
        return bool(jailed) and not any(act.verb in WAYS_OUT for act in self.acts)

    def answered_jail(self, seat: int, way: WayOut | None = None) -> "Afterstate":
        """With no `way`, a seat that faces jail does as an expert would."""
        if not self.faces_jail(seat):
            if way in (None, "roll"):
                return self
            raise IllegalMoveError("they must be in jail, and the next to roll.")
        if way is None:
            chosen = self.stage.copy().jail_choice()
            way = next(name for name, each in WAYS_OUT.items() if each == chosen)
        return self.with_cash(seat, self.board.jail_fine if way == "pay" else 0).then(
            Act(seat, way)
        )

    def managed(self, seat: int) -> "Afterstate":
        """After what an expert in the seat would build, sell, mortgage and lift now."""
        stage = self.stage.copy()
        steps = stage.own_business(seat)
        acts = (Act(seat, cast(Verb, s.action.name.lower()), s.square or 0) for s in steps)
        return Afterstate(stage, (*self.acts, *acts))
