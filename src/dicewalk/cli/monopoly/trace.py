import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby

from dicewalk import monopoly
from dicewalk.cli import terminal
from dicewalk.cli.answer import answering
from dicewalk.cli.monopoly import play_flags as flags
from dicewalk.cli.monopoly.flags import EditionFlag
from dicewalk.cli.output import DEFAULT_OUTPUT, Output
from dicewalk.cli.running import Count, SeedFlag, announcing_compilation
from dicewalk.monopoly.model.edition import DEFAULT_EDITION
from dicewalk.report import answers


def trace(
    *,
    seed: SeedFlag = None,
    game: Count = 0,
    rules: flags.RulesFlag = "official",
    settings: flags.SetFlag = (),
    edition: EditionFlag = DEFAULT_EDITION,
    players: flags.PlayersFlag = None,
    strategy: flags.StrategyFlag = (),
    position: flags.PositionFlag = None,
    rounds: flags.RoundsFlag = None,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """Replay one game of a simulation, move by move. Give it the simulation's own settings.

    Example: `dicewalk monopoly trace --seed 1 --game 7 --rounds 5`

    Parameters
    ----------
    game
        Which game of the run, counting from 0.
    """
    with announcing_compilation():
        result = monopoly.trace(
            flags.house_rules(rules, settings),
            seed=seed,
            game=game,
            edition=edition,
            players=players,
            strategy=strategy,
            position=position,
            rounds=rounds,
        )
    return output.emit(result, show)


def show(result: "monopoly.Trace") -> None:
    with answering(result):
        _show_rounds(result)
        terminal.heading(answers.headline(result))  # The first is far up by now.


def _show_rounds(result: "monopoly.Trace") -> None:
    wrap = textwrap.TextWrapper(terminal.console().width, subsequent_indent="    ").fill
    for number, events in groupby(result.events, key=lambda event: event.round):
        wealth = ", ".join(f"{result.edition.currency}{each:,}" for each in result.wealth[number])
        lines = [f"  {line}" for line in (*_sentences(events), f"Wealth: {wealth}")]
        title = f"Round {number:,}" if number else "The deal"
        # Plain printing, since a long game has a hundred thousand lines.
        print(terminal.printable("\n".join(["", title, *map(wrap, lines)])))


def _sentences(events: Iterable["monopoly.TraceEvent"]) -> Iterator[str]:
    """What each player does without a break, with what happens in another's turn set in."""
    mover = None
    for player, run in groupby(events, key=lambda event: event.player):
        for is_turn, group in groupby(run, key=lambda event: event.event == "turn"):
            if is_turn:
                mover = player
                continue
            deeds = ", ".join(event.text for event in group)
            sentence = f"Player {player} {deeds}." if player else f"{deeds[0].upper()}{deeds[1:]}."
            yield sentence if mover in (player, None) else f"  {sentence}"
