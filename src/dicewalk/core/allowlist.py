"""What a method does with each setting of a model, so that none is silently ignored."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from dicewalk.core.models import Model


class Refused(NamedTuple):
    """A setting that is modelled only at the `allowed` values. With no `reason`, those are all."""

    allowed: tuple[object, ...]
    reason: str = ""
    where: str = ""
    """The setting matters only if this word is in the caller's context."""


@dataclass(frozen=True)
class AllowList:
    """The settings of one model, by class. The first two are names with spaces between."""

    modelled: str = ""
    irrelevant: str = ""
    refused: Mapping[str, Refused] = field(default_factory=dict)

    def faults(self, model: Model, context: Set[str] = frozenset()) -> dict[str, str]:
        """Why, for each setting that is refused, or that is in no class and off its default."""
        faults, free = {}, f"{self.modelled} {self.irrelevant}".split()
        for key, about in type(model).model_fields.items():
            default = about.get_default(call_default_factory=True)
            allowed, reason, where = self.refused.get(key, Refused((default,)))
            value = getattr(model, key)
            if key not in free and value not in allowed and (not where or where in context):
                faults[key] = reason or f"{key} = {value} is not modelled"
        return faults
