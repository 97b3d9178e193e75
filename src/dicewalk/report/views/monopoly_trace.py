"""One game, round by round."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from dicewalk.monopoly import Trace, TraceEvent
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.document import Block, Chart, Document, Paragraph
from dicewalk.report.palette import BLUE, INK, ORANGE
from dicewalk.report.views.monopoly_parts import game_document, seat_names, wealth_plane


def view(result: Trace) -> Document:
    names = result.final_position.names
    ending = f"{names[result.winner - 1]} won in" if result.winner else "unfinished after"
    rounds = fmt.count(result.rounds, "round")
    headline = f"Game {result.game} of seed {result.seed}: {ending} {rounds}."
    caption = "Wealth is cash, and all that selling and mortgaging could raise."
    blocks: list[Block] = [Chart("wealth", "Wealth by round", caption, partial(_wealth, result))]
    if result.players == 2:
        caption = "The game ends if the path meets an axis. A ray up and to the right never does."
        blocks += [Chart("path", "One wealth against the other", caption, partial(_path, result))]
    blocks.append(Paragraph("\n\n".join(_rounds(result)), "Move by move", "log"))
    blocks.append(Paragraph(headline))  # The first is far up by now.
    return game_document(result, headline, blocks, result.strategies, {"game": result.game})


def _rounds(result: Trace) -> Iterator[str]:
    signs = [
        f"{p.name or ''} {result.edition.currency}".lstrip() for p in result.final_position.player
    ]
    for number, events in groupby(result.events, key=lambda event: event.round):
        wealth = ", ".join(map("{}{:,}".format, signs, result.wealth[number]))
        title = f"Round {number:,}" if number else "The deal"
        yield "\n  ".join(
            [title, *_sentences(events, result.final_position.names), f"Wealth: {wealth}"]
        )


def _sentences(events: Iterable[TraceEvent], names: Sequence[str]) -> Iterator[str]:
    """What each player does without a break, with what happens in another's turn set in."""
    mover = None
    for player, run in groupby(events, key=lambda event: event.player):
        for is_turn, group in groupby(run, key=lambda event: event.event == "turn"):
            if is_turn:
                mover = player
                continue
            deeds = ", ".join(event.text for event in group)
            sentence = (
                f"{names[player - 1]} {deeds}." if player else f"{deeds[0].upper()}{deeds[1:]}."
            )
            yield sentence if mover in (player, None) else f"  {sentence}"


def _wealth(result: Trace, axes: "charts.Axes") -> None:
    curves = zip(seat_names(result), result.wealth.T, charts.line_styles(), strict=False)
    for name, wealth, (colour, dashes) in curves:
        axes.plot(wealth, color=colour, linestyle=dashes, label=name)
    axes.set(xlabel="Round", ylabel=f"Wealth ({result.edition.currency})")
    charts.from_origin(axes)


def _path(result: Trace, axes: "charts.Axes") -> None:
    axes.plot(*result.wealth.T, color=BLUE, linewidth=1)
    axes.plot(*result.wealth[0], "o", color=INK, label="Start")
    axes.plot(
        *result.wealth[-1], "D", color=ORANGE, label=f"Round {result.rounds:,}", clip_on=False
    )
    wealth_plane(axes, result.edition, result.final_position.names)
