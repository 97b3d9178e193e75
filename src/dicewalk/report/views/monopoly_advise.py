"""What to do in a position."""

import math
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from dicewalk.core.results import Estimate
from dicewalk.monopoly import Advice
from dicewalk.monopoly.games.figures import UNFINISHED
from dicewalk.monopoly.lab.advise.acts import traders
from dicewalk.monopoly.lab.advise.paired_wins import SAME
from dicewalk.monopoly.lab.advise.result import Bidding, Option
from dicewalk.monopoly.match.wording import joined
from dicewalk.monopoly.model.position import apart_from
from dicewalk.report import charts
from dicewalk.report import format as fmt
from dicewalk.report.document import Bars, Block, Chart, Document, Paragraph, TextTable
from dicewalk.report.palette import FAINT, SKY
from dicewalk.report.views.monopoly_parts import game_document, is_gain, may_be_luck

_MANY_UNFINISHED = 0.1


def view(result: Advice) -> Document:
    seats = [result.strategy] * len(result.seat_wins)
    if result.bidding:
        headline, blocks = _bid_headline(result, result.bidding), _prices(result, result.bidding)
    else:
        headline, blocks = _headline(result), _options(result)
    shown = [*blocks, *_left_out(result), *_chances(result), Paragraph(_method(result))]
    inputs = {"advised_player": _name(result), "wait": result.wait, "most_rounds": result.rounds}
    document = game_document(result, headline, shown, seats, inputs)
    return replace(document, notes=list(_notes(result)))


def _headline(result: Advice) -> str:
    who, options = _name(result), result.options
    best, named = options[0], [each for each in options if each.named]
    if len(named) == 1 and not result.trial_games and named[0].gain != SAME and len(options) < 4:
        move = named[0]
        text = f"{move.label}. That wins {move.wins.value:.1%} of games. "
        text += _verdict(who, move.gain, f" against {_reference(result)}")
        return text + _for_partner(result, move)
    usual = next((each for each in options if each.gain == SAME), None)
    builds_now = not result.when_to_build and {"build", "trade"} & _verbs(best) == {"build"}
    can_wait = not (builds_now or is_gain(best.gain))
    if usual and not _is_sale(result) and (usual is best or can_wait):
        return f"{who}: {_playing_on(result, usual)}"
    text = f"{who}: {best.label}. That wins {best.wins.value:.1%} of games"
    if best.gain.value > 0:
        text += f", {fmt.points(best.gain)} against {_reference(result)}"
    text += f".{_for_partner(result, best)}"
    if close := [str(n) for n, each in enumerate(options[1:], 2) if not is_gain(each.behind)]:
        others = f"options {joined(close)}" if close[1:] else f"option {close[0]}"
        text += f" These games cannot tell option 1 apart from {others}."
    return text


def _playing_on(result: Advice, usual: Option) -> str:
    """No move is clearly better than the roll, so this says what to do after it."""
    options = result.options
    move = f"{usual.label}, as an expert would" if usual.acts else "Do nothing before this roll"
    sentences = [f"{move}. That wins {usual.wins.value:.1%} of games."]
    if usual.behind.value > 0:
        sentences.append(f"Option 1 leads it by {_cost(usual.behind)}, which may be luck.")
    if result.when_to_build:
        sentences.append(result.when_to_build)
    deals = (n for n, each in enumerate(options, 1) if each.partner is not None and not each.named)
    if number := next(deals, None):
        sentences.append(
            "Playing on allows for later trades. The best deal to offer now is "
            f"option {number}, which wins {options[number - 1].wins.value:.1%}."
        )
    return " ".join(sentences)


def _name(result: Advice, seat: int | None = None) -> str:
    return result.position.names[result.player - 1 if seat is None else seat]


def _is_sale(result: Advice) -> bool:
    return any("decline" in _verbs(each) for each in result.options)


def _verbs(option: Option) -> set[str]:
    return {act.verb for act in option.acts}


def _reference(result: Advice) -> str:
    if "move" in _verbs(result.options[0]):
        return "an expert's first thought"
    return "not buying" if _is_sale(result) else "doing nothing" if result.wait else "playing on"


def _verdict(who: str, gain: Estimate, against: str = "") -> str:
    effect = "no clear change" if may_be_luck(gain) else "a gain" if gain.value > 0 else "a loss"
    return f"For {who} that is {effect}{against}: {fmt.points(gain)}."


def _for_partner(result: Advice, option: Option) -> str:
    partners = (seat for seat in traders(option.acts) if seat != result.player - 1)
    text = "".join(f" {_verdict(_name(result, s), option.seat_gains[s])}" for s in partners)
    return text if option.acceptable else f"{text} A sensible player would refuse."


def _cost(behind: Estimate) -> str:
    return fmt.points(behind).replace("+", "")


