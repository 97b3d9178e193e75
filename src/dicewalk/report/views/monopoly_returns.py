"""What each set earns, and when it pays back."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from dicewalk.monopoly.exact.returns import Returns
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.answers.monopoly import payback_text
from dicewalk.report.document import Chart, Story
from dicewalk.report.format import Listing
from dicewalk.report.palette import WHITE, set_colours
from dicewalk.report.views.monopoly_parts import movement_inputs

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MARKERS = "osD^v<>PXh"


def story(result: Returns) -> Story:
    flow = f"{result.edition.currency}{abs(result.bank.net):,.2f} a {result.per}"
    return Story(
        subject=result.edition.name,
        facts=[
            ("The bank pays a player" if result.bank.net >= 0 else "A player pays the bank", flow)
        ],
        pictures=list(_pictures(result)) if result.sets else [],
        tables=list(_tables(result)),
        inputs=[*movement_inputs(result), ("Per", result.per)],
    )


def _pictures(result: Returns) -> Iterator[Chart]:
    caption = "The time in which rent repays all that a set has cost, at the set's quickest level."
    yield Chart("payback", "Payback by set", caption, partial(_payback, result))
    caption = "Each mark is one more house on every street of the set, or one more deed."
    yield Chart("income", "What building buys", caption, partial(_income, result))


def _payback(result: Returns, axes: "Axes") -> None:
    colours = set_colours(list(result.edition.sets))
    times = [each.payback[each.best] for each in result.sets]
    charts.bars(
        axes,
        [f"{fmt.clipped(fmt.spaced(s.name), 18)}, {s.levels[s.best]}" for s in result.sets],
        charts.exact(times),
        [payback_text(time) for time in times],
        [colours[each.name] for each in result.sets],
    )
    axes.set_xlabel(f"Opponent {result.per}s until it has paid for itself")


def _income(result: Returns, axes: "Axes") -> None:
    colours, currency = set_colours(list(result.edition.sets)), result.edition.currency
    ranked = sorted(result.sets, key=lambda each: -each.income[-1])
    for place, each in enumerate(ranked):
        axes.plot(
            each.cost,
            each.income,
            color=colours[each.name],
            marker=_MARKERS[place % len(_MARKERS)],
            markeredgecolor=WHITE,
            markeredgewidth=0.5,
            label=fmt.clipped(fmt.spaced(each.name), 16) if place < 14 else None,
        )
    axes.set(xlabel=f"Spent on the set ({currency})", xlim=(0, None), ylim=(0, None))
    axes.set_ylabel(f"Rent per opponent {result.per} ({currency})")
    axes.grid()
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    charts.whole_numbers(axes.xaxis)


def _tables(result: Returns) -> Iterator[Listing]:
    kinds = {"Street": result.streets, "Railroad": result.railroads, "Utility": result.utilities}
    for kind, deeds in kinds.items():
        if deeds:
            levels = next(iter(deeds.values())).levels
            rows = [(name, *map(fmt.number, deed.income)) for name, deed in deeds.items()]
            yield Listing(f"{kind} rents per opponent {result.per}", (kind, *levels), rows)
