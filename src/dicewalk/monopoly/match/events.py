"""Turns the engine's log into events that name things as players do."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from dicewalk.monopoly.engine.codes import BANK, JACKPOT, NONE, Action, Event
from dicewalk.monopoly.match.decisions import Choice
from dicewalk.monopoly.match.setup import Setup
from dicewalk.monopoly.match.tables import all_cards, deed_squares, masked
from dicewalk.monopoly.match.wording import terms
from dicewalk.monopoly.model.position import Position

_WORDS = {
    Event.TURN: "starts on {square}",
    Event.ROLL: "rolls {amount}",
    Event.DOUBLES: "rolls {amount}, a double",
    Event.FRESH_ROLL: "rolls {amount} for the rent",
    Event.SPEED_DIE: "adds {amount} on the Speed Die",
    Event.BUS: "takes the bus with dice of {amount} and {high}",
    Event.THREE_ALIKE: "has three alike",
    Event.MR_MONOPOLY: "follows Mr. Monopoly",
    Event.MOVE: "moves to {square}",
    Event.CARD: 'draws "{card}"',
    Event.JAILED: "goes to jail",
    Event.STAY_IN_JAIL: "stays in jail",
    Event.LEAVE_JAIL: "leaves jail",
    Event.USE_JAIL_CARD: "uses a jail card",
    Event.DECLINE: "declines {square}",
    Event.BID: "would bid up to {money} for {square}",
    Event.BID_BUILDING: "would bid up to {money} to build on {square}",
    Event.UNSOLD: "nobody bids for {square}",
    Event.SHORTAGE: "wants a scarce building for {square}, so it is auctioned",
    Event.DEALT: "is dealt {square}",
    Event.OFFER: "offers {other} {terms}",
    Event.REJECT: "refuses the trade",
    Event.DEED: "hands {square} to {other}",
    Event.JAIL_CARD: "hands a jail card to {other}",
    Event.SHORT_OF_CASH: "owes {other} {money}, and lacks the cash",
    Event.BANKRUPT: "is bankrupt, owing {other} {money}",
    Event.TAX_ON_WORTH: "chooses the tax on total worth, which adds up to {money}",
    Event.WORTH: "is worth {money} at printed prices",
    Event.WIN: "wins",
    Event.SALARY: "collects a salary of {money}",
    Event.PAY_FOR_DEALT: "pays {money} for it",
    Event.BUY: "buys {square} for {money}",
    Event.AUCTION: "wins {square} at auction for {money}",
    Event.RENT: "pays {other} {money} in rent",
    Event.TAX: "pays {money} in tax",
    Event.CARD_MONEY: "{payment}",
    Event.FINE: "pays a fine of {money}",
    Event.JACKPOT: "takes the jackpot of {money}",
    Event.BUILD: "builds {building} on {square} for {money}",
    Event.SELL: "sells {building} on {square} for {money}",
    Event.MORTGAGE: "mortgages {square} for {money}",
    Event.LIFT: "lifts the mortgage on {square} for {money}",
    Event.INTEREST: "pays {money} in interest on {square}",
    Event.TRADE: "{payment} in the trade",
    Event.ESTATE: "leaves {money} to {other}",
}
_WITH_AMOUNT = (
    *(Event.ROLL, Event.DOUBLES, Event.FRESH_ROLL, Event.SPEED_DIE),
    *(Event.BID, Event.BID_BUILDING, Event.SHORT_OF_CASH, Event.BANKRUPT),
    *(Event.TAX_ON_WORTH, Event.WORTH),
)
_PARTIES = {BANK: "bank", JACKPOT: "jackpot"}


@dataclass(frozen=True, kw_only=True)
class TraceEvent:
    """One thing that happened. Players count from 1, and what does not apply is None."""

    round: int
    event: str
    player: int | None
    other: int | str | None
    """Another player, "bank" or "jackpot"."""
    square: int | None
    amount: int | None
    """Pips, a bid, a debt or a worth. For a payment, what `player` gains from `other`."""
    cash: int | None
    """What `player` has afterwards."""
    text: str

    def to_data(self) -> dict[str, Any]:
        """The event as plain data.

        Returns
        -------
        dict
            Its fields, by name.

        Examples
        --------
        >>> monopoly.trace(seed=1, rounds=1).events[0].to_data()["text"]
        'starts on Go'
        """
        return dict(vars(self))


class Narrator:
    """Follows the cash and the buildings through a log, from the start of the game."""

    def __init__(
        self,
        setup: Setup,
        opening: Position,
        name: Callable[[int], str] | None = None,
    ) -> None:
        self._name = name or setup.names.__getitem__
        self._board, self._hotel = setup.board, setup.rules.houses_before_hotel + 1
        self._cash = [player.cash for player in opening.player]
        self._buildings = {
            square: min(level, self._hotel)
            for player in opening.player
            for square, level in player.houses.items()
        }
        self._cards = [card.label for _, card in all_cards(setup.board)]
        self._deeds, self._offer = deed_squares(setup.board), Choice(Action.OFFER)
        self._round = self._pips = 0
        self._haggling = False

    def narrate(self, log: Iterable[tuple[int, ...]]) -> Iterator[TraceEvent]:
        for code, seat, other, subject, amount in log:
            event = Event(code)
            if event == Event.TERMS:
                gives, takes = masked(self._deeds, subject), masked(self._deeds, amount)
                self._offer = Choice(Action.OFFER, gives=gives, takes=takes, jail_cards=other)
                continue
            is_payment = event >= Event.SALARY
            if event in (Event.ROLL, Event.DOUBLES):
                self._pips = amount
            if event == Event.TURN:
                self._round = amount
            if is_payment:
                self._cash[seat] += amount
            if is_payment and other >= 0:
                self._cash[other] -= amount
            has_other = is_payment or "{other}" in _WORDS[event] or other >= 0
            yield TraceEvent(
                round=self._round,
                event=event.name.lower(),
                player=None if seat == NONE else seat + 1,
                other=_PARTIES.get(other, other + 1) if has_other else None,
                square=None if subject == NONE or event == Event.CARD else subject,
                amount=amount if is_payment or event in _WITH_AMOUNT else None,
                cash=None if seat == NONE else self._cash[seat],
                text=self._words(event, other, subject, amount),
            )
            self._haggling = event == Event.OFFER  # A yes or a no would come between two offers.

    def _words(self, event: Event, other: int, subject: int, amount: int) -> str:
        if event == Event.CARD:
            return _WORDS[event].format(card=self._cards[subject])
        money = f"{self._board.currency}{abs(amount):,}"
        party = f"the {_PARTIES[other]}" if other < 0 else self._name(other)
        if event == Event.OFFER:
            words = "counters with {terms}" if self._haggling else _WORDS[event]
            offer = self._offer._replace(amount=amount)
            return words.format(other=party, terms=terms(self._board, offer))
        payment = f"pays {party} {money}" if amount <= 0 else f"collects {money} from {party}"
        return _WORDS[event].format(
            square="" if subject == NONE else self._board.squares[subject].name,
            building=self._building(event, subject),
            amount=amount,
            high=self._pips - amount,
            money=money,
            other=party,
            payment=payment,
        )

    def _building(self, event: Event, square: int) -> str:
        if event not in (Event.BUILD, Event.SELL):
            return ""
        before = self._buildings.get(square, 0)
        self._buildings[square] = before + (1 if event == Event.BUILD else -1)
        number = max(before, self._buildings[square])
        return "the hotel" if number == self._hotel else f"house {number}"
