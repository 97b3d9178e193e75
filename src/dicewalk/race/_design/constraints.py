"""Where a designer lets new jumps go."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from dicewalk.chain.model import Indices, Mask
from dicewalk.core.errors import InputError, whole_number
from dicewalk.race._sensitivity.changes import Jump
from dicewalk.race._sensitivity.landings import may_start_jump
from dicewalk.race.board import MAX_SIZE, Board
from dicewalk.race.rules import jump_ends

_SQUARES_A_JUMP = 5


@dataclass(frozen=True, kw_only=True)
class Constraints:
    board: Board
    """The size, the rules and the jumps to keep."""
    new_jumps: int
    new_snakes: int | None
    """None if each new jump may be a snake or a ladder."""
    min_length: int
    max_length: int
    shared_ends: bool

    @classmethod
    def checked(
        cls,
        board: Board,
        counts: tuple[int | None, int | None, int | None],
        lengths: tuple[int, int | None],
        shared_ends: bool,
    ) -> Self:
        """`counts` are the jumps, snakes and ladders of the whole board, as far as they are set."""
        new_jumps, new_snakes = _new_counts(board, *counts)
        shortest = whole_number(lengths[0], "the least length", 1, max(board.size - 1, 1))
        longest = board.size if lengths[1] is None else lengths[1]
        constraints = cls(
            board=board,
            new_jumps=new_jumps,
            new_snakes=new_snakes,
            min_length=shortest,
            max_length=whole_number(longest, "the greatest length", shortest, MAX_SIZE),
            shared_ends=bool(shared_ends),
        )
        if counts == (None, None, None):
            return replace(constraints, new_jumps=min(new_jumps, constraints._room()))
        constraints._check_room()
        return constraints

    def with_jumps(self, jumps: Sequence[Jump]) -> Board:
        return self.board.replace(jumps=[*self.board.jumps, *jumps])

    def options(self, jumps: Sequence[Jump], sources: Indices | slice = slice(None)) -> Mask:
        """The jumps [source, target] that may join the kept ones and the new `jumps`."""
        placed = [*self.board.jumps, *jumps]
        starts, ends = np.ones((2, self.board.size + 1), dtype=bool)
        starts[[source for source, _ in placed]] = False
        if not self.shared_ends:
            starts[[target for _, target in placed]] = False
            ends = starts
        options = self._shapes[self._kinds_wanted(jumps)][sources] & starts[sources, None] & ends
        if self.shared_ends and self.board.chain:
            rests = jump_ends(self.board.model_copy(update={"jumps": placed}))
            options &= rests != np.arange(len(rests))[sources, None]  # That would be a loop.
        return np.asarray(options)

    def _kinds_wanted(self, jumps: Sequence[Jump]) -> tuple[bool, bool]:
        """Whether a snake, and whether a ladder, is still to come."""
        if self.new_snakes is None:
            return True, True
        snakes = sum(target < source for source, target in jumps)
        return snakes < self.new_snakes, len(jumps) - snakes < self.new_jumps - self.new_snakes

    @cached_property
    def _shapes(self) -> dict[tuple[bool, bool], Mask]:
        squares = np.arange(self.board.size + 1)
        rises = squares - squares[:, None]
        sources = may_start_jump(self.board) & (squares != self.board.start)
        fits = (abs(rises) >= self.min_length) & (abs(rises) <= self.max_length)
        fits &= sources[:, None] & (squares > 0)
        return {
            (True, True): fits,
            (True, False): fits & (rises < 0),
            (False, True): fits & (rises > 0),
            (False, False): np.zeros_like(fits),
        }

    def _room(self) -> int:
        """No more new jumps than this can fit."""
        options = self.options([])
        room = int(options.any(axis=1).sum())
        if not self.shared_ends:
            squares = np.flatnonzero(options.any(axis=0) | options.any(axis=1))
            # Of the two ends of a jump, one is at least `min_length` below the last square.
            room = min(room, len(squares) // 2, self.board.size - self.min_length)
        return room

    def _check_room(self) -> None:
        if self.new_jumps > (room := self._room()):
            sharing = "" if self.shared_ends else " or allow shared ends,"
            raise InputError(
                f"{self.new_jumps:,} new jumps do not fit: there is room for at most {room:,}. "
                f"Ask for fewer,{sharing} or allow more squares or lengths."
            )

    def random_jumps(self, rng: np.random.Generator, first: Indices) -> list[Jump]:
        """New jumps, from the `first` squares if possible. There are too few if it gets stuck."""
        jumps: list[Jump] = []
        for source in np.append(rng.permutation(first), rng.permutation(self.board.size + 1)):
            if len(jumps) == self.new_jumps:
                break
            targets = np.flatnonzero(self.options(jumps, source[None]))
            if len(targets):
                jumps.append((int(source), int(rng.choice(targets))))
        return jumps

    def packed_jumps(self, rng: np.random.Generator) -> list[Jump]:
        """New jumps between the lowest free squares, which fills a crowded board more tightly."""
        jumps: list[Jump] = []
        for low in range(1, self.board.size + 1):
            if len(jumps) == self.new_jumps:
                break
            options = self.options(jumps)
            highs = np.flatnonzero(options[low, low:] | options[low:, low]) + low
            if len(highs):
                ways = [way for way in ((low, int(highs[0])), (int(highs[0]), low)) if options[way]]
                jumps.append(ways[rng.integers(len(ways))])
        return jumps


def _new_counts(
    board: Board, jumps: int | None, snakes: int | None, ladders: int | None
) -> tuple[int, int | None]:
    """The new jumps, and how many of them are snakes."""
    jumps = _count(jumps, "jumps", len(board.jumps))
    snakes = _count(snakes, "snakes", len(board.snakes))
    ladders = _count(ladders, "ladders", len(board.ladders))
    if snakes is None and ladders is None:
        usual = max(board.size // _SQUARES_A_JUMP, len(board.jumps) + 2)
        return (usual if jumps is None else jumps) - len(board.jumps), None
    if jumps is None:
        snakes = max(ladders or 0, len(board.snakes)) if snakes is None else snakes
        ladders = max(snakes, len(board.ladders)) if ladders is None else ladders
        jumps = snakes + ladders
    snakes = max(jumps - (ladders or 0), len(board.snakes)) if snakes is None else snakes
    ladders = max(jumps - snakes, len(board.ladders)) if ladders is None else ladders
    if snakes + ladders != jumps:
        kept = ", counting those kept," if board.jumps else ""
        raise InputError(
            f"the snakes ({snakes}) and ladders ({ladders}){kept} do not add up to the jumps "
            f"({jumps}). Change one of the numbers, or leave it out."
        )
    return jumps - len(board.jumps), snakes - len(board.snakes)


def _count(count: int | None, what: str, kept: int) -> int | None:
    if count is not None:
        count = whole_number(count, f"the number of {what}", 0, MAX_SIZE)
        if count < kept:
            raise InputError(
                f"the number of {what} is {count}, but it counts those kept, which are {kept}. "
                "Raise it, or keep fewer."
            )
    return count
