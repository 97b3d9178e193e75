"""Jumps whose parts have names: the rows under a header, or records such as {"from": 3, ...}."""

import re
from collections.abc import Sequence
from typing import Any

from dicewalk.core.errors import InputError, excerpt
from dicewalk.race.boardfile.draft import Draft
from dicewalk.race.boardfile.words import Kind, board_key, directed, is_pair_of_ends, label, square

_KIND_NAMES = re.compile(r"(?i)(jump.?)?(type|kind|category|direction)")
_NO_KIND = ("", "jump", "none")

_Group = tuple[Kind | None, dict[str, int]]
"""The columns that hold one jump, by the end that each names."""


def name_ends(names: Sequence[str]) -> list[_Group]:
    """The columns of each jump in a row. Snakes and ladders may stand side by side."""
    labels = [label(name) for name in names]
    # A heading of known words wins over one such as "Distance to go".
    named = [(at, said) for at, said in enumerate(labels) if said.end and not said.unknown]
    if [said.end for _, said in named] == ["target"]:
        places = [at for at, said in enumerate(labels) if said.is_place and not said.end]
        named += [(at, label("from")) for at in places if not labels[at].unknown]
    groups: list[_Group] = []
    for at, said in named:
        if not groups or len(groups[-1][1]) == 2 or said.kind not in (None, groups[-1][0]):
            groups.append((said.kind, {}))
        if said.end in groups[-1][1]:
            groups.append((said.kind, {}))
        groups[-1][1][str(said.end)] = at
    return groups


def are_whole(groups: list[_Group]) -> bool:
    return bool(groups) and all(is_pair_of_ends(set(ends)) for _, ends in groups)


class Fields:
    """Reads rows of values that go by the same names."""

    def __init__(self, names: Sequence[str], draft: Draft) -> None:
        self.names = names
        self._draft = draft
        self._groups = name_ends(names)
        if not are_whole(self._groups):
            raise InputError(
                f"cannot tell a jump's two ends from {excerpt(list(names), 60)}. "
                "Call them from and to, head and tail, or top and bottom."
            )
        used = {at for _, ends in self._groups for at in ends.values()}
        self._others = [at for at in range(len(names)) if at not in used]
        self._kinds = {at for at in self._others if _KIND_NAMES.fullmatch(names[at].strip())}
        self._keys = {
            at: key
            for at in self._others
            if (key := board_key(names[at])) not in (None, "name", "description", "jumps")
        }

    @property
    def is_plain(self) -> bool:
        """Whether a row means what it would with no names: from, then to."""
        [(kind, ends), *more] = self._groups
        in_order = list(ends) == ["source", "target"] and ends["source"] < ends["target"]
        return in_order and not (kind or more) and len(self._others) == len(self._kinds)

    def jumps(self, values: Sequence[Any], kind: Kind | None) -> list[tuple[int, int]]:
        """The jumps in a row that stands under the heading `kind`."""
        for at in self._others:
            if values[at] not in ("", None):
                kind = self._read_other(at, values[at], kind)
        return [
            directed({end: square(values[at]) for end, at in ends.items()}, own_kind or kind)
            for own_kind, ends in self._groups
            if any(values[at] != "" for at in ends.values())
        ]

    def _read_other(self, at: int, value: Any, kind: Kind | None) -> Kind | None:
        if at in self._keys:
            self._draft.set(self._keys[at], value)
            return kind
        text = value if isinstance(value, str) else excerpt(value)
        said = label(text)
        # A lone letter is a label only in a column of labels.
        is_label = at in self._kinds or (
            len(text) > 2 and not said.unknown and len(self._groups) == 1
        )
        if is_label and said.kind:
            if kind not in (None, said.kind):
                raise InputError(f"{excerpt(text)} is listed among the {kind}s. Move it.")
            return said.kind
        if at in self._kinds and text.lower() not in _NO_KIND:
            raise InputError(f"{excerpt(text)} is no kind of jump. Write snake or ladder.")
        if at not in self._kinds:
            name = self.names[at]
            self._draft.note(f"ignored {repr(name[:40]) if name else f'column {at + 1}'}.")
        return kind
