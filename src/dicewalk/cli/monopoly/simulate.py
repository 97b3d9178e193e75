from dicewalk import monopoly
from dicewalk.cli.monopoly import flags
from dicewalk.cli.output import Output
from dicewalk.cli.running import Running


def simulate(
    *,
    position: flags.PositionFlag = None,
    game: flags.PositionGameFlags = flags.PositionGameFlags(),
    table: flags.TableFlags = flags.TableFlags(),
    run: Running = Running(),
    output: Output = Output(),
) -> int:
    """Play whole games of Monopoly: who wins, how long does it take, and which sets pay?

    Example: `dicewalk monopoly simulate --players 3 --set auctions=false -n 1e5`
    """
    with run.options() as options:
        result = monopoly.simulate(**game.options(position), **vars(table), **options)
    game.note_trading(result)
    return output.emit(result)
