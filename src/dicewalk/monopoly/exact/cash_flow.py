"""The money that a token gains and loses apart from rent."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Generic, TypeVar

from dicewalk.monopoly.exact.movement import Outcome
from dicewalk.monopoly.exact.options import Per
from dicewalk.monopoly.exact.turns import LongRun
from dicewalk.monopoly.model.entries import Card

Amount = TypeVar("Amount", float, Fraction)


@dataclass(frozen=True, kw_only=True)
class CashFlow(Generic[Amount]):
    """Mean amounts received, negative if paid. `net` is the sum of the first four.

    The last three are what cards add for each opponent, and for each house or hotel owned.
    """

    salary: Amount
    cards: Amount
    taxes: Amount
    jail_fines: Amount
    net: Amount
    per_opponent: Amount
    per_house: Amount
    per_hotel: Amount

    def rounded(self) -> "CashFlow[float]":
        return CashFlow(**{name: float(amount) for name, amount in vars(self).items()})


_COLUMNS = {field.name: column for column, field in enumerate(fields(CashFlow))}


def cash_flow(long_run: LongRun, per: Per) -> CashFlow[Fraction]:
    means = long_run.mean(
        per, len(_COLUMNS), lambda o: [(_COLUMNS[key], amount) for key, amount in _payments(o)]
    )
    amounts = dict(zip(_COLUMNS, means, strict=True))
    amounts["net"] = amounts["salary"] + amounts["cards"] + amounts["taxes"] + amounts["jail_fines"]
    return CashFlow(**amounts)


def _payments(outcome: Outcome) -> Iterator[tuple[str, int | Fraction]]:
    yield "salary", outcome.salary
    yield "taxes", -outcome.tax
    yield "jail_fines", -outcome.jail_fine
    for draw in outcome.draws:
        for card in draw.cards:
            for key, amount in _card_payments(card):
                yield key, Fraction(amount, len(draw.cards))


def _card_payments(card: Card) -> list[tuple[str, int]]:
    if card.effect == "repairs":
        return [("per_house", -card.house), ("per_hotel", -card.hotel)]
    return [("per_opponent" if card.effect == "each_player" else "cards", card.amount)]
