"""Tells when Numba is compiling, so that the wait can be explained."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import cast

from numba.core import event


def while_compiling(
    start: Callable[[], None], end: Callable[[], None]
) -> AbstractContextManager[None]:
    """Within the block, these are called before and after each outermost compile."""

    class Listener(event.Listener):  # type: ignore[misc]
        depth = 0

        def on_start(self, _event: object) -> None:
            self.depth += 1
            if self.depth == 1:
                start()

        def on_end(self, _event: object) -> None:
            self.depth -= 1
            if self.depth == 0:
                end()

    return cast(AbstractContextManager[None], event.install_listener("numba:compile", Listener()))
