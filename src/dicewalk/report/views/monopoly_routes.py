"""The ways from one square to another."""

from dicewalk.monopoly import Routes
from dicewalk.report import format as fmt
from dicewalk.report.document import Block, Document, Facts, Paragraph
from dicewalk.report.views.monopoly_parts import movement_document

_SHOWN = 10


def view(result: Routes, *, every: bool = False) -> Document:
    """Unless `every` is set, only the likeliest routes are in brief."""
    rows = [
        (str(r.probability_exact) if result.exact else f"{r.probability:#.4g}", r.description)
        for r in result.routes
    ]
    shown = len(rows) if every else _SHOWN
    blocks: list[Block] = [Facts(rows[:shown], "Chance and route")]
    if rest := [route.probability for route in result.routes[shown:]]:
        others = f"The other {len(rest):,} add {sum(rest):.3g}"
        hint = Paragraph(f"{others}. --all shows them.", style="hint")
        blocks += [hint, Facts(rows[shown:], others, full=True)]
    return movement_document(result, _headline(result), blocks)


def _headline(result: Routes) -> str:
    ends = f"from {result.from_name} [{result.from_}] to {result.to_name} [{result.to}]"
    count = len(result.routes)
    if not count:
        return f"No turn leads {ends}."
    return (
        f"{fmt.count(count, 'route')} {'leads' if count == 1 else 'lead'} {ends} in one turn, "
        f"with a chance of {result.probability_exact} = {result.probability:.6g} in all."
    )
