from dicewalk import monopoly
from dicewalk.cli.monopoly import flags
from dicewalk.cli.output import OutFile, Output, Switch
from dicewalk.cli.running import Training


def train(
    start: str = "expert",
    /,
    *,
    out: OutFile = None,
    against: flags.AgainstFlag = (),
    varied: Switch = False,
    final_games: int | None = None,
    game: flags.GameFlags = flags.GameFlags(),
    seats: flags.SeatFlags = flags.SeatFlags(),
    run: Training = Training(),
    output: Output = Output(),
) -> int:
    """Teach a player like `expert` your own edition and rules, by self-play.

    -n and -s limit the training, by default to 10,000 games. Ctrl-C keeps what it has learned.

    Example: `dicewalk monopoly train --rules family -s 120 -o mine.toml`

    Parameters
    ----------
    start
        A learned player to go on from, or untrained, which needs 100,000 games or more.
    out
        Write the player to this strategy file.
    varied
        Also train with other numbers of players, and under other house rules.
    final_games
        The fresh games that judge the result. Default: 1000.
    """
    with run.options() as options:
        result = monopoly.train(
            start,
            against=against,
            varied=varied,
            final_games=final_games,
            **game.options(),
            **vars(seats),
            **options,
        )
    return output.emit_found(result, out, result.to_toml(), run.checkpoint)
