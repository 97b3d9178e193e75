"""The options that every exact answer takes, and the part of its result that records them."""

from dataclasses import dataclass
from typing import Any, Literal, TypedDict, get_args

from dicewalk.core.dice import DiceLike
from dicewalk.core.errors import InputError, excerpt, suggest, whole_number
from dicewalk.core.results import Result, in_json
from dicewalk.monopoly.exact.movement import MAX_JAIL_TURNS, Held, Movement, Shuffle
from dicewalk.monopoly.model.edition import Edition, EditionLike, load_edition

Per = Literal["roll", "turn"]

IF_EXACT = in_json(lambda result: result.exact)


class MovementOptions(TypedDict, total=False):
    """`dice` replace the edition's own. `Movement` describes the rest."""

    jail_turns: int
    dice: DiceLike | None
    jail_reroll: bool
    shuffle: Shuffle
    held: Held


@dataclass(frozen=True, kw_only=True, eq=False)
class MovementResult(Result):
    edition: Edition
    dice: str
    jail_turns: int
    jail_reroll: bool
    shuffle: Shuffle
    held: Held
    exact: bool


def movement_for(edition: EditionLike, options: MovementOptions) -> Movement:
    for key in options.keys() - MovementOptions.__annotations__.keys():
        raise InputError(f"unknown option '{key}'. {suggest(key, MovementOptions.__annotations__)}")
    if (reroll := options.get("jail_reroll", False)) not in (True, False, None):
        raise InputError(f"jail_reroll must be True or False, not {excerpt(reroll)}.")
    board = load_edition(edition)
    if (dice := options.get("dice")) is not None:
        board = board.replace(dice=dice)
    return Movement(
        board,
        jail_turns=whole_number(options.get("jail_turns", 1), "jail turns", 1, MAX_JAIL_TURNS),
        jail_reroll=bool(reroll),
        shuffle=one_of(options.get("shuffle", "draw"), "shuffle", Shuffle),
        held=one_of(options.get("held", "none"), "held", Held),
        itemise_cards=False,
    )


def inputs(movement: Movement, exact: bool) -> dict[str, Any]:
    """The fields of `MovementResult`."""
    kept = ("edition", "jail_turns", "jail_reroll", "shuffle", "held")
    given = {name: getattr(movement, name) for name in kept}
    return {**given, "dice": movement.edition.dice, "exact": exact}


def one_of(value: object, what: str, literal: Any) -> Any:
    choices = get_args(literal)
    if (word := str(value).replace("_", "-")) not in choices:
        raise InputError(f"{what} cannot be {excerpt(value)}. {suggest(word, choices)}")
    return word