def _options(result: Advice) -> Iterator[Block]:
    options = result.options
    if len(options) == 1:
        return
    width = 5 if any(each.partner is not None for each in options) else 4
    rows = [
        (
            number,
            each.label,
            _stacked(fmt.estimated(each.wins)),
            "best" if number == 1 else _stacked(_cost(each.behind)),
            "" if each.partner is None else _stacked(fmt.points(each.seat_gains[each.partner])),
        )[:width]
        for number, each in enumerate(options, 1)
    ]
    columns = ("", "Option", "Wins", "Cost", "Partner gains")[:width]
    yield TextTable(columns, rows, f"Options for {_name(result)}", align="ll")
    for number, each in enumerate(options, 1):
        if each.detail and not each.baseline:
            yield Paragraph(f"Option {number}: {each.detail}", full=number > 1 and not each.named)
    caption = "Points of chance to win that are lost against the best option, with 95% intervals."
    yield Chart("options", "What each option costs", caption, partial(_cost_bars, result=result))


def _left_out(result: Advice) -> Iterator[Block]:
    options = result.options
    has_better = is_gain(options[0].gain) or any(each.partner is not None for each in options)
    for number, each in enumerate(result.rejected):
        text = f"Left out: {each.label}.{_for_partner(result, each)}"
        yield Paragraph(text, full=has_better or number > 0)


def _stacked(text: str) -> str:
    """The interval goes under its value, which leaves the labels room."""
    return text.replace(" (", "\n").removesuffix(")")


def _cost_bars(axes: "charts.Axes", result: Advice) -> None:
    options = result.options
    names = [
        "\n".join(textwrap.wrap(f"{number}. {each.label}", 44, max_lines=3, placeholder=" ..."))
        for number, each in enumerate(options, 1)
    ]
    texts = ["best", *(_cost(Estimate(each.behind.value, None)) for each in options[1:])]
    charts.bars(axes, names, [each.behind for each in options], texts, SKY)
    axes.set_yticks(range(len(names)), names, fontsize="small")  # A trade needs several lines.
    axes.set(xlabel=f"Cost to {_name(result)}, in points")
    charts.percentages(axes.xaxis, "")


def _bid_headline(result: Advice, bidding: Bidding) -> str:
    sign, most, dearest = result.edition.currency, bidding.most, bidding.prices[-1].price
    if result.options[0].baseline:
        return f"{_name(result)}: These games show no gain from {bidding.deed} at any price."
    text = f"{_name(result)}: {result.options[0].label}."
    if most.value == dearest:
        return f"{text} Winning beat being outbid at every price that was played."
    if most.ci95 is None:
        return text
    low, high = (f"{sign}{end:,.0f}" for end in most.ci95)
    span = f"from {low} to {high}" if math.isfinite(most.ci95[1]) else f"at {low} or more"
    return (
        f"{text} Past that, let {_name(result, bidding.rival)} have it. The true limit lies {span}."
    )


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
    columns = ("Price", "You buy it", f"{_name(result, bidding.rival)} buys it", "Difference")
    title = "Your chance to win, if the auction ends at each price"
    yield TextTable(columns, rows, title, align="r")
    if not (best := result.options[0]).baseline:
        gain = f" That is {fmt.points(best.gain)} against making no bid."
        yield Paragraph(best.detail + gain if best.gain.value else best.detail)

    def draw(axes: "charts.Axes") -> None:
        texts = [fmt.points(Estimate(each.margin.value, None)) for each in prices]
        charts.bars(axes, names, [each.margin for each in prices], texts, SKY)
        axes.set(xlabel="Winning the auction against being outbid, in points")
        charts.percentages(axes.xaxis, "")

    yield Chart("prices", f"What {bidding.deed} is worth", "With 95% intervals.", draw)


def _chances(result: Advice) -> Iterator[Block]:
    names = apart_from(UNFINISHED, result.position.names)
    seats = zip(names, result.seat_wins, result.position.player, strict=True)
    shares = {name: wins for name, wins, held in seats if not held.bankrupt}
    colours = [SKY] * len(shares) + [FAINT]
    shares[UNFINISHED] = result.unfinished
    title = "Who wins, if experts simply play on"
    rows = [(name, fmt.estimated(share)) for name, share in shares.items()]
    yield TextTable(("Winner", "Share of games"), rows, title)
    draw = partial(charts.share_bars, shares=shares, label="Share of games", colours=colours)
    yield Chart(
        "wins", title, "The share of all games, with 95% intervals.", draw, numbers=Bars(shares)
    )


def _method(result: Advice) -> str:
    text = "Each option is played out on the same dice. From the next roll on, experts decide all."
    if result.wait:
        turns = fmt.count(result.wait, "turn")
        text += (
            f" But you do no more business until each rival has had {turns}, "
            "so every option may win less often than playing on does."
        )
    if result.trial_games:
        text += (
            f" Trials of {result.considered} options in {result.trial_games:,} games chose these, "
            f"and their figures are from {fmt.count(result.num_games, 'fresh game')} each."
        )
    return text


def _notes(result: Advice) -> Iterator[str]:
    if result.unfinished.value > _MANY_UNFINISHED:
        yield (
            f"{result.unfinished.value:.0%} of games were still going after "
            f"{fmt.count(result.rounds, 'round')}. They count as won by nobody."
        )
