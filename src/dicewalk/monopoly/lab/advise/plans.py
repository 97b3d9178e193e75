"""A move that the user names, and its reading."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from dicewalk.core.errors import InputError, blame, excerpt, near, whole_number
from dicewalk.monopoly.lab.advise.drafts import Act, Draft, IllegalError
from dicewalk.monopoly.model.edition import Edition
from dicewalk.monopoly.model.entries import keyword
from dicewalk.monopoly.model.limits import HOTEL, MAX_DEEDS
from dicewalk.monopoly.players.answers import READERS, WAYS_OUT, read_step
from dicewalk.monopoly.players.player import DeedLike, Offer, WayOut

Buildings = Mapping[str, int] | Sequence[str] | str


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A move for `advise` to judge. Its parts are made in the order below.

    Where the cash falls short of a price, a building or a lift, spare deeds are mortgaged.

    Parameters
    ----------
    sell : mapping, or list of str
        Buildings to sell, given as for `build`.
    mortgage : list of str or int
        Deeds to mortgage, by name or by square.
    trade : Offer
        A trade, from the side of the player who is advised. Its partner is a seat, counting from
        0. With a partner of None, it is whoever owns the deeds to be taken.
    lift : list of str or int
        Deeds whose mortgages to lift.
    build : mapping, or list of str
        How many buildings to add to each colour set or street, as `{"orange": 3}` or
        `"orange=3"`. A name alone adds one to each street. A hotel counts as one.
    jail : {"roll", "pay", "card"}
        What a jailed player does, if it is their turn.

    Examples
    --------
    >>> deal = monopoly.Offer(0, take=["New York"], cash=400)
    >>> monopoly.Plan(trade=deal, build={"orange": 3}).build
    {'orange': 3}
    """

    sell: Buildings = ()
    mortgage: Sequence[DeedLike] | str = ()
    trade: Offer | None = None
    lift: Sequence[DeedLike] | str = ()
    build: Buildings = ()
    jail: WayOut = "roll"


def follow(plan: Plan, start: Draft, seat: int) -> Draft:
    """The draft of a plan, in which a trade's partner builds on any set that it completes."""
    draft, board, who = start, start.board, f"player {seat + 1}"
    for name, streets, count in _buildings("sell", plan.sell, board):
        for done in range(count):
            with blame(f"{who} cannot sell {f'more than {done} ' * bool(done)}from {name}"):
                tallest = max(streets, key=lambda street: draft.titles[street].level)
                draft = draft.then(Act(seat, "sell", tallest))
    for square in _deeds("mortgage", plan.mortgage, board):
        with blame(f"{who} cannot mortgage {board.squares[square].name}"):
            draft = draft.then(Act(seat, "mortgage", square))
    builders = []
    if plan.trade is not None:
        with blame(f"{who} cannot trade"):
            trade = _trade(plan.trade, draft, seat)
            draft = draft.traded(trade)
        builders = [seat] * (not plan.build) + [trade.partner or 0]
    lifts = _deeds("lift", plan.lift, board)
    for square in lifts:
        with blame(f"{who} cannot lift the mortgage on {board.squares[square].name}"):
            if not (square in draft.held(seat) and _just_lifted(square, start, draft)):
                draft = draft.lift(seat, square, lifts)
    builds = list(_buildings("build", plan.build, board))
    keep = lifts + [street for _, streets, _ in builds for street in streets]
    for name, streets, count in builds:
        for done in range(count):
            with blame(f"{who} cannot build {f'more than {done} ' * bool(done)}on {name}"):
                draft = draft.build(seat, draft.next_street(streets), keep)
    draft = draft.developed(start, builders)
    if not isinstance(plan.jail, str) or plan.jail not in WAYS_OUT:
        raise InputError(f"jail: it must be roll, pay or card, not {excerpt(plan.jail)}.")
    if plan.jail != "roll":
        with blame(f"{who} cannot leave jail"):
            draft = leave_jail(draft, seat, plan.jail)
    return draft


