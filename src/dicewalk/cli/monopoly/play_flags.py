"""The flags that set up a game, for every command that plays one."""

from collections.abc import Sequence
from typing import Annotated

from cyclopts import Parameter

from dicewalk.cli.running import Count
from dicewalk.core.errors import InputError, blame, excerpt
from dicewalk.monopoly.model.rules import RuleSet, note_idle_rules

RulesFlag = Annotated[str, Parameter(help="official, cornell, family, or a rule file of your own.")]
SetFlag = Annotated[
    tuple[str, ...],
    Parameter(
        name="--set",
        show_default=False,
        help="Change one rule, as in `--set auctions=false`. May be repeated.",
    ),
]
PlayersFlag = Annotated[
    int | None,
    Parameter(help="2 to 8. Default: 4, or as many as the position or the strategies imply."),
]
StrategyFlag = Annotated[
    tuple[str, ...],
    Parameter(
        show_default=False,
        help="A built-in strategy or a file. Give one for all seats, or repeat it for each seat.",
    ),
]
AgainstFlag = Annotated[
    StrategyFlag,
    Parameter(help="The field of opponents: one strategy for all of them, or repeat it for each."),
]
PositionFlag = Annotated[str | None, Parameter(help="Start from the position in this file.")]
RoundsFlag = Annotated[
    Count | None,
    Parameter(help="Leave a game unfinished after this many rounds. Default: 1000."),
]


def house_rules(rules: str, settings: Sequence[str]) -> RuleSet:
    """The one rule set of a command, with a note if a setting has no effect."""
    rule_set = changed_rules(rules, settings)
    note_idle_rules(rule_set)
    return rule_set


def changed_rules(rules: str, settings: Sequence[str]) -> RuleSet:
    """The rule set that `--rules` names, with each `--set KEY=VALUE` applied."""
    rule_set = RuleSet.load(rules)
    for setting in settings:
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not (key and equals and value):
            raise InputError(f"--set takes KEY=VALUE, such as salary=400, not {excerpt(setting)}.")
        with blame("--set"):
            rule_set = rule_set.replace(**{key: value})
    if settings:
        return rule_set.replace(name=f"{rule_set.name}, {', '.join(settings)}"[:200])
    return rule_set
