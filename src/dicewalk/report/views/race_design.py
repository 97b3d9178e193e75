"""A board that the search found."""

from dicewalk.race._design.design import Design
from dicewalk.report import format as fmt
from dicewalk.report.document import Story
from dicewalk.report.views.race_parts import plain_board, race_story


def story(result: Design) -> Story:
    facts = [("Standard deviation", f"{fmt.number(result.std)} turns")]
    if result.p95 is not None:
        facts.append(("95% are over by", f"turn {result.p95:,}"))
    return race_story(
        result.board,
        [plain_board(result.board, extra=False)],
        inputs=fmt.settings({"target": vars(result.target)}),
        facts=[*facts, ("Boards tried", f"{result.boards_tried:,}")],
    )
