"""`dicewalk monopoly optimize`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from dicewalk import monopoly
from dicewalk.cli import terminal
from dicewalk.cli.monopoly import play_flags as flags
from dicewalk.cli.monopoly.flags import EditionFlag
from dicewalk.cli.monopoly.lab_display import AgainstFlag, points
from dicewalk.cli.output import DEFAULT_OUTPUT, Output
from dicewalk.cli.running import DEFAULT_RUNNING, Count, Running
from dicewalk.cli.terminal import with_interval
from dicewalk.core.errors import InputError
from dicewalk.core.files import check_writable, write_atomically
from dicewalk.monopoly.lab.search import FINAL_GAMES, TRIAL_GAMES


def optimize(
    start: str = "default",
    /,
    *,
    out: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    against: AgainstFlag = (),
    vary: str | None = None,
    trial_games: Count = TRIAL_GAMES,
    final_games: Count = FINAL_GAMES,
    rules: flags.RulesFlag = "official",
    settings: flags.SetFlag = (),
    edition: EditionFlag = "us-classic",
    players: flags.PlayersFlag = None,
    rounds: flags.RoundsFlag = None,
    run: Running = DEFAULT_RUNNING,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Search for a stronger strategy, and judge it on games that the search never saw.

    -n and -s limit the search, by default to a million games. Ctrl-C keeps the best so far.

    Example: `dicewalk monopoly optimize --against default -s 60 -o mine.toml`

    Parameters
    ----------
    start
        The built-in strategy or strategy file to start from.
    out
        Write the strategy to this file.
    vary
        Search only these settings, such as reserve,bid. Default: all.
    trial_games
        The games that each candidate plays.
    final_games
        The fresh games that judge the result.
    """
    if out:
        check_writable(out)
    with run.options() as options:
        result = monopoly.optimize(
            start,
            against=against,
            vary=None if vary is None else vary.split(","),
            rules=flags.house_rules(rules, settings),
            edition=edition,
            players=players,
            rounds=rounds,
            trial_games=trial_games,
            final_games=final_games,
            **options,
        )
    try:
        if out:
            write_atomically(out, result.to_toml())
    except InputError:
        show(result)  # So that the search is not lost.
        raise
    return output.emit(result, partial(show, out=out))


def show(result: "monopoly.Optimization", out: Path | None = None) -> None:
    field = ", ".join(each.name for each in result.against)
    terminal.say(
        f"The learned strategy won {result.wins.value:.1%} of fresh games against {field}, where "
        f"the one that it started from won {result.start_wins.value:.1%}.",
        style="bold",
    )
    if (result.gain.ci95 or (0,))[0] <= 0:
        terminal.say(
            "That is no clear gain. Allow more games, or more trial games.", style="yellow"
        )
    terminal.say(
        f"{result.players} players. Edition: {result.edition.name}. Rules: {result.rules.name}."
    )
    terminal.say()
    terminal.facts(
        [
            ("Won", with_interval(result.wins)),
            ("Unfinished", with_interval(result.unfinished)),
            (f"Gain on {result.start.name}"[:40], points(result.gain)),
            ("Fresh games", f"{result.final_games:,}"),
        ]
    )
    terminal.say()
    old, new = _settings(result.start), _settings(result.strategy)
    rows = [
        (key, old.get(key, "1.0"), value) for key, value in new.items() if old.get(key) != value
    ]
    terminal.table(["Setting", "Start", "Learned"], rows)
    terminal.say()
    if result.interrupted:
        terminal.say("Stopped early. This is the best so far.", style="yellow")
    terminal.say(f"Wrote it to {out}." if out else "To write it to a strategy file, add -o FILE.")
    terminal.say(
        f"Searched {result.num_games:,} games in {result.elapsed:.2f} s, seed {result.seed}. "
        "Intervals are 95%.",
        style="dim",
    )


def _settings(strategy: "monopoly.Strategy") -> dict[str, str]:
    data = strategy.model_dump(exclude={"name", "description", "preferences"})
    data |= {f"preferences.{name}": weight for name, weight in strategy.preferences.items()}
    return {key: str(value).lower() for key, value in data.items()}
