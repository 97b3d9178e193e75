"""Finds the builds, mortgages and trades that the network thinks worth playing out."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import cast

from dicewalk.monopoly.lab.advise.drafts import Act, Draft, IllegalError, Verb
from dicewalk.monopoly.lab.advise.trades import trades

_BUILDS, _MORTGAGES, _TRADES = 6, 2, 4


def shortlist(start: Draft, seat: int) -> list[Draft]:
    def best(drafts: Iterable[Draft], most: int) -> list[Draft]:
        return sorted(drafts, key=lambda draft: -draft.chances[seat])[:most]

    return [
        _own_business(start, seat),
        *best(_builds(start, seat), _BUILDS),
        *best(_mortgages(start, seat), _MORTGAGES),
        *best(trades(start, seat), _TRADES),
    ]


def _own_business(start: Draft, seat: int) -> Draft:
    """What an expert would do, which may involve several sets."""
    steps = start.stage.copy().own_business(seat)
    return start.then(*(Act(seat, cast(Verb, s.action.name.lower()), s.square or 0) for s in steps))


def _builds(start: Draft, seat: int) -> Iterator[Draft]:
    """For each set: the network's choice, each full row, all the cash, and all that can be had."""
    for streets in start.sets(seat):
        if ladder := list(start.ladder(seat, streets)):
            rows = [each for each in ladder if len({each.titles[s].level for s in streets}) == 1]
            unaided = [each for each in ladder if all(a.verb != "mortgage" for a in each.acts)]
            favourite = max(ladder, key=lambda draft: draft.chances[seat])
            yield from dict.fromkeys([favourite, *rows, *unaided[-1:], ladder[0], ladder[-1]])


def _mortgages(start: Draft, seat: int) -> Iterator[Draft]:
    """Lift one, lift as many as the cash allows, or take one out if the network would."""
    pledged = [square for square in start.held(seat) if start.titles[square].mortgaged]
    singles = []
    for square in pledged:
        with suppress(IllegalError):
            singles.append(start.then(Act(seat, "lift", square)))
    draft = start
    for single in sorted(singles, key=lambda each: -each.chances[seat]):
        with suppress(IllegalError):
            draft = draft.then(*single.acts)
            yield draft
    for square in start.spare(seat)[:1]:
        if (draft := start.then(Act(seat, "mortgage", square))).chances[seat] > start.chances[seat]:
            yield draft
