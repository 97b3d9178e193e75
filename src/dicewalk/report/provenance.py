"""What it takes to repeat a result, and to trust it."""

from typing import Any

from dicewalk.core.results import Result
from dicewalk.report import format as fmt

_MOST_SEEDS = 8


def run_facts(result: Any) -> list[tuple[str, str]]:
    """The seeds of a result that has any, and its number of games."""
    facts = [("Seed", fmt.listed(seeds))] if (seeds := _seeds(result)) else []
    if hasattr(result, "num_games"):
        return [
            (f"{_unit(result)}s".capitalize(), f"{result.num_games:,}"),
            *facts,
            ("Intervals", "95%"),
        ]
    return facts


def closing(result: Any) -> str:
    """How much was played, how fast, and the seed that repeats it. Empty for an exact answer."""
    if not (seeds := _seeds(result)):
        return ""
    seed = f"seed{'s' * (len(seeds) > 1)} {fmt.listed(seeds, _MOST_SEEDS)}."
    intervals = " Intervals are 95%." * (result.kind not in ("race design", "monopoly trace"))
    for key, noun in (("num_games", _unit(result)), ("boards_tried", "board")):
        if (done := getattr(result, key, None)) is not None:
            pace = f"{result.elapsed:.2f} s ({done / max(result.elapsed, 1e-9):,.0f} a second)"
            return f"{fmt.count(done, noun)} in {pace}, {seed}{intervals}"
    return seed.capitalize() + intervals


def cautions(result: Result) -> list[str]:
    stopped = getattr(result, "interrupted", False)
    return ["Stopped early. The figures cover what was done by then."] * stopped


def _unit(result: Result) -> str:
    """What `num_games` counts."""
    return "path" if result.kind == "monopoly ruin" else "game"


def _seeds(result: Any) -> list[int]:
    if hasattr(result, "record"):
        return list(result.record.seeds)
    return [result.seed] if hasattr(result, "seed") else []