def faces_jail(draft: Draft, seat: int) -> bool:
    position = draft.stage.setup.position
    return bool(position and position.turn == seat + 1 and position.player[seat].in_jail)


def leave_jail(draft: Draft, seat: int, way: Literal["pay", "card"]) -> Draft:
    if not faces_jail(draft, seat):
        raise IllegalError("they must be in jail, and the next to roll.")
    return draft.with_cash(seat, draft.board.jail_fine * (way == "pay")).then(Act(seat, way))


def _just_lifted(square: int, start: Draft, draft: Draft) -> bool:
    """One who receives a mortgaged deed may have lifted it on the spot."""
    return start.titles[square].mortgaged and not draft.titles[square].mortgaged


def _deeds(verb: str, deeds: Iterable[DeedLike] | DeedLike, board: Edition) -> list[int]:
    with blame(verb):
        listed = deeds if isinstance(deeds, list | tuple | set) else [deeds]
        squares = [read_step(("lift", deed), board).square or 0 for deed in listed]
        for square in squares:
            if not board.squares[square].is_deed:
                raise InputError(f"{board.squares[square].name} cannot be owned.")
        return list(dict.fromkeys(squares))


def _buildings(
    verb: str, given: Buildings, board: Edition
) -> Iterator[tuple[str, tuple[int, ...], int]]:
    """Each set or street, with its squares and the number of buildings."""
    pairs: Iterable[tuple[str, object]]
    if isinstance(given, Mapping):
        pairs = given.items()
    else:
        texts = given if isinstance(given, list | tuple) else [given]
        split = (str(text).partition("=") for text in texts)
        pairs = ((name, _number(count) if equals else None) for name, equals, count in split)
    for written, count in pairs:
        with blame(verb):
            name, streets = _streets(written, board)
            count = len(streets) if count is None else count
            count = whole_number(count, f"the number on {name}", 1, HOTEL * MAX_DEEDS)
        yield name, streets, count


def _number(text: str) -> int | str:
    return int(text) if text.strip().isdecimal() and len(text) < 9 else text


def _streets(written: str, board: Edition) -> tuple[str, tuple[int, ...]]:
    if (colour := str(keyword(written))) in board.colour_sets:
        return colour.replace("_", " "), board.colour_sets[colour]
    try:
        square = board.find(written)
    except InputError:
        if close := near(str(written), board.colour_sets):
            hint = " or ".join(map(repr, close))
            raise InputError(f"there is no set {excerpt(written)}. Did you mean {hint}?") from None
        raise
    if board.squares[square].kind != "street":
        raise InputError(f"{board.squares[square].name} is not a street, so takes no buildings.")
    return board.squares[square].name, (square,)


def _trade(offer: Offer, draft: Draft, seat: int) -> Act:
    if not isinstance(offer, Offer):
        raise InputError(f"a trade is an Offer, not {excerpt(offer)}.")
    board, named = draft.board, offer.partner is not None
    give, take = _deeds("give", offer.give, board), _deeds("take", offer.take, board)
    terms = READERS["trade"](offer._replace(partner=offer.partner or 0, give=(), take=()), board)
    partners = [terms.partner] if named else [draft.titles[s].owner for s in take]
    if len(partners := partners or list(draft.rivals(seat))) > 1 and not take:
        raise InputError("say which player it is with.")
    for square in give + take:
        name, owner = board.squares[square].name, draft.titles[square].owner
        if owner < 0:
            raise InputError(f"{name} belongs to the bank.")
        if square in take and owner == seat:
            raise InputError(f"{name} already belongs to player {seat + 1}, who is being advised.")
        if owner != (meant := seat if square in give else partners[0] or 0):
            raise InputError(f"{name} belongs to player {owner + 1}, not to player {meant + 1}.")
    return Act(
        seat, "trade", 0, terms.amount, partners[0], tuple(give), tuple(take), terms.jail_cards
    )
