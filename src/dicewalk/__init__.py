"""Exact odds and very fast simulation for dice board games.

The games are in `dicewalk.race` and `dicewalk.monopoly`.
"""

from typing import TYPE_CHECKING

from dicewalk.core.errors import InputError

if TYPE_CHECKING:
    from dicewalk.merging import merge
else:

    def __getattr__(name: str) -> object:
        # On first use, so that `import dicewalk` does not wait for NumPy.
        if name != "merge":
            raise AttributeError(f"module 'dicewalk' has no attribute '{name}'")
        from dicewalk.merging import merge

        return merge


__all__ = ["InputError", "merge"]
__version__ = "0.1.0"
