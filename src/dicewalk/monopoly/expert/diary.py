"""In training: notes positions to learn from, and says when to try a random move."""

from dicewalk.monopoly.engine.jit import count, routine, rule
from dicewalk.monopoly.engine.rng import below
from dicewalk.monopoly.expert.features import describe
from dicewalk.monopoly.expert.records import Diary, Expert, Sketch

_FINEST = 2**16


@rule
def is_learning(expert: Expert, diary: Diary) -> bool:
    return diary.learners >> expert.seat & 1 != 0


@routine
def uniform(diary: Diary) -> float:
    return below(diary.luck, _FINEST) / _FINEST


@rule
def happens(expert: Expert, diary: Diary, chance: float) -> bool:
    return is_learning(expert, diary) and uniform(diary) < chance


@routine
def enter(expert: Expert, diary: Diary, sketch: Sketch, cut: bool) -> None:
    rows = diary.rows + count(sketch.playing)
    if diary.length == len(diary.entries) or rows > len(diary.features):
        return
    describe(expert, sketch)
    entry = diary.entries[diary.length]
    entry.game, entry.playing, entry.cut = diary.game, sketch.playing, cut
    diary.length += 1
    diary.due = cut
    for seat in range(expert.tables.rules.seats):
        if sketch.playing >> seat & 1:
            diary.features[diary.rows] = sketch.seats[seat].features
            diary.rows += 1
