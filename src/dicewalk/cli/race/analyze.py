"""`dicewalk race analyze`."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from dicewalk import race
from dicewalk.cli.answer import answering, show_fraction
from dicewalk.cli.output import DEFAULT_OUTPUT, ExactFlag, Output, Switch
from dicewalk.cli.race.display import band_chance, bands, moves_text, squares_text
from dicewalk.cli.race.flags import NO_BOARD_FLAGS, BoardFlags, BoardName
from dicewalk.cli.terminal import bar, facts, heading, say, table
from dicewalk.core.results import Result, Table
from dicewalk.race.boardfile.loading import DEFAULT_BOARD
from dicewalk.report import format as fmt

if TYPE_CHECKING:
    from dicewalk.chain.summary import Length

_TOP_JUMPS = 3


def analyze(
    board: BoardName = DEFAULT_BOARD,
    /,
    *,
    exact: ExactFlag = False,
    players: int = 1,
    squares: Switch = False,
    flags: BoardFlags = NO_BOARD_FLAGS,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """How long is the game, and who wins? Solved exactly.

    Example: `dicewalk race analyze milton-bradley --exact --players 2`

    Parameters
    ----------
    players
        Also give the length of a game of this many, and each seat's chance.
    squares
        Also list every square's visits and turns left, and every jump's use. So does --csv.
    """
    result = race.analyze(flags.load(board), exact=exact, players=players)
    by_square = _BySquare(analysis=result) if squares else None
    return output.emit(result, partial(show, squares=squares), by_square)


@dataclass(frozen=True, kw_only=True, eq=False)
class _BySquare(Result):
    analysis: "race.Analysis"

    def _table(self) -> Table:
        columns = ("square", "visits", "turns_remaining", "jumps_to", "uses")
        return Table(columns, _square_rows(self.analysis))


def _square_rows(
    result: "race.Analysis",
) -> Iterator[tuple[int, float, float, int | None, float | None]]:
    jumps = {jump.from_: (jump.to, jump.uses) for jump in result.jumps}
    for square, (visits, left) in enumerate(
        zip(result.visits, result.turns_remaining, strict=True)
    ):
        to, uses = jumps.get(square, (None, None))
        yield square, visits, left, to, uses


def show(result: "race.Analysis", squares: bool = False) -> None:
    with answering(result):
        say()
        facts(_facts(result))
        _show_distribution(result)
        _show_contest(result)
        if squares:
            _show_squares(result)
        _show_fractions(result)


def _facts(result: "race.Analysis") -> Iterator[tuple[str, str]]:
    if result.trap_squares:
        yield "Trap squares", squares_text(result.trap_squares)
    if result.shortest is None or result.shortest_game is None:
        return
    if result.if_finished:
        yield (
            "Finish",
            f"{fmt.chance(result.finish_probability)} of players, who are described below",
        )
    yield from _length_facts(result.if_finished or result)
    if result.rolls and result.rolls.mean:
        median = f", median {result.rolls.median:,}" if result.rolls.median else ""
        yield "In rolls", f"mean {fmt.number(result.rolls.mean)}{median}"
    yield "Shortest", f"{fmt.count(result.shortest, 'turn')}, in {_ways(result.shortest_count)}"
    yield "  roll:square", moves_text(result.shortest_game, 24)
    top = sorted(result.jumps, key=lambda jump: -jump.uses)[:_TOP_JUMPS]
    if top and not result.trap_squares:
        uses = ", ".join(f"{j.from_} to {j.to} ({fmt.number(j.uses)})" for j in top)
        yield "Busiest jumps", f"{uses} a game"


def _length_facts(length: "Length | race.Analysis") -> Iterator[tuple[str, str]]:
    if length.mean is not None and length.std is not None:
        yield "Mean", f"{length.mean:.12g} turns, standard deviation {fmt.number(length.std)}"
    if length.quantiles:
        yield "Median", f"{length.median:,}, and the likeliest length is {length.mode:,}"
        levels = (0.1, 0.25, 0.75, 0.9, 0.99)
        yield "Over by turn", ", ".join(f"{length.quantiles[q]:,} ({q:.0%})" for q in levels)


def _ways(count: int | None) -> str:
    if count is None:
        return "endless or countless ways"
    digits = str(count)
    return fmt.count(count, "way") if count < 1e15 else f"about {digits[0]}e{len(digits) - 1} ways"


def _show_distribution(result: "race.Analysis") -> None:
    quantiles = (result.if_finished or result).quantiles
    if result.pmf is None or not quantiles:
        return
    rows = bands(quantiles[0.01] or 1, quantiles[0.99] or 1)
    if result.shortest and result.shortest < rows[0][1]:
        rows.insert(0, (f"under {rows[0][1]}", 0, rows[0][1] - 1))
    shares = [band_chance(result.pmf, first, last) for _, first, last in rows]
    say()
    table(
        ("Turns", "Chance", ""),
        (
            (label, fmt.chance(share), bar(share / max(shares), 40))
            for (label, _, last), share in zip(rows, shares, strict=True)
            if share or last < math.inf
        ),
        align="rrl",
    )


def _show_contest(result: "race.Analysis") -> None:
    if result.seat_wins is None:
        return
    heading(f"With {result.players} players")
    rows = [(f"Player {seat} wins", fmt.chance(p)) for seat, p in enumerate(result.seat_wins, 1)]
    game = result.game
    if game and game.rounds.mean and game.mean_turns:
        rounds = f"{fmt.number(game.rounds.mean)} rounds on average, median {game.rounds.median}"
        rows.append(("Length", f"{rounds}; {fmt.number(game.mean_turns)} turns in all"))
    elif game:
        rows.append(("Nobody wins", fmt.chance(max(1 - game.finish_probability, 0))))
    facts(rows)


def _show_squares(result: "race.Analysis") -> None:
    rows = (
        (square, fmt.number(visits, ",.4f"), fmt.number(left))
        + (("", "") if to is None else (to, fmt.number(uses, ",.4f")))
        for square, visits, left, to, uses in _square_rows(result)
    )
    say()
    table(("Square", "Visits", "Turns left", "Jumps to", "Times taken"), rows, "r")


def _show_fractions(result: "race.Analysis") -> None:
    fractions: dict[str, Fraction | None] = {"Exact mean": result.mean_exact}
    if result.if_finished:
        fractions["Exact chance of finishing"] = result.finish_probability_exact
        fractions["Exact mean of finished games"] = result.if_finished.mean_exact
    if result.rolls:
        fractions["Exact mean in rolls"] = result.rolls.mean_exact
    if result.seat_wins_exact:
        fractions["Exact chance that player 1 wins"] = result.seat_wins_exact[0]
    for title, fraction in fractions.items():
        show_fraction(title, fraction)
