"""A board that the search found."""

from collections.abc import Iterator

from dicewalk.race import Design
from dicewalk.report import format as fmt
from dicewalk.report.document import Document, Fact, Facts
from dicewalk.report.views.race_parts import plain_board, race_document

_JUMPS_SHOWN = 40


def view(result: Design) -> Document:
    found = (
        "Found a board that"
        if result.reached
        else "The target was not reached. The best board found"
    )
    headline = f"{found} takes {fmt.number(result.mean)} turns on average."
    blocks = [Facts(list(_facts(result))), plain_board(result.board, full=False)]
    inputs = fmt.settings({"target": vars(result.target)})
    return race_document(result.board, headline, blocks, inputs)


def _facts(result: Design) -> Iterator[Fact]:
    target = result.target

    def wanted(name: str, text: str) -> str:
        return f" ({'missed' if name in result.missed else 'wanted'}: {text})"

    within = wanted("mean", f"{target.mean:.12g} within {target.tolerance:g}")
    yield "Mean", f"{result.mean:.12g} turns{within}"
    within = wanted("std", f"{target.std or 0:.12g} within {target.std_tolerance:g}")
    yield "Standard deviation", f"{result.std:.6g} turns{within * (target.std is not None)}"
    if result.p95 is not None:
        cap = wanted("p95", f"at most {target.max_p95}") if target.max_p95 else ""
        yield "95% over by", f"turn {result.p95:,}{cap}"
    for title, jumps in (("Ladders", result.board.ladders), ("Snakes", result.board.snakes)):
        more = " ..." * (len(jumps) > _JUMPS_SHOWN)
        yield title, (" ".join(f"{a}:{b}" for a, b in jumps[:_JUMPS_SHOWN]) or "none") + more
    yield "Tried", fmt.pace(result.boards_tried, "board", result.elapsed)
