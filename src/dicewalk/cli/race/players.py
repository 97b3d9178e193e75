"""The flags that say who plays, where they stand and how long a turn takes."""

from dataclasses import dataclass
from typing import Any

from cyclopts import Group, Parameter

from dicewalk.cli.race.flags import read_entries
from dicewalk.core.errors import InputError, excerpt

_GROUP = Group("Players", sort_key=2)


@Parameter(name="*", group=_GROUP)
@dataclass(frozen=True, kw_only=True)
class PlayerFlags:
    players: int = 1
    """How many play. With several, give the whole game's length and each seat's chance."""
    positions: str | None = None
    """Each player's square in a game under way, such as 14,20. The first is to roll."""

    def options(self) -> dict[str, Any]:
        """As the library's functions take them."""
        squares = None
        if self.positions is not None:
            listed = read_entries(
                self.positions, r"\d{1,9}", "--positions takes squares such as 14,20"
            )
            squares = [square for (square,) in listed]
        return {"players": self.players, "positions": squares}


@Parameter(name="*", group=_GROUP)
@dataclass(frozen=True, kw_only=True)
class TimedPlayerFlags(PlayerFlags):
    seconds_per_turn: float | None = None
    """Also give the length in minutes."""
    over_minutes: str | None = None
    """Give the share of games that last longer than this, such as 25 or 20,30."""

    def options(self) -> dict[str, Any]:
        try:
            times = [float(time) for time in (self.over_minutes or "").replace(",", " ").split()]
        except ValueError:
            given = excerpt(self.over_minutes)
            raise InputError(f"--over-minutes takes times such as 20,30, not {given}.") from None
        clock = {"seconds_per_turn": self.seconds_per_turn, "over_minutes": times}
        return super().options() | clock


ONE_PLAYER = PlayerFlags()
ONE_TIMED_PLAYER = TimedPlayerFlags()
