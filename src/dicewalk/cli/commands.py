"""The tree of commands. Each is imported only when it runs, so that start-up stays short."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from cyclopts import App, Parameter

from dicewalk import __version__

_RACE = {
    "analyze": "How long is the game, and who wins? Solved exactly.",
    "simulate": "Play millions of games, and check them against the exact answer.",
    "sensitivity": "What does adding, removing or moving a jump do?",
    "design": "Search for a board with a wanted length.",
    "draw": "Draw a board for printing, or as a heat map.",
    "export": "Write the Markov chain for other tools.",
    "boards": "List the built-in boards.",
}
_MONOPOLY = {
    "odds": "How often is each square landed on?",
    "returns": "What does each property earn, and when does it pay back?",
    "table": "The chance of going from square to square in one turn.",
    "routes": "Every way to get between two squares in one turn.",
    "simulate": "Play whole games: who wins, and how long does it take?",
    "trace": "Replay one game, move by move.",
    "endless": "How likely is a game that never ends?",
    "ruin": "Will either player ever go broke on this board?",
    "compare": "What does a change of rules do?",
    "tournament": "Which strategy wins?",
    "optimize": "Search for a stronger strategy.",
    "editions": "List the built-in editions, or write one out.",
    "rules": "List the built-in rule sets, or write one out.",
    "strategies": "List the built-in strategies, or write one out.",
}
_GENERAL = {
    "bench": "Get a quick feel for this machine's speed.",
    "merge": "Combine saved results of one set-up, or report one again.",
    "reproduce": "Recompute the published results that dicewalk rests on.",
    "completion": "Print a script that completes commands in your shell.",
}


def build_app(arguments: Sequence[str]) -> App:
    app = App(
        name="dicewalk",
        help="Exact odds and very fast simulation for dice board games.",
        help_epilogue="Example: dicewalk race analyze milton-bradley --exact",
        version=__version__,
        default_parameter=Parameter(negative=()),
        print_error=False,
        exit_on_error=False,
        suppress_keyboard_interrupt=False,
        result_action="return_value",
    )
    games = (
        ("race", "Snakes and Ladders and its relatives.", "analyze leela", _RACE),
        ("monopoly", "Monopoly's odds, whole games and strategies.", "odds", _MONOPOLY),
    )
    for order, (name, summary, example, commands) in enumerate(games):
        epilogue = f"Example: dicewalk {name} {example}"
        game = App(name=name, help=summary, help_epilogue=epilogue, sort_key=order - len(games))
        app.command(game)
        _add(game, f"dicewalk.cli.{name}", commands, arguments)
    _add(app, "dicewalk.cli", _GENERAL, arguments)
    return app


def _add(app: App, package: str, commands: dict[str, str], arguments: Sequence[str]) -> None:
    for order, (name, summary) in enumerate(commands.items()):
        # A summary spares the import when commands are listed, but would hide the full help.
        text = None if name in arguments else summary
        command = " ".join([*package.split(".")[2:], name])
        app.command(
            f"{package}.{name}:{name}",
            name=name,
            help=text,
            sort_key=order,
            help_epilogue="",
            validator=partial(_check_output, command),
        )


def _check_output(command: str, /, **arguments: Any) -> None:
    """Runs before the command, with all its arguments."""
    if output := arguments.get("output"):
        checkpoint = getattr(arguments.get("run"), "checkpoint", None)
        output.check(command, {"--output": arguments.get("out"), "--checkpoint": checkpoint})
