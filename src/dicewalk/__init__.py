"""Exact odds and very fast simulation for dice board games.

The games are in `dicewalk.race` and `dicewalk.monopoly`. The public names are listed in
__init__.pyi, and each is imported on first use.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = "0.1.0"
