"""Exact odds and very fast simulation for dice board games.

The games are in `dicewalk.race` and `dicewalk.monopoly`.
"""

from dicewalk.core.errors import InputError

__all__ = ["InputError"]
__version__ = "0.1.0"
