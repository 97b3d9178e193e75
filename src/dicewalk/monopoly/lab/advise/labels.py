"""Says what a draft does, as a player would say it."""

from collections.abc import Iterable, Iterator

from dicewalk.monopoly.engine.codes import BANK
from dicewalk.monopoly.lab.advise.drafts import Act, Draft
from dicewalk.monopoly.model.edition import Edition
from dicewalk.monopoly.model.limits import HOTEL


def label(start: Draft, draft: Draft, seat: int) -> str:
    """Such as "Build 3 houses on orange, mortgaging Reading Railroad"."""
    own = [act for act in draft.acts if act.seat == seat or act.verb == "win"]
    deals = [phrase for act in own if (phrase := _deal(act, start, draft, seat))]
    leaving = [phrase for act in own if (phrase := _way_out(act, start.board))]
    sold, built = _buildings(start, draft, seat, -1), _buildings(start, draft, seat, 1)
    pledged, lifted = (_mortgages(start, draft, seat, now) for now in (True, False))
    ends = [*deals, *[f"build {built}"] * bool(built), *leaving]
    means = [
        ("sell", "selling", sold),
        ("mortgage", "mortgaging", pledged),
        ("lift the mortgage on", "lifting the mortgage on", lifted),
    ]
    if ends:
        parts = [", then ".join(ends), *(f"{doing} {what}" for _, doing, what in means if what)]
    else:
        parts = [f"{do} {what}" for do, _, what in means if what]
    staying = any(act.verb == "roll" for act in own)
    text = ", ".join(parts) or "do nothing" + ": stay in jail and roll for doubles" * staying
    return text[0].upper() + text[1:]


def sequel(start: Draft, draft: Draft, seat: int) -> str:
    """The cash and buildings that the seat is left with, and what the others do in reply."""
    board = start.board
    changed = [
        streets
        for streets in draft.sets(seat)
        if any(draft.titles[each].level != start.titles[each].level for each in streets)
    ]
    levels = [
        f"{_level(draft.titles[each].level)} on {board.squares[each].name}"
        for streets in changed
        for each in streets
    ]
    left = listed([money(board, draft.cash(seat)), *levels])
    no_deed_sold = draft.held(BANK) == start.held(BANK)
    replies, scarce = [], no_deed_sold and draft.stage.hammer_price > 0
    for rival in draft.rivals(seat):
        new = draft.new_sets(start, rival)
        sets = listed(_spaced(name) for name, each in board.colour_sets.items() if each in new)
        built = _buildings(start, draft, rival, 1)
        doings = [f"completes {sets}"] * bool(sets) + [f"builds {built}"] * bool(built)
        if doings:
            replies.append(f" Player {rival + 1} {', and '.join(doings)}.")
        scarce |= bool(built) and not sets
    replies += [" Houses are short, so they go to auction."] * scarce
    if any(act.verb == "roll" for act in draft.acts):
        replies.append(" You stay in jail and roll for doubles.")
    return f"That leaves {left}.{''.join(replies)}"


def money(board: Edition, amount: int) -> str:
    return f"{board.currency}{amount:,}"


def _deal(act: Act, start: Draft, draft: Draft, seat: int) -> str:
    board = start.board
    deed = board.squares[act.square]
    match act.verb:
        case "trade":
            return _trade(act, board)
        case "buy":
            return f"buy {deed.name} for {money(board, deed.price)}"
        case "win" if act.seat == seat:
            return f"win {deed.name} for {money(board, act.cash)}"
        case "win":
            return f"let Player {act.seat + 1} have {deed.name} for {money(board, act.cash)}"
        case "decline" if not start.stage.setup.rules.auctions:
            return f"leave {deed.name} with the bank"
        case "decline" | "bid":
            owner = draft.titles[act.square].owner
            who = "nobody" if owner < 0 else "you" if owner == seat else f"Player {owner + 1}"
            what = "let {} go to auction" if act.verb == "decline" else "make no bid for {}"
            return f"{what.format(deed.name)}, which {who} would win"
    return ""


def _trade(act: Act, board: Edition) -> str:
    def side(deeds: Iterable[int], cards: int, cash: int) -> str:
        names = [board.squares[square].name for square in deeds]
        names += [_count(cards, "jail card")] * (cards > 0) + [money(board, cash)] * (cash > 0)
        return listed(names) or "nothing"

    assert act.partner is not None
    give = side(act.give, act.jail_cards, act.cash)
    take = side(act.take, -act.jail_cards, -act.cash)
    return f"give Player {act.partner + 1} {give} for {take}"


def _way_out(act: Act, board: Edition) -> str:
    ways = {"pay": f"pay {money(board, board.jail_fine)}", "card": "use a card"}
    return f"{ways[act.verb]} to leave jail" if act.verb in ways else ""


def _buildings(start: Draft, draft: Draft, seat: int, sign: int) -> str:
    """What the seat has put up, or with a sign of -1 taken down."""
    board, most = start.board, start.stage.setup.rules.houses_before_hotel

    def phrases() -> Iterator[str]:
        for name, streets in board.colour_sets.items():
            steps = {s: (start.titles[s].level, draft.titles[s].level)[::sign] for s in streets}
            rises = {s: (low, high) for s, (low, high) in steps.items() if low < high}
            if rises and draft.held(seat, streets):
                houses = sum(min(high, most) - low for low, high in rises.values())
                hotels = sum(high == HOTEL for _, high in rises.values())
                what = [_count(n, noun) for n, noun in ((houses, "house"), (hotels, "hotel")) if n]
                where = board.squares[min(rises)].name if len(rises) == 1 else _spaced(name)
                yield f"{listed(what)} on {where}"

    return listed(phrases())


def _mortgages(start: Draft, draft: Draft, seat: int, now: bool) -> str:
    return listed(
        start.board.squares[square].name
        for square in sorted(draft.held(seat))
        if start.titles[square].mortgaged != draft.titles[square].mortgaged == now
    )


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _level(level: int) -> str:
    return "a hotel" if level == HOTEL else _count(level, "house") if level else "nothing"


def _count(number: int, noun: str) -> str:
    return f"a {noun}" if number == 1 else f"{number} {noun}s"


def listed(items: Iterable[str]) -> str:
    words = list(items)
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
