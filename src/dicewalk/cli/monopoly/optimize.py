from dicewalk import monopoly
from dicewalk.cli.monopoly import flags
from dicewalk.cli.output import OutFile, Output
from dicewalk.cli.running import Searching


def optimize(
    start: str = "default",
    /,
    *,
    out: OutFile = None,
    against: flags.AgainstFlag = (),
    vary: str | None = None,
    trial_games: int | None = None,
    final_games: int | None = None,
    game: flags.GameFlags = flags.GameFlags(),
    seats: flags.SeatFlags = flags.SeatFlags(),
    run: Searching = Searching(),
    output: Output = Output(),
) -> int:
    """Search for a stronger strategy, and judge it on games that the search never saw.

    -n and -s limit the search, by default to about ten seconds' worth of games. Against experts
    that is only a start, so allow minutes. Ctrl-C keeps the best so far.

    Example: `dicewalk monopoly optimize -s 300 -o mine.toml`

    Parameters
    ----------
    start
        The built-in strategy or strategy file to start from.
    out
        Write the strategy to this file.
    vary
        Search only these settings, such as reserve,bid. Default: all.
    trial_games
        The games that each candidate plays. Default: 1000, or fewer against experts.
    final_games
        The fresh games that judge the result. Default: 100000, or fewer against experts.
    """
    with run.options() as options:
        result = monopoly.optimize(
            start,
            against=against,
            vary=None if vary is None else vary.split(","),
            trial_games=trial_games,
            final_games=final_games,
            **game.options(),
            **vars(seats),
            **options,
        )
    return output.emit_found(result, out, result.to_toml(), run.checkpoint)
