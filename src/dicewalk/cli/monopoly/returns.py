from collections.abc import Mapping
from functools import partial

from dicewalk import monopoly
from dicewalk.cli import terminal
from dicewalk.cli.answer import answering, show_fraction
from dicewalk.cli.monopoly.flags import EditionFlag
from dicewalk.cli.monopoly.moving import DEFAULT_MOVING, Moving
from dicewalk.cli.output import DEFAULT_OUTPUT, ExactFlag, Output, Switch
from dicewalk.monopoly.exact.options import Per
from dicewalk.monopoly.exact.returns import DeedReturns
from dicewalk.monopoly.model.edition import DEFAULT_EDITION
from dicewalk.report import format as fmt
from dicewalk.report.answers.monopoly import payback_text

_STREET_COLUMNS = ("Bare", "Set", "1", "2", "3", "4", "Hotel")


def returns(
    *,
    edition: EditionFlag = DEFAULT_EDITION,
    per: Per = "roll",
    payback: Switch = False,
    exact: ExactFlag = False,
    moving: Moving = DEFAULT_MOVING,
    output: Output = DEFAULT_OUTPUT,
) -> int:
    """What each property earns from an opponent, when it pays back, and what the bank pays.

    Example: `dicewalk monopoly returns --jail-turns 3 --payback`

    Parameters
    ----------
    per
        Count time in rolls or in turns.
    payback
        Show each purchase's and each house's payback time in place of its rent.
    """
    result = monopoly.returns(edition, per=per, exact=exact, **moving.options)
    return output.emit(result, partial(_show, payback=payback))


def _show(result: monopoly.Returns, payback: bool) -> None:
    with answering(result):
        if result.sets:
            _show_sets(result)
            _show_deeds(result, payback)
        terminal.say()
        _show_bank(result)
        if result.bank_exact:
            title = "As a fraction (--csv or --json gives each rent as one)"
            show_fraction(title, result.bank_exact.net)


def _show_sets(result: monopoly.Returns) -> None:
    terminal.say()
    rows = (
        (
            fmt.spaced(ranked.name),
            ranked.levels[ranked.best],
            f"{ranked.cost[ranked.best]:,.0f}",
            f"{ranked.income[ranked.best]:,.2f}",
            payback_text(ranked.payback[ranked.best]),
        )
        for ranked in result.sets
    )
    columns = ("Set", "Best level", "Cost", f"Rent a {result.per}", f"Payback in {result.per}s")
    terminal.table(columns, rows, "ll")


def _show_deeds(result: monopoly.Returns, payback: bool) -> None:
    def show(columns: tuple[str, ...], deeds: Mapping[str, DeedReturns]) -> None:
        text = partial(payback_text, spec=",.0f") if payback else fmt.number
        rows = (
            [name, *map(text, deed.payback if payback else deed.income)]
            for name, deed in deeds.items()
        )
        terminal.say()
        terminal.table(columns, rows)

    if payback:
        terminal.heading(f"Opponent {result.per}s until each purchase or house has paid for itself")
    else:
        terminal.heading(f"Rent per opponent {result.per} (--payback shows payback times)")
    if result.streets:
        show(("Street", *_STREET_COLUMNS), result.streets)
    for kind, deeds in (("Railroad", result.railroads), ("Utility", result.utilities)):
        if deeds:
            show((kind, *next(iter(deeds.values())).levels), deeds)


def _show_bank(result: monopoly.Returns) -> None:
    bank = result.bank
    flow = "gains" if bank.net >= 0 else "loses"
    terminal.say(
        f"A player {flow} {result.edition.currency}{abs(bank.net):,.2f} a {result.per} "
        f"{'from' if bank.net >= 0 else 'to'} the bank: salary {bank.salary:+,.2f}, "
        f"cards {bank.cards:+,.2f}, taxes {bank.taxes:+,.2f}, jail fines {bank.jail_fines:+,.2f}. "
        f"Repairs add {bank.per_house:+,.2f} a house and {bank.per_hotel:+,.2f} a hotel."
    )
