"""`dicewalk monopoly tournament`."""

from itertools import combinations

from dicewalk import monopoly
from dicewalk.cli import terminal
from dicewalk.cli.monopoly import play_flags as flags
from dicewalk.cli.monopoly.flags import EditionFlag
from dicewalk.cli.monopoly.lab_display import AgainstFlag, points
from dicewalk.cli.output import DEFAULT_OUTPUT, Output
from dicewalk.cli.running import DEFAULT_RUNNING, Running, show_run
from dicewalk.cli.terminal import with_interval


def tournament(
    *strategies: str,
    against: AgainstFlag = (),
    rules: flags.RulesFlag = "official",
    settings: flags.SetFlag = (),
    edition: EditionFlag = "us-classic",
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
    entrants = result.entrants
    order = sorted(
        range(len(entrants)), key=lambda n: (entrants[n].in_field, -entrants[n].wins.value)
    )
    ranked = [entrants[n] for n in order]
    terminal.say(_summary(result), style="bold")
    terminal.say(
        f"{result.players} players. Edition: {result.edition.name}. Rules: {result.rules.name}. "
        f"Unfinished after {result.rounds:,} rounds: {with_interval(result.unfinished)}."
    )
    terminal.say()
    rows = [
        (
            "field: " * each.in_field + each.name,
            with_interval(each.wins),
            f"{each.unfinished.value:.1%}",
            points(each.behind_leader) if each.behind_leader else "",
        )
        for each in ranked
    ]
    terminal.table(["Strategy", "Won, per seat", "Unfinished", "Behind the leader"], rows)
    _show_meetings(result, order)
    show_run(result)


def _show_meetings(result: "monopoly.Tournament", order: list[int]) -> None:
    names, meetings = [each.name for each in result.entrants], result.head_to_head
    rows = [
        (names[a], names[b], f"{one.wins.value:.1%}", f"{other.wins.value:.1%}", points(one.lead))
        for a, b in combinations(order, 2)
        if (one := meetings[a][b]) and (other := meetings[b][a])
    ]
    terminal.heading("Head to head, in the games that had both")
    terminal.table(["A", "B", "A won", "B won", "A's lead"], rows, "ll")


def _summary(result: "monopoly.Tournament") -> str:
    if not result.fair_share:
        return f"No game finished within {result.rounds:,} rounds."
    leader = next(each for each in result.entrants if each.name == result.leader)
    close = [
        each.name
        for each in result.entrants
        if each.behind_leader and not each.in_field and (each.behind_leader.ci95 or (0,))[0] <= 0
    ]
    doubt = f" Its lead over {', '.join(close)} may be luck." if close else ""
    return (
        f"{leader.name} won {leader.wins.value:.1%} of its games, "
        f"where a fair share is {result.fair_share:.1%}.{doubt}"
    )
