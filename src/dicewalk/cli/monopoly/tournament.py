"""`dicewalk monopoly tournament`."""

from dicewalk import monopoly
from dicewalk.cli import terminal
from dicewalk.cli.answer import answering, show_listing
from dicewalk.cli.monopoly import play_flags as flags
from dicewalk.cli.monopoly.flags import EditionFlag
from dicewalk.cli.output import DEFAULT_OUTPUT, Output
from dicewalk.cli.running import DEFAULT_RUNNING, Running
from dicewalk.monopoly.model.edition import DEFAULT_EDITION
from dicewalk.report import format as fmt
from dicewalk.report.answers import lab


def tournament(
    *strategies: str,
    against: flags.AgainstFlag = (),
    rules: flags.RulesFlag = "official",
    settings: flags.SetFlag = (),
    edition: EditionFlag = DEFAULT_EDITION,
    players: flags.PlayersFlag = None,
    position: flags.PositionFlag = None,
    rounds: flags.RoundsFlag = None,
    run: Running = DEFAULT_RUNNING,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Which strategy wins? Every group of them meets, with the seats rotated.

    With --against, each plays alone against that field instead.

    Example: `dicewalk monopoly tournament default aggressive cautious --players 2`

    Parameters
    ----------
    strategies
        Built-in strategies or strategy files. Default: all the built-in ones.
    """
    with run.options() as options:
        result = monopoly.tournament(
            strategies,
            against=against,
            rules=flags.house_rules(rules, settings),
            edition=edition,
            players=players,
            position=position,
            rounds=rounds,
            **options,
        )
    return output.emit(result, show)


def show(result: "monopoly.Tournament") -> None:
    with answering(result):
        show_listing(lab.standings(result))
        meetings = lab.meetings(result)
        terminal.heading(meetings.title)
        terminal.table(meetings.columns, meetings.rows, "ll")
        terminal.say()
        rounds = fmt.count(result.rounds, "round")
        terminal.say(f"Unfinished after {rounds}: {fmt.estimated(result.unfinished)}.")
