"""A game in progress, between two turns."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    ValidationInfo,
    field_validator,
)

from dicewalk.core.errors import InputError, blame, excerpt, suggest, whole_number
from dicewalk.core.models import Model, Name, Whole
from dicewalk.core.reading import PathLike
from dicewalk.monopoly.model.edition import Edition, editions, load_edition
from dicewalk.monopoly.model.entries import SquareLike, keyword
from dicewalk.monopoly.model.limits import HOTEL, JAIL_TRIES, MAX_PLAYERS
from dicewalk.monopoly.model.rules import DEFAULT_RULES, RuleSet

MAX_CASH = 10**17
"""At the start of play. A game may end with more, so the model itself allows more."""

_MAX_NAME = 40
_JAIL_SIDES: dict[object, bool] = {"in_jail": True, "just_visiting": False}


def _hotel_as_number(level: object) -> object:
    return HOTEL if keyword(level) == "hotel" else level


def _as_list(given: object) -> object:
    return [given] if isinstance(given, int | str) else given


def _player_name(name: str) -> str | None:
    name = " ".join(name.split())
    if len(name) > _MAX_NAME:
        raise InputError(f"it may have {_MAX_NAME} characters at most.")
    if name.isdecimal():
        raise InputError("a number would be taken for a seat's. Use a letter too.")
    return name or None


def _read_edition(given: object) -> object:
    """A name here is a built-in's, so that a position from elsewhere opens no file."""
    if not isinstance(given, str):
        return given
    if (name := given.strip().lower().replace("_", "-")) not in editions():
        raise InputError(f"{excerpt(given)} is not built in. {suggest(name, editions())}")
    return load_edition(name)


def _edition_data(edition: Edition) -> object:
    built_in = edition.name in editions() and edition == load_edition(edition.name)
    return edition.name if built_in else edition.to_data()


def _read_rules(given: object) -> object:
    """A built-in's name, or settings that change the built-in which they name as their `base`."""
    given = {"base": given} if isinstance(given, str) else given
    if not isinstance(given, Mapping):
        return given
    changes = {str(keyword(key)): value for key, value in given.items()}
    base = RuleSet.load(RuleSet.built_in_name(changes.pop("base", DEFAULT_RULES)))
    name = ", ".join([base.name, *(f"{key}={value}".lower() for key, value in changes.items())])
    return base.replace(**{"name": name[:200], **changes})


Cash = Annotated[Whole, Field(ge=0)]
Level = Annotated[Whole, Field(ge=0, le=HOTEL), BeforeValidator(_hotel_as_number)]
DeckName = Annotated[Literal["chance", "community_chest"], BeforeValidator(keyword)]


class Holdings(Model):
    """One player's part of a position. In `houses`, 5 is a hotel."""

    name: Annotated[Name, AfterValidator(_player_name)] | None = None
    cash: Cash = 0
    square: SquareLike = 0
    owns: tuple[SquareLike, ...] = ()
    houses: dict[SquareLike, Level] = Field(default_factory=dict)
    mortgaged: tuple[SquareLike, ...] = ()
    in_jail: bool = False
    jail_tries: Annotated[Whole, Field(ge=0, lt=JAIL_TRIES)] = 0
    passed_go: bool = True
    """Until then a player does not roll the Speed Die."""
    jail_cards: tuple[DeckName, ...] = ()
    bankrupt: bool = False
    trades: bool = True
    refuses: Annotated[tuple[Whole | Name, ...], BeforeValidator(_as_list)] = ()
    """The players with whom this one will not trade."""

    def model_post_init(self, context: object) -> None:
        if self.bankrupt and (self.cash or self.owns or self.jail_cards or self.in_jail):
            raise InputError("a bankrupt player has no cash, deeds or cards, and is not in jail.")
        if not self.bankrupt and "cash" not in self.model_fields_set:
            raise InputError("'cash' is missing.")
        if self.jail_tries and not self.in_jail:
            raise InputError("'jail_tries' is only for a player with in_jail = true.")


