"""`dicewalk monopoly optimize`."""

from dicewalk import monopoly
from dicewalk.cli import terminal
from dicewalk.cli.answer import answering, show_listing
from dicewalk.cli.monopoly import play_flags as flags
from dicewalk.cli.monopoly.flags import EditionFlag
from dicewalk.cli.output import DEFAULT_OUTPUT, OutFile, Output, write_found
from dicewalk.cli.running import DEFAULT_RUNNING, Count, Running
from dicewalk.core.files import check_writable
from dicewalk.monopoly.lab.optimize.search import FINAL_GAMES, TRIAL_GAMES
from dicewalk.monopoly.model.edition import DEFAULT_EDITION
from dicewalk.report.answers import lab


def optimize(
    start: str = "default",
    /,
    *,
    out: OutFile = None,
    against: flags.AgainstFlag = (),
    vary: str | None = None,
    trial_games: Count = TRIAL_GAMES,
    final_games: Count = FINAL_GAMES,
    rules: flags.RulesFlag = "official",
    settings: flags.SetFlag = (),
    edition: EditionFlag = DEFAULT_EDITION,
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
    return write_found(result, out, result.to_toml(), output, show)


def show(result: "monopoly.Optimization") -> None:
    with answering(result):
        terminal.say()
        terminal.facts(lab.optimization_facts(result))
        if (changes := lab.learned_settings(result)).rows:
            show_listing(changes)
        else:
            terminal.say()
            terminal.say("The search changed no setting.")
