"""The flags that say how a token moves, which the exact Monopoly commands share."""

from dataclasses import dataclass

from cyclopts import Group, Parameter

from dicewalk.cli.output import Switch
from dicewalk.monopoly.exact.movement import Held, Shuffle
from dicewalk.monopoly.exact.options import MovementOptions


@Parameter(name="*", group=Group("Movement", sort_key=5))
@dataclass(frozen=True, kw_only=True)
class Moving:
    jail_turns: int = 1
    """1 pays at once; 2 tries once for doubles, then pays; 3 tries three times."""
    dice: str | None = None
    """Other dice: 2d4, d4+d8, or the faces of both, such as 1,1,2,3 or 1:3,6:1."""
    jail_reroll: Switch = False
    """The doubles that free a player earn another roll (Collins's variant)."""
    shuffle: Shuffle = "draw"
    """Shuffle the decks before each draw, or only before each turn."""
    held: Held = "none"
    """The decks whose Get Out of Jail Free card is in a player's hand."""

    @property
    def options(self) -> MovementOptions:
        return {
            "jail_turns": self.jail_turns,
            "dice": self.dice,
            "jail_reroll": self.jail_reroll,
            "shuffle": self.shuffle,
            "held": self.held,
        }


DEFAULT_MOVING = Moving()
