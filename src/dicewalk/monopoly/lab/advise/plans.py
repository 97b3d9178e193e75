"""A move that the user names, and its reading."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from dicewalk.core.errors import InputError, blame, excerpt, near, whole_number
from dicewalk.monopoly.lab.advise.acts import Act, traders
from dicewalk.monopoly.lab.advise.afterstate import Afterstate
from dicewalk.monopoly.lab.advise.trades import Trades, as_trades
from dicewalk.monopoly.model.edition import Edition
from dicewalk.monopoly.model.entries import keyword
from dicewalk.monopoly.model.limits import HOTEL, MAX_DEEDS
from dicewalk.monopoly.model.position import refusal_to_trade
from dicewalk.monopoly.players.answers import read_deed, read_offer
from dicewalk.monopoly.players.player import WAYS_OUT, DeedLike, Offer, WayOut

Buildings = Mapping[str, int] | Sequence[str] | str

_AMONG_THREE = " For a deal among three, give what you pay each as --cash PLAYER=AMOUNT."


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A move for `advise` to judge. Its parts are made in the order below.

    Where the cash falls short of a price, a building or a lift, spare deeds are mortgaged. Any
    buildings on the set of a street that is traded are sold first, on either side.

    Parameters
    ----------
    sell : mapping, or list of str
        Buildings to sell, given as for `build`.
    mortgage : list of str or int
        Deeds to mortgage, by name or by square.
    trade : Offer, or list of Offer
        A trade, from the side of the player who is advised. Its partner is a seat, counting from
        0, or with None whoever owns the deeds to be taken. Several make one deal among more
        players, in which a partner may be given another partner's deeds.
    lift : list of str or int
        Deeds whose mortgages to lift.
    build : mapping, or list of str
        How many buildings to add to each colour set or street, as `{"orange": 3}` or
        `"orange=3"`. A name alone adds one to each street. A hotel counts as one.
    jail : {"roll", "pay", "card"}, optional
        What a jailed player does, if it is their turn. By default, what an expert would.

    Examples
    --------
    >>> deal = monopoly.Offer(0, take=["New York"], cash=400)
    >>> monopoly.Plan(trade=deal, build={"orange": 3}).build
    {'orange': 3}
    """

    sell: Buildings = ()
    mortgage: Sequence[DeedLike] | str = ()
    trade: Offer | Sequence[Offer] | None = None
    lift: Sequence[DeedLike] | str = ()
    build: Buildings = ()
    jail: WayOut | None = None


def follow(plan: Plan | Offer, start: Afterstate, seat: int) -> Afterstate:
    """The game after a plan, in which a trade's partner builds on any set that it completes."""
    plan = Plan(trade=plan) if isinstance(plan, Offer) else plan
    if not isinstance(plan, Plan):
        raise InputError(f"a move to judge is a Plan or an Offer, not {excerpt(plan)}.")
    after, board, who = start, start.board, start.names[seat]
    for name, streets, count in _buildings("sell", plan.sell, board):
        for done in range(count):
            with blame(f"{who} cannot sell {_more_than(done)}from {name}"):
                after = after.sell(seat, streets)
    for square in _deeds("mortgage", plan.mortgage, board):
        with blame(f"{who} cannot mortgage {board.squares[square].name}"):
            after = after.then(Act(seat, "mortgage", square))
    if plan.trade is not None:
        with blame(f"{who} cannot trade"):
            after = after.traded(_trades(plan.trade, after, seat))
    lifts = _deeds("lift", plan.lift, board)
    for square in lifts:
        with blame(f"{who} cannot lift the mortgage on {board.squares[square].name}"):
            if not (square in after.held(seat) and _just_lifted(square, start, after)):
                after = after.lift(seat, square, lifts)
    builds = list(_buildings("build", plan.build, board))
    keep = lifts + [street for _, streets, _ in builds for street in streets]
    for name, streets, count in builds:
        for done in range(count):
            with blame(f"{who} cannot build {_more_than(done)}on {name}"):
                after = after.build(seat, after.next_street(streets), keep)
    after = after.developed(start, [s for s in traders(after.acts) if s != seat or not builds])
    if plan.jail not in (None, *WAYS_OUT):
        raise InputError(f"jail: it must be roll, pay or card, not {excerpt(plan.jail)}.")
    with blame(f"{who} cannot leave jail"):
        return after.answered_jail(seat, plan.jail)


