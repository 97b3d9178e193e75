"""Dice and spinners, with exact chances."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

from dicewalk.core.errors import InputError, excerpt, whole_number

MAX_DICE = 20
MAX_TOTALS = 1_000
MAX_FACE = 1_000_000
MAX_COMBINATIONS = 2**62

Die = tuple[tuple[int, int], ...]
"""Each face with its whole-number weight, in rising order."""

DiceLike = str | int | Sequence[int] | Mapping[Any, Any]

_FEWEST_BARE_SIDES = 4
_FORMS = "Write d6, 2d6, d4+d6, faces such as 1,1,2,3, or face:weight pairs such as 1:3,2:1."


@dataclass(frozen=True)
class Dice:
    """Dice that are thrown together and added. A spinner is one weighted die."""

    dice: tuple[Die, ...] = field(repr=False)
    name: str = field(compare=False)

    @classmethod
    def parse(cls, spec: DiceLike | Self) -> Self:
        """Read "2d6", "d4+d6", "d6-1", a die's sides, its faces, or a table of face = weight."""
        if isinstance(spec, cls):
            return spec
        if sides := re.fullmatch(r"'? *([1-9]\d{0,6}) *'?", excerpt(spec)):
            if (n := int(sides[1])) < _FEWEST_BARE_SIDES:
                raise InputError(f"{n} may count dice or sides. Write {n}d6 or d{n}.")
            spec = f"d{n}"
        if isinstance(spec, str) and "d" in spec.lower():
            name = re.sub(r"\s*([+-])\s*", r"\1", spec.strip().lower())
            dice = cls(_standard_dice(name), name)
        else:
            die = _spinner(_faces(spec))
            plain = len(die) > 1 and all(weight == 1 for _, weight in die)  # "6" means d6.
            dice = cls((die,), ",".join(f"{f}" if plain else f"{f}:{w}" for f, w in die))
        if math.prod(sum(weight for _, weight in die) for die in dice.dice) > MAX_COMBINATIONS:
            raise InputError("the dice have chances finer than 1 in 2^62, which is the limit.")
        if len(dice.weights) > MAX_TOTALS:
            raise InputError(f"the dice show more than {MAX_TOTALS:,} totals, which is the limit.")
        return dice

    @cached_property
    def weights(self) -> Mapping[int, int]:
        """The number of ways to throw each total, in rising order."""
        ways: Mapping[int, int] = {0: 1}
        for die in self.dice:
            sums: Counter[int] = Counter()
            for total, count in ways.items():
                for face, weight in die:
                    sums[total + face] += count * weight
            ways = sums
        return dict(sorted(ways.items()))

    @property
    def combinations(self) -> int:
        """The number of equally likely throws."""
        return sum(self.weights.values())

    @property
    def chances(self) -> dict[int, Fraction]:
        """The chance of each total, in rising order."""
        throws = self.combinations
        return {total: Fraction(ways, throws) for total, ways in self.weights.items()}

    @property
    def doubles(self) -> list[tuple[int, ...]]:
        """The throws in which every die shows the same face. One die alone has none."""
        shared = set.intersection(*({face for face, _ in die} for die in self.dice))
        return [(face,) * len(self.dice) for face in sorted(shared) if len(self.dice) > 1]

    def ways(self, faces: Sequence[int]) -> int:
        """How many of the `combinations` show these faces, one on each die, in any order."""
        unmatched = Counter({tuple(sorted(faces)): 1})
        for die in self.dice:
            earlier, unmatched = unmatched, Counter()
            for left, count in earlier.items():
                for face, weight in die:
                    if face in left:
                        place = left.index(face)
                        unmatched[left[:place] + left[place + 1 :]] += count * weight
        return unmatched[()]

    def to_data(self) -> str:
        return self.name

    def __str__(self) -> str:
        return self.name


def _standard_dice(name: str) -> tuple[Die, ...]:
    term = r"\d{0,7}d\d{1,7}"
    match = re.fullmatch(rf"({term}(?:\+{term})*)([+-]\d{{1,6}})?", name, re.ASCII)
    if not match:
        raise InputError(f"cannot read the dice {excerpt(name)}. {_FORMS}")
    sides: list[int] = []
    for part in match[1].split("+"):
        count, faces = part.split("d")
        die = whole_number(int(faces), "a die's number of sides", 1, MAX_TOTALS)
        sides += [die] * whole_number(int(count or 1), "the number of dice", 1, MAX_DICE)
    whole_number(len(sides), "the number of dice", 1, MAX_DICE)
    whole_number(sum(sides) - len(sides) + 1, "the number of totals", 1, MAX_TOTALS)
    shifts = [int(match[2] or 0)] + [0] * (len(sides) - 1)
    return tuple(
        tuple((face + shift, 1) for face in range(1, count + 1))
        for count, shift in zip(sides, shifts, strict=True)
    )


def _faces(spec: object) -> Iterable[tuple[object, object]]:
    """Each face with its weight, as the user wrote them."""
    if isinstance(spec, Mapping):
        return spec.items()
    if isinstance(spec, str):
        text = re.sub(r"\s*[:=]\s*", ":", spec.strip().strip("[]{}"))
        entries = [entry.partition(":") for entry in re.findall(r"[^\s,;]+", text)]
        if len(entries) == 1 and not entries[0][1] and not re.search(r"[\[,]", spec):
            raise InputError(f"cannot read the dice {excerpt(spec)}. {_FORMS}")
        return [(face, weight if colon else 1) for face, colon, weight in entries]
    if isinstance(spec, Iterable):
        return [(face, 1) for face in spec]
    raise InputError(f"cannot read the dice {excerpt(spec)}. {_FORMS}")


def _spinner(faces: Iterable[tuple[object, object]]) -> Die:
    shares: dict[int, Fraction] = {}
    for written, weight in faces:
        is_digits = isinstance(written, str) and re.fullmatch(r"[+-]?\d{1,9}", written)
        number = int(str(written)) if is_digits else written
        face = whole_number(number, "a face", -MAX_FACE, MAX_FACE)
        if share := _weight(face, weight):
            shares[face] = shares.get(face, Fraction(0)) + share
    if not shares:
        raise InputError(f"the dice have no face that can come up. {_FORMS}")
    whole_number(len(shares), "the number of different faces", 1, MAX_TOTALS)
    scale = math.lcm(*(share.denominator for share in shares.values()))
    common = math.gcd(*(int(share * scale) for share in shares.values()))
    return tuple((face, int(shares[face] * scale) // common) for face in sorted(shares))


def _weight(face: int, weight: object) -> Fraction:
    # Through text, so that 0.1 is exactly a tenth.
    text = excerpt(weight) if isinstance(weight, int) else str(weight)
    if re.fullmatch(
        r"(\d{1,20}(\.\d{0,20})?|\.\d{1,20})([eE][+-]?\d\d?)?|\d{1,20}/[1-9]\d{0,19}", text
    ):
        return Fraction(text)
    raise InputError(
        f"the weight of face {face} must be a number such as 3, 0.25 or 1/6, not {excerpt(weight)}."
    )