class Position(Model):
    """The players in seat order, whose turn it is, counting from 1, and the game being played.

    Parameters
    ----------
    **keys
        The attributes, as a position's file has them: see `docs/advice.md`. Each `player` has
        `cash`, and may have `name`, `square`, `owns`, `houses`, `mortgaged`, `in_jail`,
        `jail_tries`, `jail_cards`, `passed_go`, `bankrupt`, `trades` or `refuses`. Whatever plays
        on from the position uses its `edition` and `rules`, if it has them.

    Examples
    --------
    >>> two = monopoly.Position(player=[{"cash": 900, "owns": ["Boardwalk"]}, {"cash": 700}])
    >>> monopoly.simulate(position=two, games=100, seed=1).players
    2
    """

    player: tuple[Holdings, ...]
    turn: Whole = 1
    jackpot: Cash = 0
    edition: (
        Annotated[Edition, BeforeValidator(_read_edition), PlainSerializer(_edition_data)] | None
    ) = Field(None, repr=False)
    rules: Annotated[RuleSet, BeforeValidator(_read_rules)] | None = Field(None, repr=False)

    @field_validator("turn", mode="before")
    @classmethod
    def _turn_by_name(cls, turn: object, info: ValidationInfo) -> object:
        players = info.data.get("player")
        return _seat_of(turn, _names(players)) + 1 if players and isinstance(turn, str) else turn

    def model_post_init(self, context: object) -> None:
        whole_number(len(self.player), "the number of players", 2, MAX_PLAYERS)
        whole_number(self.turn, "turn", 1, len(self.player))
        who = row_names(self, len(self.player))
        if self.player[self.turn - 1].bankrupt:
            raise InputError(f"turn: {who[self.turn - 1]} is bankrupt. Name another.")
        for name, count in Counter(name.casefold() for name in self.names).items():
            if count > 1:
                raise InputError(f"two players are called {excerpt(name)}. Rename one.")
        for seat, player in enumerate(self.player):
            with blame(f"{who[seat]}: refuses"):
                if seat in map(self.seat, player.refuses):
                    raise InputError("it must list other players.")

    @property
    def names(self) -> tuple[str, ...]:
        """Each player's name, or "Player 2" and so on for those who have none."""
        return _names(self.player)

    def seat(self, player: int | str) -> int:
        """A player's seat.

        Parameters
        ----------
        player
            Their name in any case, or their number counting from 1.

        Returns
        -------
        int
            Counting from 0, as in an `Offer`.

        Examples
        --------
        >>> monopoly.Position(player=[{"cash": 900}, {"name": "Ann", "cash": 700}]).seat("ann")
        1
        """
        return _seat_of(player, self.names)

    def checked(self, edition: Edition, rules: RuleSet) -> Self:
        """This position, if it could arise in a game.

        Parameters
        ----------
        edition, rules
            That game, already loaded. `load_position` takes names and files too.

        Returns
        -------
        Position
            With every square given by its number.

        Examples
        --------
        >>> two = monopoly.Position(player=[{"cash": 900, "owns": ["Boardwalk"]}, {"cash": 700}])
        >>> two.checked(monopoly.load_edition(), monopoly.load_rules()).player[0].owns
        (39,)
        """
        edition = rules.modify(edition)
        players, who = [], row_names(self, len(self.player))
        for name, player in zip(who, self.player, strict=True):
            with blame(name):
                whole_number(player.cash, "cash", 0, MAX_CASH)
                players.append(_numbered(_with_side_of_jail(player, edition), edition))
        whole_number(self.jackpot, "jackpot", 0, MAX_CASH)
        _check_owners(players, who, edition)
        for name, player in zip(who, players, strict=True):
            with blame(name):
                _check_buildings(player, edition, rules)
                whole_number(player.jail_tries, "jail_tries", 0, rules.jail_rolls - 1)
        _check_stock(players, edition)
        _check_jail_cards(players, edition, rules)
        if sum(not player.bankrupt for player in players) < 2:
            raise InputError("the game is over: fewer than two players are left.")
        if 0 < rules.bankruptcies_to_end <= sum(player.bankrupt for player in players):
            raise InputError(
                f"the game is over: these rules end it at bankruptcy {rules.bankruptcies_to_end}."
            )
        if self.jackpot and not rules.free_parking_jackpot:
            raise InputError("jackpot: these rules have none. Set free_parking_jackpot to true.")
        return self.model_copy(update={"player": tuple(players)})


PositionLike = Position | PathLike


def player_names(position: Position | None, seats: int) -> tuple[str, ...]:
    """What to call each seat of a game, which may have had no position to start from."""
    return position.names if position else tuple(f"Player {n + 1}" for n in range(seats))


def row_names(position: Position | None, seats: int) -> list[str]:
    """The same for a CSV file or a message, where a seat with no name is "player 2"."""
    given = [each.name for each in position.player] if position else [None] * seats
    return [name or f"player {number}" for number, name in enumerate(given, 1)]


def apart_from(label: str, names: Iterable[str]) -> list[str]:
    """The seats' names, for a table that has `label` beside them, which may be a name too."""
    return [
        f"{name} (player {number})" if name.casefold() == label.casefold() else name
        for number, name in enumerate(names, 1)
    ]


def refusal_to_trade(position: Position, *pair: int) -> str | None:
    """Why two seats can make no trade, if one of them will not."""
    for one, other in (pair, pair[::-1]):
        player, name = position.player[one], position.names[one]
        if not player.trades:
            return f"{name} does not trade"
        if other in map(position.seat, player.refuses):
            return f"{name} will not trade with {position.names[other]}"
    return None


def _names(players: Iterable[Holdings]) -> tuple[str, ...]:
    return tuple(each.name or f"Player {number}" for number, each in enumerate(players, 1))


