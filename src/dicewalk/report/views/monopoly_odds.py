"""How often each square is landed on."""

from functools import partial

from dicewalk.core.results import Estimate
from dicewalk.monopoly.exact.odds import Odds
from dicewalk.report import format as fmt
from dicewalk.report.document import Chart, Drawing, Picture, Story
from dicewalk.report.format import Listing
from dicewalk.report.views.monopoly_parts import movement_inputs, set_bars, shares_ring


def story(result: Odds) -> Story:
    edition, shares = result.edition, result.squares
    what = (
        f"Share of {result.per}s that end here" if result.turns is None else "Chance of being here"
    )
    scene = partial(shares_ring, edition, what, shares, lambda square: f"{shares[square]:.3%}")
    caption = "The exact odds of each square. Jail counts both visitors and prisoners."
    pictures: list[Picture] = [Drawing("board", caption, scene)]
    if result.sets:
        sets = {name: Estimate(share, None) for name, share in result.sets.items()}
        draw = partial(set_bars, edition=edition, shares=sets, label=what)
        pictures.append(Chart("sets", "Each set", "The odds of a set's deeds, added up.", draw))
    rows = [(f"{n} {name}", f"{shares[n]:.3%}") for n, name in enumerate(result.names)]
    return Story(
        subject=edition.name,
        facts=[
            ("Locked up in jail", fmt.chance(result.in_jail)),
            ("Rolls in a turn", f"{result.rolls_per_turn:.4f}"),
        ],
        pictures=pictures,
        tables=[Listing("Every square", ("Square", "Odds"), rows)],
        inputs=[
            *movement_inputs(result),
            *fmt.settings({"per": result.per, "turns": result.turns, "from": result.start_name}),
        ],
    )
