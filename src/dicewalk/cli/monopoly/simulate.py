import math

from dicewalk import monopoly
from dicewalk.cli import terminal
from dicewalk.cli.answer import answering
from dicewalk.cli.monopoly import play_flags as flags
from dicewalk.cli.monopoly.flags import EditionFlag
from dicewalk.cli.output import DEFAULT_OUTPUT, Output
from dicewalk.cli.running import DEFAULT_RUNNING, Running
from dicewalk.core.results import Estimate
from dicewalk.monopoly.model.edition import DEFAULT_EDITION
from dicewalk.report import format as fmt
from dicewalk.report.answers.monopoly import SET_COLUMNS, set_rows

_MILESTONES = (25, 50, 100, 200, 500, 1_000, 10_000, 100_000)


def simulate(
    *,
    rules: flags.RulesFlag = "official",
    settings: flags.SetFlag = (),
    edition: EditionFlag = DEFAULT_EDITION,
    players: flags.PlayersFlag = None,
    strategy: flags.StrategyFlag = (),
    position: flags.PositionFlag = None,
    rounds: flags.RoundsFlag = None,
    run: Running = DEFAULT_RUNNING,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Play whole games of Monopoly: who wins, how long does it take, and which sets pay?

    Example: `dicewalk monopoly simulate --players 3 --set auctions=false -n 1e5`
    """
    with run.options() as options:
        result = monopoly.simulate(
            flags.house_rules(rules, settings),
            edition=edition,
            players=players,
            strategy=strategy,
            position=position,
            rounds=rounds,
            **options,
        )
    return output.emit(result, show)


def show(result: "monopoly.Simulation") -> None:
    with answering(result):
        _show_wins(result)
        _show_length(result)
        _show_sets(result)
        _show_landings(result)


def _show_wins(result: "monopoly.Simulation") -> None:
    terminal.say()
    seats = zip(result.strategies, result.seat_wins, result.seat_wins_ci95, strict=True)
    rows = [
        (f"Player {seat}", strategy.name, fmt.between(share, ci95))
        for seat, (strategy, share, ci95) in enumerate(seats, 1)
    ]
    rows.append(("Unfinished", "", fmt.between(result.unfinished, result.unfinished_ci95)))
    terminal.table(["Winner", "Strategy", "Share of games"], rows, "ll")


def _show_length(result: "monopoly.Simulation") -> None:
    rows = [
        (f"{percent}% over by round", fmt.estimated(quantile, ",.0f"))
        for percent, quantile in result.length_quantiles.items()
        if percent in ("10", "50", "90") and math.isfinite(quantile.value)
    ]
    for rounds in (rounds for rounds in _MILESTONES if rounds < result.rounds):
        place = int(result.survival_rounds.searchsorted(rounds))
        going = Estimate(result.survival[place], tuple(result.survival_ci95[place]))
        rows.append((f"Still going after {rounds:,}", fmt.estimated(going)))
    if rows:
        terminal.heading("Length in rounds")
        terminal.facts(rows)


def _show_sets(result: "monopoly.Simulation") -> None:
    if rows := set_rows(result):
        terminal.say()
        terminal.table(SET_COLUMNS, rows)


def _show_landings(result: "monopoly.Simulation") -> None:
    shares = result.landing_shares
    busiest = [
        f"{result.edition.squares[square].name} {fmt.number(shares[square], '.2%')}"
        for square in (-shares).argsort(kind="stable")[:3]
        if shares[square] > 0
    ]
    if busiest:
        terminal.say()
        terminal.say(f"Most rolls ended on: {', '.join(busiest)}.")
