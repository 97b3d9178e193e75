"""What to do in a position."""

import math
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from dicewalk.core.results import Estimate
from dicewalk.monopoly import Advice
from dicewalk.monopoly.lab.advise.labels import listed
from dicewalk.monopoly.lab.advise.result import Bidding, Option
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.document import Bars, Block, Chart, Document, Paragraph, TextTable
from dicewalk.report.palette import BLUE, FAINT, SKY
from dicewalk.report.views.monopoly_parts import game_document, may_be_luck

_MANY_UNFINISHED = 0.1


def view(result: Advice) -> Document:
    seats = [result.strategy] * len(result.seat_wins)
    if result.bidding:
        headline, blocks = _bid_headline(result, result.bidding), _prices(result, result.bidding)
    else:
        headline, blocks = _headline(result), _options(result)
    shown = [*_chances(result), *blocks, Paragraph(_method(result))]
    inputs = {"advised_player": result.player, "wait": result.wait, "most_rounds": result.rounds}
    document = game_document(result, headline, shown, [result.rules], seats, seated=True, **inputs)
    return replace(document, notes=list(_notes(result)))


def _headline(result: Advice) -> str:
    who, options = f"Player {result.player}", result.options
    if len(options) == 1:
        wins = fmt.estimated(result.seat_wins[result.player - 1])
        return f"{who} wins {wins} of games. No move was found that is worth making now."
    if len(options) == 2 and (named := next((each for each in options if each.named), None)):
        return f"{named.label}. {_verdict(who, named.gain)}{_for_partner(named)}"
    best = options[0]
    unproven = not best.baseline and not any(_is_gain(each.gain) for each in options)
    text = (
        f"{who}: " + f"no option clearly beats {_baseline(result)}. The likeliest is: " * unproven
    )
    text += f"{best.label}. That wins {best.wins.value:.1%} of games"
    text += "." if best.baseline else f", {fmt.points(best.gain)} against {_baseline(result)}."
    text += _for_partner(best)
    # One that leads the first on the fresh games is not clearly worse either.
    close = [n for n, each in enumerate(options, 1) if not _is_gain(each.behind)]
    if len(close) > 1:
        others = f"option{'s' * (len(close) > 2)} {listed(map(str, close[1:]))}"
        text += f" These games cannot tell option 1 apart from {others}."
    return text


def _is_gain(difference: Estimate) -> bool:
    return difference.value > 0 and not may_be_luck(difference)


def _baseline(result: Advice) -> str:
    declines = any(act.verb == "decline" for each in result.options for act in each.acts)
    return "not buying" if declines else "doing nothing"


def _verdict(who: str, gain: Estimate) -> str:
    effect = "no clear change" if may_be_luck(gain) else "a gain" if gain.value > 0 else "a loss"
    return f"For {who} that is {effect}: {fmt.points(gain)}."


def _for_partner(option: Option) -> str:
    if option.partner is None:
        return ""
    verdict = _verdict(f"Player {option.partner + 1}", option.seat_gains[option.partner])
    return f" {verdict}" + " A sensible player would refuse." * (not option.acceptable)


def _options(result: Advice) -> Iterator[Block]:
    options = result.options
    if len(options) == 1:
        return
    width = 4 + any(each.partner is not None for each in options)
    rows = [
        (
            number,
            each.label,
            _stacked(fmt.estimated(each.wins)),
            "" if each.baseline else _stacked(fmt.points(each.gain)),
            "" if each.partner is None else _stacked(fmt.points(each.seat_gains[each.partner])),
        )[:width]
        for number, each in enumerate(options, 1)
    ]
    columns = ("", "Option", "Wins", "Gain", "For partner")[:width]
    yield TextTable(columns, rows, f"Options for Player {result.player}", align="ll")
    for number, each in enumerate(options, 1):
        if not each.baseline:
            yield Paragraph(f"Option {number}: {each.detail}", full=number > 1 and not each.named)
    caption = f"Points of chance to win, against {_baseline(result)}, with 95% intervals."
    yield Chart("options", "What each option gains", caption, partial(_gain_bars, result=result))


def _stacked(text: str) -> str:
    """The interval goes under its value, which leaves the labels room."""
    return text.replace(" (", "\n").removesuffix(")")