def _more_than(done: int) -> str:
    return f"more than {done} " if done else ""


def _just_lifted(square: int, start: Afterstate, after: Afterstate) -> bool:
    """One who receives a mortgaged deed may have lifted it on the spot."""
    return start.deeds[square].mortgaged and not after.deeds[square].mortgaged


def _deeds(verb: str, deeds: Iterable[DeedLike] | DeedLike, board: Edition) -> list[int]:
    with blame(verb):
        listed = deeds if isinstance(deeds, list | tuple | set) else [deeds]
        squares = [read_deed(deed, board) for deed in listed]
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


def _trades(given: Offer | Sequence[Offer], now: Afterstate, seat: int) -> Trades:
    offers: list[Offer] = []
    several = isinstance(given, list | tuple) and not isinstance(given, Offer)
    for offer in given if several else [given]:
        if not isinstance(offer, Offer):
            raise InputError(f"a trade is an Offer, not {excerpt(offer)}.")
        offers.append(offer)
    owners: dict[int, int] = {}
    cash, cards = Counter[int](), Counter[int]()
    taken = [square for offer in offers for square in _deeds("take", offer.take, now.board)]
    for offer in offers:
        give, take = _deeds("give", offer.give, now.board), _deeds("take", offer.take, now.board)
        bare = offer._replace(partner=offer.partner or 0, give=(), take=())
        terms = read_offer(bare, now.board)
        if offer.partner is None:
            partner = _usual_partner(now, seat, take[:1] or taken, terms.jail_cards < 0)
        elif (partner := terms.partner or 0) not in now.rivals(seat):
            raise InputError("the partner must be another player who is still in the game.")
        for square in give + take:
            holder, taker = (seat, partner) if square in give else (partner, seat)
            owner = _owner(now, square, taker)
            if owner != holder and not (len(offers) > 1 and square in give):
                raise InputError(
                    f"{now.board.squares[square].name} belongs to {now.names[owner]}, not to "
                    f"{now.names[holder]}.{'' if square in give else _AMONG_THREE}"
                )
            if owners.setdefault(square, taker) != taker:
                raise InputError(f"{now.board.squares[square].name} cannot go to two players.")
        cash[partner] += terms.amount
        cards[partner] += terms.jail_cards
    trades, position = as_trades(now, seat, owners, cash, cards), now.stage.setup.position
    for trade in trades:
        assert position
        assert trade.partner is not None
        if cause := refusal_to_trade(position, trade.seat, trade.partner):
            raise InputError(f"the position says that {cause}.")
    return trades


def _usual_partner(now: Afterstate, seat: int, taken: list[int], takes_card: bool) -> int:
    """The one owner of what is taken, or else the only rival."""
    rivals = now.rivals(seat)
    holders = {each for each in rivals if takes_card and now.stage.facts.seat(each).jail_cards}
    partner, *others = {now.deeds[square].owner for square in taken} or holders or rivals
    if others:
        raise InputError("say which player it is with, by --with or as the Offer's partner.")
    return partner


def _owner(now: Afterstate, square: int, taker: int) -> int:
    name, owner = now.board.squares[square].name, now.deeds[square].owner
    if owner < 0:
        raise InputError(f"{name} belongs to the bank.")
    if owner == taker:
        raise InputError(f"{name} already belongs to {now.names[owner]}, who would be getting it.")
    return owner
