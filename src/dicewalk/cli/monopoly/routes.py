from functools import partial
from typing import Annotated

from cyclopts import Parameter

from dicewalk import monopoly
from dicewalk.cli import terminal
from dicewalk.cli.answer import answering
from dicewalk.cli.monopoly.flags import EditionFlag
from dicewalk.cli.monopoly.moving import DEFAULT_MOVING, Moving
from dicewalk.cli.output import UNDRAWN_OUTPUT, ExactFlag, Switch, UndrawnOutput
from dicewalk.monopoly.model.edition import DEFAULT_EDITION

_SHOWN = 10


def routes(
    from_: Annotated[str, Parameter(name="FROM")],
    to: str,
    /,
    *,
    edition: EditionFlag = DEFAULT_EDITION,
    all: Switch = False,
    exact: ExactFlag = False,
    moving: Moving = DEFAULT_MOVING,
    output: UndrawnOutput = UNDRAWN_OUTPUT,
) -> int:
    """Every way to get from one square to another in one turn, with its rolls and cards.

    Example: `dicewalk monopoly routes go 2`

    Parameters
    ----------
    from_
        Where the turn begins: a number, a name, the start of a name, or "in jail".
    to
        Where it ends.
    all
        Show every route, not only the ten likeliest.
    """
    result = monopoly.routes(from_, to, edition, exact=exact, **moving.options)
    return output.emit(result, partial(_show, every=all))


def _show(result: monopoly.Routes, every: bool) -> None:
    with answering(result):
        if result.routes:
            _show_routes(result, every)


def _show_routes(result: monopoly.Routes, every: bool) -> None:
    count = len(result.routes)
    terminal.say()
    shown = result.routes if every else result.routes[:_SHOWN]
    terminal.facts(
        (
            str(route.probability_exact) if result.exact else f"{route.probability:#.4g}",
            route.description,
        )
        for route in shown
    )
    if len(shown) < count:
        rest = sum(route.probability for route in result.routes[len(shown) :])
        terminal.say()
        terminal.say(f"The other {count - len(shown):,} add {rest:.3g}. --all shows them.")
