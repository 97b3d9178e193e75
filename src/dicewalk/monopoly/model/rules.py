"""Rule sets: the rule book's game, and the settings that vary it."""

import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from dicewalk.core.models import Whole
from dicewalk.core.reading import PathLike
from dicewalk.monopoly.model.edition import Edition, RailroadChoice
from dicewalk.monopoly.model.entries import Money, keyword
from dicewalk.monopoly.model.limits import HOTEL, JAIL_TRIES, MAX_PLAYERS
from dicewalk.monopoly.model.presets import Preset
from dicewalk.monopoly.model.strategy import EXPERT, Strategy

DEFAULT_RULES = "official"
MAX_ROUNDS = 1_000_000

_ENDLESS_STOCK = 10_000
_RAILROAD_CARD = {"label": "Railroad of your choice", "effect": "railroad_of_choice"}


class RuleSet(Preset):
    """How the game is played. The defaults are those of the `official` rule set.

    Parameters
    ----------
    **keys
        The settings, each of which `docs/monopoly-rules.md` explains.

    Examples
    --------
    >>> quick = monopoly.RuleSet(name="quick", dealt_deeds=2, round_limit=30)
    >>> monopoly.simulate(quick, games=100, seed=1).rounds
    30
    """

    _folder: ClassVar[str] = "rules"
    _noun: ClassVar[str] = "rule set"

    strategy: Annotated[str, AfterValidator(Strategy.built_in_name)] = EXPERT
    starting_cash: Money | None = None
    salary: Money | None = None
    jail_fine: Money | None = None
    dealt_deeds: Annotated[Whole, Field(ge=0, le=32)] = 0
    pay_for_dealt_deeds: bool = False
    round_limit: Annotated[Whole, Field(ge=0, le=MAX_ROUNDS)] = 0
    bankruptcies_to_end: Annotated[Whole, Field(ge=0, lt=MAX_PLAYERS)] = 0
    worth: Annotated[Literal["sale", "printed"], BeforeValidator(keyword)] = "printed"
    auctions: bool = True
    trading: bool = True
    business_between_turns: bool = True
    debtor_sells_jail_cards: bool = True
    building_limit: bool = True
    houses_before_hotel: Annotated[Whole, Field(ge=3, lt=HOTEL)] = HOTEL - 1
    building_cost: Annotated[Literal["printed", "paid"], BeforeValidator(keyword)] = "paid"
    jail_rolls: Annotated[Whole, Field(ge=1, le=JAIL_TRIES)] = JAIL_TRIES
    fine_before_last_roll: bool = False
    rent_in_jail: bool = True
    double_salary_on_go: bool = False
    free_parking_jackpot: bool = False
    jackpot_minimum: Money = 0
    mortgage_interest: Annotated[Whole, Field(ge=0, le=100)] = 10
    doubles: bool = True
    speed_die: bool = False
    flat_income_tax: bool = False
    add_up_before_tax: bool = False
    cards: Annotated[Literal["cycled", "replaced"], BeforeValidator(keyword)] = "cycled"
    jail_card_price: Money = 0
    railroad_card: bool = False
    railroad_choice: Annotated[RailroadChoice, BeforeValidator(keyword)] = "next"

    def modify(self, edition: Edition) -> Edition:
        """The edition with the money, stock, taxes and cards that these rules give it.

        Parameters
        ----------
        edition
            The edition as printed.

        Returns
        -------
        Edition
            The one that is played.

        Examples
        --------
        >>> monopoly.RuleSet(salary=400).modify(monopoly.load_edition()).salary
        400
        """
        money = {key: getattr(self, key) for key in ("starting_cash", "salary", "jail_fine")}
        changes: dict[str, Any] = {key: sum_ for key, sum_ in money.items() if sum_ is not None}
        if self.speed_die and self.starting_cash is None:  # The book adds 1,000 to its 1,500.
            changes["starting_cash"] = edition.starting_cash * 5 // 3
        if not self.building_limit:
            changes |= {"houses": _ENDLESS_STOCK, "hotels": _ENDLESS_STOCK}
        if self.flat_income_tax:
            changes["squares"] = [
                {k: value for k, value in square.to_data().items() if k != "or_percent_of_worth"}
                for square in edition.squares
            ]
        has_card = any(card.effect == "railroad_of_choice" for card in edition.community_chest)
        if self.railroad_card and not has_card and edition.of_kind("railroad"):
            changes["community_chest"] = [*edition.community_chest, _RAILROAD_CARD]
        return edition.replace(**changes, description=edition.description) if changes else edition


RulesLike = RuleSet | PathLike


def rule_sets() -> dict[str, Path]:
    """The built-in rule sets.

    Returns
    -------
    dict
        The path of the file of each, by name.

    Examples
    --------
    >>> monopoly.rule_sets()["family"].name
    'family.toml'
    """
    return RuleSet.built_in()


def load_rules(source: RulesLike = DEFAULT_RULES) -> RuleSet:
    """A built-in rule set, or the one in a file.

    Parameters
    ----------
    source : str, path or RuleSet
        A built-in's name, or a TOML, JSON or YAML file of settings. They override the defaults,
        or those of the built-in that the file names as its `base`.

    Returns
    -------
    RuleSet

    Examples
    --------
    >>> monopoly.load_rules("family").auctions
    False
    """
    rules = RuleSet.load(source)
    if rules is not source:
        note_idle_rules(rules)
    return rules


def note_idle_rules(*rule_sets: RuleSet) -> None:
    """Point out a setting that has no effect under any of these rule sets."""
    amount = max(each.jackpot_minimum for each in rule_sets)
    if amount and not any(each.free_parking_jackpot for each in rule_sets):
        _note_idle_minimum(amount)


def note_idle_opening(*rule_sets: RuleSet) -> None:
    """For games from a position, point out where these differ in the set-up, which is skipped."""
    for key in ("starting_cash", "dealt_deeds", "pay_for_dealt_deeds"):
        if len({getattr(each, key) for each in rule_sets}) > 1:
            logging.getLogger(__name__).warning("%s does nothing in a game from a position.", key)


def note_idle_trading(*tables: Sequence[Strategy]) -> None:
    """For one who asks about `trading`, point out if no table has two seats that would trade."""
    if all(sum(seat.trades for seat in table) < 2 for table in tables):
        logging.getLogger(__name__).warning(
            "trading does nothing, since %s never trades. Name a strategy that does, such as "
            "default or expert.",
            next(seat.name for seat in tables[0] if not seat.trades),
        )


@cache  # One command loads its rules several times, and one note is enough.
def _note_idle_minimum(amount: int) -> None:
    logging.getLogger(__name__).warning(
        "jackpot_minimum = %d does nothing unless free_parking_jackpot is true.", amount
    )
