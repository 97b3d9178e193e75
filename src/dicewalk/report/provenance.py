"""What it takes to repeat a result, and to trust it."""

from dicewalk.core.results import Result
from dicewalk.report import words
from dicewalk.report.story import Facts
from dicewalk.runner.job import Simulated


def run_facts(result: Result) -> Facts:
    if isinstance(result, Simulated):
        seeds = words.listed(result.record.seeds)
        return [("Games", f"{result.num_games:,}"), ("Seed", seeds), ("Intervals", "95%")]
    seed = getattr(result, "seed", None)
    return [] if seed is None else [("Seed", str(seed))]


def cautions(result: Result) -> list[str]:
    stopped = getattr(result, "interrupted", False)
    return ["The run was stopped early. The figures cover what was done by then."] * stopped