def _gain_bars(axes: "charts.Axes", result: Advice) -> None:
    options = result.options
    names = [
        "\n".join(textwrap.wrap(f"{number}. {each.label}", 44, max_lines=3, placeholder=" ..."))
        for number, each in enumerate(options, 1)
    ]
    texts = [fmt.points(Estimate(each.gain.value, None)) for each in options]
    colours = [BLUE, *[SKY] * (len(options) - 1)]
    charts.bars(axes, names, [each.gain for each in options], texts, colours)
    axes.set_yticks(range(len(names)), names, fontsize="small")  # A trade needs several lines.
    axes.set(xlabel=f"Gain for Player {result.player}, in points")
    charts.percentages(axes.xaxis, "")


def _bid_headline(result: Advice, bidding: Bidding) -> str:
    sign, most, dearest = result.edition.currency, bidding.most, bidding.prices[-1].price
    if result.options[0].baseline:
        return f"Player {result.player}: These games show no gain from {bidding.deed} at any price."
    text = f"Player {result.player}: {result.options[0].label}."
    if most.value == dearest:
        return f"{text} Winning beat being outbid at every price that was played."
    if most.ci95 is None:
        return text
    low, high = (f"{sign}{end:,.0f}" for end in most.ci95)
    span = f"from {low} to {high}" if math.isfinite(most.ci95[1]) else f"at {low} or more"
    return f"{text} Past that, let Player {bidding.rival + 1} have it. The true limit lies {span}."


def _prices(result: Advice, bidding: Bidding) -> Iterator[Block]:
    sign, prices = result.edition.currency, bidding.prices
    names = [f"{sign}{each.price:,}" for each in prices]
    rows = [
        (
            name,
            *map(_stacked, (*map(fmt.estimated, (each.won, each.outbid)), fmt.points(each.margin))),
        )
        for name, each in zip(names, prices, strict=True)
    ]
    columns = ("Price", "You buy it", f"Player {bidding.rival + 1} buys it", "Difference")
    title = "Your chance to win, if the auction ends at each price"
    yield TextTable(columns, rows, title, align="r")
    if not (best := result.options[0]).baseline:
        gain = f" That is {fmt.points(best.gain)} against making no bid."
        yield Paragraph(best.detail + gain * bool(best.gain.value))

    def draw(axes: "charts.Axes") -> None:
        texts = [fmt.points(Estimate(each.margin.value, None)) for each in prices]
        charts.bars(axes, names, [each.margin for each in prices], texts, SKY)
        axes.set(xlabel="Winning the auction against being outbid, in points")
        charts.percentages(axes.xaxis, "")

    yield Chart("prices", f"What {bidding.deed} is worth", "With 95% intervals.", draw)


def _chances(result: Advice) -> Iterator[Block]:
    seats = enumerate(zip(result.seat_wins, result.position.player, strict=True), 1)
    shares = {f"Player {number}": wins for number, (wins, held) in seats if not held.bankrupt}
    colours = [SKY] * len(shares) + [FAINT]
    shares["Unfinished"] = result.unfinished
    title = "Who wins, if experts simply play on"
    rows = [(name, fmt.estimated(share)) for name, share in shares.items()]
    yield TextTable(("Winner", "Share of games"), rows, title)
    draw = partial(charts.share_bars, shares=shares, label="Share of games", colours=colours)
    yield Chart(
        "wins", title, "The share of all games, with 95% intervals.", draw, sketch=Bars(shares)
    )


def _method(result: Advice) -> str:
    text = "Experts play on from each option, on the same dice."
    if result.wait and len(result.options) > 1:
        turns = "a turn" if result.wait == 1 else f"{result.wait} turns"
        text += (
            f" But you do no more business until each rival has had {turns}, so a gain is what "
            "it is worth not to put the move off."
        )
    if result.trial_games:
        text += (
            f" Trials of {result.considered} options in {result.trial_games:,} games set the "
            f"order. The figures are from {fmt.count(result.num_games, 'fresh game')} each, so "
            "close options may look out of order."
        )
    return text


def _notes(result: Advice) -> Iterator[str]:
    for each in result.rejected:
        yield f"Left out: {each.label}.{_for_partner(each)}"
    if result.unfinished.value > _MANY_UNFINISHED:
        yield (
            f"{result.unfinished.value:.0%} of games were still going after "
            f"{fmt.count(result.rounds, 'round')}. They count as won by nobody."
        )
