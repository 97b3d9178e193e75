"""What a deed or a scarce building is worth: the price at which a rival may as well have it."""

from dicewalk.monopoly.engine.codes import NONE
from dicewalk.monopoly.engine.jit import count, routine, rule
from dicewalk.monopoly.engine.tables import Deed
from dicewalk.monopoly.expert.features import describe
from dicewalk.monopoly.expert.judging import judge
from dicewalk.monopoly.expert.records import NOW, TRIAL, Expert, Sketch
from dicewalk.monopoly.expert.sketch import add_building, finance, fork, hand_over

_STEPS = 3


@routine
def if_sold(expert: Expert, deed: Deed, seat: int, price: int) -> float:
    """The expert's chance if the seat bought this deed, or if it is owned, a building for it."""
    trial = fork(expert, NOW, TRIAL)
    if trial.unsold & deed.bit:
        hand_over(expert, trial, deed.bit, seat)
    else:
        add_building(expert, trial, expert.tables.groups[deed.group], 1)
    trial.seats[seat].cash -= price
    finance(expert, trial, seat)
    return judge(expert, trial)


@rule
def means(sketch: Sketch, seat: int) -> int:
    """Of a sketch that has been described."""
    return sketch.seats[seat].cash + sketch.seats[seat].credit


@routine
def keenest_rival(expert: Expert, now: Sketch, deed: Deed) -> int:
    """Of those who can pay, the one with the most of the set, and then the richest."""
    rival, keenest = NONE, (False, 0, -1)
    for seat in range(expert.tables.rules.seats):
        if now.playing >> seat & 1 and seat != expert.seat:
            held = count(now.seats[seat].deeds & expert.tables.groups[deed.group].deeds)
            keenness = (means(now, seat) >= deed.price, held, means(now, seat))
            if keenness > keenest:
                rival, keenest = seat, keenness
    return rival


@routine
def buys(expert: Expert, deed: Deed) -> bool:
    now = expert.mind.sketches[NOW]
    if expert.tables.rules.auctions:
        describe(expert, now)
        rival = keenest_rival(expert, now, deed)
        if means(now, rival) < deed.price:
            return False  # The auction will be cheaper.
        left = if_sold(expert, deed, rival, deed.price)
    else:
        left = judge(expert, now)
    return if_sold(expert, deed, expert.seat, deed.price) >= left


@routine
def limit(expert: Expert, mine: Deed, theirs: Deed, rival: int, start: int, most: int) -> int:
    """The price, up to `most`, at which buying is as good as letting the rival buy for that."""
    ceiling = means(expert.mind.sketches[NOW], rival)
    low, high, price = 0, most, min(start, most)
    last_price, last_gap = 0, 0.0
    for step in range(_STEPS):
        gap = if_sold(expert, mine, expert.seat, price)
        gap -= if_sold(expert, theirs, rival, min(price, ceiling))
        low, high = (price, high) if gap >= 0 else (low, price)
        if high - low <= start // 16:
            return low
        guess = 2 * price if gap >= 0 else price // 2
        if step and (gap - last_gap) * (price - last_price) < 0:  # The secant method.
            guess = int(
                min(max(price - gap * (price - last_price) / (gap - last_gap), 0), 3.0 * price)
            )
        last_price, last_gap, price = price, gap, min(max(guess, low), high)
    return price
