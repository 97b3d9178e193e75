"""Seats experts at a match. Their code is compiled apart from the engine, and only when used."""

import json
from functools import cache, lru_cache
from typing import Any, get_type_hints

import numba
import numpy as np
from numba.experimental.function_type import _get_wrapper_address
from numpy.typing import NDArray

from dicewalk.core.jit import plain
from dicewalk.core.records import blank, layout
from dicewalk.monopoly.expert.atlas import chart
from dicewalk.monopoly.expert.deciding import decide
from dicewalk.monopoly.expert.records import NOW, Diary, Mind
from dicewalk.monopoly.match.callback import PLAIN, Experts, Words
from dicewalk.monopoly.match.setup import Setup
from dicewalk.monopoly.model.edition import Edition
from dicewalk.monopoly.model.rules import RuleSet


def words(records: NDArray[Any]) -> Words:
    return records.view(np.int64).reshape(len(records), -1)


_NO_DIARY = words(blank(Diary))


@cache
def address() -> int:
    """That of `decide`, which the first call compiles or loads."""
    *kinds, _ = map(layout, get_type_hints(plain(decide)).values())

    def from_python(*arguments: Any) -> int:
        pairs = zip(arguments, kinds, strict=True)
        return decide(*(each.view(kind)[0] if each.ndim else each for each, kind in pairs))

    if numba.config.DISABLE_JIT:
        found = id(decide)
    else:
        found = int(_get_wrapper_address(decide, numba.int64(*map(numba.from_dtype, kinds))))
    PLAIN[found] = from_python
    return found


@lru_cache(maxsize=32)
def _atlas(key: str) -> Words:
    board, rules, players = json.loads(key)
    return words(chart(Edition.parse(board), RuleSet.parse(rules), players))


def last_chances(experts: Experts) -> list[float]:
    """Each seat's, in the position that was last observed and judged."""
    return list(map(float, experts.mind[0].view(layout(Mind))[0].sketches[NOW].chances))


def _aligned(rows: Words) -> Words:
    """A copy that starts on a cache line, so that no row of weights straddles one more."""
    room = np.empty(rows.size + 8, np.int64)
    copy = room[-room.ctypes.data // 8 % 8 :][: rows.size].reshape(rows.shape)
    copy[:] = rows
    return copy


def seat_experts(setup: Setup, networks: list[NDArray[np.float32]]) -> Experts:
    key = json.dumps([setup.board.to_data(), setup.rules.to_data(), setup.players])
    return Experts(_atlas(key), _aligned(words(np.stack(networks))), words(blank(Mind)), _NO_DIARY)