def _seat_of(player: object, names: Sequence[str]) -> int:
    if not isinstance(player, str):
        return whole_number(player, "the player", 1, len(names)) - 1
    wanted = unicodedata.normalize("NFC", " ".join(player.split())).casefold()
    for seat, name in enumerate(names):
        if wanted in (name.casefold(), str(seat + 1)):
            return seat
    raise InputError(f"there is no player {excerpt(player)}. {suggest(player, names)}")


def _deeds(key: str, squares: Iterable[int | str], edition: Edition) -> tuple[int, ...]:
    deeds: list[int] = []
    with blame(key):
        for number in map(edition.find, squares):
            name = edition.squares[number].name
            if not edition.squares[number].is_deed:
                raise InputError(f"{name} ({number}) cannot be owned.")
            if number in deeds:
                raise InputError(f"{name} is listed twice.")
            deeds.append(number)
    return tuple(deeds)


def _with_side_of_jail(player: Holdings, edition: Edition) -> Holdings:
    """Read a square of "in jail" or "just visiting", unless the board has one of that name."""
    written = keyword(player.square)
    named = any(keyword(square.name) == written for square in edition.squares)
    if written not in _JAIL_SIDES or named or edition.jail is None or player.bankrupt:
        return player
    jailed = _JAIL_SIDES[written]
    if "in_jail" in player.model_fields_set and player.in_jail != jailed:
        raise InputError(f"square: {excerpt(player.square)} contradicts 'in_jail'. Remove one.")
    return player.model_copy(update={"square": edition.jail, "in_jail": jailed})


def _numbered(player: Holdings, edition: Edition) -> Holdings:
    changes: dict[str, Any] = {"square": _square(player, edition)}
    for key in ("owns", "houses", "mortgaged"):
        changes[key] = _deeds(key, getattr(player, key), edition)
        for number in set(changes[key]) - set(changes["owns"]):
            name = edition.squares[number].name
            raise InputError(f"{key}: the player does not own {name}. Add it to 'owns'.")
    levels = zip(changes["houses"], player.houses.values(), strict=True)
    changes["houses"] = {number: level for number, level in levels if level}
    return player.model_copy(update=changes)


def _square(player: Holdings, edition: Edition) -> int:
    with blame("square"):
        square = edition.find(player.square)
    if not player.in_jail:
        if edition.squares[square].kind == "go_to_jail":
            raise InputError("square: no token rests on Go To Jail. Write in_jail = true instead.")
        return square
    if edition.jail is None or ("square" in player.model_fields_set and square != edition.jail):
        raise InputError("a player with in_jail = true must be on the Jail square.")
    return edition.jail


def _check_owners(players: list[Holdings], names: list[str], edition: Edition) -> None:
    owners: dict[int | str, str] = {}
    for who, player in zip(names, players, strict=True):
        for deed in player.owns:
            if owners.setdefault(deed, who) != who:
                name = edition.squares[int(deed)].name
                raise InputError(f"{name} has two owners: {owners[deed]} and {who}.")


def _check_buildings(player: Holdings, edition: Edition, rules: RuleSet) -> None:
    most = rules.houses_before_hotel
    for number, level in player.houses.items():
        square = edition.squares[int(number)]
        if square.kind != "street":
            raise InputError(f"houses: {square.name} is not a street, so takes no buildings.")
        if most < level < HOTEL:
            raise InputError(
                f"houses: {square.name} has {level}, and under these rules a hotel follows {most}. "
                'Write "hotel" for one.'
            )
        streets = {edition.squares[n].name: n for n in edition.colour_sets[square.group]}
        for name, street in streets.items():
            if street not in player.owns:
                raise InputError(f"houses: {square.name} needs the whole set, so {name} too.")
            if street in player.mortgaged:
                raise InputError(f"houses: {square.name} is built on while {name} is mortgaged.")
        levels = {name: player.houses.get(street, 0) for name, street in streets.items()}
        if min(max(levels.values()), most + 1) - min(levels.values()) > 1:
            listed = ", ".join(f"{name} {level}" for name, level in levels.items())
            raise InputError(f"houses: they are uneven ({listed}). They may differ by one at most.")


def _check_stock(players: list[Holdings], edition: Edition) -> None:
    levels = [level for player in players for level in player.houses.values()]
    built = {"houses": sum(n for n in levels if n < HOTEL), "hotels": levels.count(HOTEL)}
    for kind, count in built.items():
        if count > getattr(edition, kind):
            raise InputError(
                f"there are {count} {kind} on the board, and the game has only "
                f"{getattr(edition, kind)}. Remove some, or set building_limit to false."
            )


def _check_jail_cards(players: list[Holdings], edition: Edition, rules: RuleSet) -> None:
    for deck, held in Counter(deck for player in players for deck in player.jail_cards).items():
        printed = sum(card.effect == "jail_free" for card in edition.decks[deck])
        if rules.jail_card_price:
            raise InputError("jail_cards: under these rules they are sold at once, never held.")
        if not printed or (held > printed and rules.cards == "cycled"):
            raise InputError(f"jail_cards: {held} from {deck} are held, and it has {printed}.")
