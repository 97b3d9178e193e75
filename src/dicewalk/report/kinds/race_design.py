"""A board that the search found."""

from dicewalk.race.search.designer import Design
from dicewalk.report import words
from dicewalk.report.kinds.race_parts import plain_board, race_story
from dicewalk.report.story import Story


def story(result: Design) -> Story:
    facts = [("Standard deviation", f"{words.number(result.std)} turns")]
    if result.p95 is not None:
        facts.append(("95% are over by", f"turn {result.p95:,}"))
    return race_story(
        result.board,
        [plain_board(result.board, extra=False)],
        inputs=words.settings({"target": vars(result.target)}),
        facts=[*facts, ("Boards tried", f"{result.boards_tried:,}")],
    )
