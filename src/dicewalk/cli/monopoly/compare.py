from dicewalk import monopoly
from dicewalk.cli.monopoly import flags
from dicewalk.cli.output import Output
from dicewalk.cli.running import Running
from dicewalk.monopoly.model.position_file import read_position
from dicewalk.monopoly.model.rules import note_idle_opening


def compare(
    *rules: str,
    sweep: flags.SweepFlag = (),
    position: flags.PositionFlag = None,
    game: flags.EditionFlags = flags.EditionFlags(),
    table: flags.TableFlags = flags.TableFlags(),
    run: Running = Running(),
    output: Output = Output(),
) -> int:
    """What does a change of rules do? Each game is played under every rule set, on the same dice.

    Example: `dicewalk monopoly compare --sweep free_parking_jackpot=false,true`

    Parameters
    ----------
    rules
        Built-in rule sets or rule files. The first is the baseline. Default: the position's, or
        official.
    """
    start = None if position is None else read_position(position)
    swept, names = flags.swept(sweep), rules or [(start and start.rules) or "official"]
    named = [monopoly.RuleSet.load(each) for each in names]
    rule_sets = [game.changed(each, swept) for each in named]
    if start:
        note_idle_opening(named[0], rule_sets[0])
    with run.options() as options:
        result = monopoly.compare(
            rule_sets, sweep=swept, edition=game.edition, position=start, **vars(table), **options
        )
    game.note_trading(result)
    return output.emit(result)
