"""Which bare deeds the plan keeps mortgaged, once it has built what it will."""

from dicewalk.monopoly.engine.codes import NONE
from dicewalk.monopoly.engine.deeds import lifting_cost
from dicewalk.monopoly.engine.jit import but_lowest, count, highest, lowest, routine, rule
from dicewalk.monopoly.engine.tables import Deed, Mask
from dicewalk.monopoly.expert.afterstate import bare_income, toggle_mortgage
from dicewalk.monopoly.expert.records import NOW, ODDS_UNIT, Afterstate, Expert
from dicewalk.monopoly.model.rules import MAX_ROUNDS

_REPAID_IN = 4
"""A loose mortgage is lifted at once if so many rounds of rent would cover its interest."""
_FLOAT = 0.4
"""In units, the cash that is kept when lifting one that takes longer."""
_LED_ON = 1 / 3
"""The share of a deed's visitors that Mr. Monopoly would lead past it if it were mortgaged."""


@rule
def follows_rents(expert: Expert, plan: Afterstate) -> bool:
    """Once every deed is sold, Mr. Monopoly leads a token to the next on which rent is due."""
    return expert.tables.rules.speed_die and not plan.unsold


@routine
def rent_beyond(expert: Expert, plan: Afterstate, deed: Deed) -> float:
    """In units, the mean that a rival pays the seat if led past this and its other bare deeds."""
    tables, seat = expert.tables, expert.seat
    moving = rivals = plan.playing ^ 1 << seat
    for steps in range(1, tables.rules.squares):
        number = tables.squares[(deed.square + steps) % tables.rules.squares].deed
        if number == NONE or plan.mortgaged >> number & 1:
            continue
        group = tables.deeds[number].group
        if plan.owners[number] != seat:
            moving &= 1 << int(plan.owners[number])  # Only its owner goes past.
        elif plan.groups[group].buildings:
            facts = expert.stats.groups[group]
            rent = float(facts.rents[plan.groups[group].buildings // facts.streets])
            return rent * count(moving) / count(rivals)
    return 0.0


@routine
def clear_the_way(expert: Expert, plan: Afterstate) -> Mask:
    """Mortgage the bare deeds that stop Mr. Monopoly short of a far higher rent, and list them."""
    seat, stats = expert.seat, expert.stats
    cleared, deeds = 0, plan.deeds[seat]
    while deeds:
        deed, deeds = expert.tables.deeds[lowest(deeds)], but_lowest(deeds)
        if plan.groups[deed.group].buildings:
            continue
        gain = _LED_ON * stats.odds[deed.number] * rent_beyond(expert, plan, deed)
        if gain > bare_income(expert, plan, deed, seat) * stats.scale:
            cleared |= deed.bit
            if not plan.mortgaged & deed.bit:
                toggle_mortgage(expert, plan, deed, seat)
    return cleared


@rule
def lift_loose(expert: Expert, plan: Afterstate, pledged: Mask, saving: bool) -> None:
    """A deed can be mortgaged again, so only its interest is at stake, which needs no model."""
    seat, rivals = expert.seat, count(plan.playing) - 1
    rounds = (expert.tables.rules.round_limit or MAX_ROUNDS) - plan.rounds
    pledged &= expert.workspace.positions[NOW].mortgaged  # Not those that this very plan mortgages.
    while pledged:
        deed = expert.tables.deeds[highest(pledged)]
        pledged ^= deed.bit
        left = (plan.cash[seat] - lifting_cost(deed)) * expert.stats.scale
        patience = rounds if (left > _FLOAT) & (not saving) else min(rounds, _REPAID_IN)
        income = rivals * bare_income(expert, plan, deed, seat) * (1 / ODDS_UNIT)
        if (left >= 0) & (patience * income > deed.interest):
            toggle_mortgage(expert, plan, deed, seat)
