"""Several boards, or one board under several values of a setting, side by side."""

import os
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

from dicewalk.core.errors import InputError, blame, excerpt, suggest
from dicewalk.core.results import Estimate, Result, Table, in_json
from dicewalk.race.exact.limits import BRIEF
from dicewalk.race.model.board import Board
from dicewalk.race.model.files.loading import DEFAULT_BOARD, BoardLike, load
from dicewalk.race.model.lineup import Lineup, StrategyNames, strategy_names, usual_players
from dicewalk.race.playtime import Evaluator, Playtime
from dicewalk.runner.precision import naming_runs
from dicewalk.runner.run import Progress
from dicewalk.stats.intervals import difference

MAX_ROWS = 100

_EXAMPLE = "{'dice': ['d4', 'd6']}"

_IF_SIMULATED = in_json(lambda result: result.num_games)
_SWEEPABLE = [key for key in ("players", *Board.model_fields) if key not in ("name", "description")]


@dataclass(frozen=True, kw_only=True)
class Variant(Playtime):
    """One row of a comparison."""

    label: str
    players: int
    difference: Estimate | None
    """Its mean, less that of the first row. None in the first."""
    board: Board


class Comparison(Result):
    """The game on each board. Each row says whether it is exact or simulated."""

    kind = "race compare"

    variants: tuple[Variant, ...]
    swept: str | None
    """The setting that was varied."""
    positions: tuple[int, ...] | None
    seconds_per_turn: float | None
    over_minutes: tuple[float, ...]
    notes: tuple[str, ...]
    num_games: int = field(metadata=_IF_SIMULATED)
    """Played in all."""
    seed: int | None = field(metadata=_IF_SIMULATED)
    elapsed: float

    def _table(self) -> Table:
        rows = [dict(self._cells(variant)) for variant in self.variants]
        columns = list(dict.fromkeys(column for row in rows for column in row))
        return Table(columns, ([row.get(column) for column in columns] for row in rows))

    def _cells(self, row: Variant) -> Iterator[tuple[str, object]]:
        yield from {"label": row.label, "players": row.players, "method": row.method}.items()
        figures = {"mean": row.mean, "difference": row.difference or Estimate(0.0, None)}
        figures |= {"median": row.quantiles[0.5], "p95": row.quantiles[0.95]}
        if clock := row.minutes:
            figures |= {"mean_minutes": clock.mean, "p95_minutes": clock.p95}
            asked = clock.over if self.over_minutes else ()
            figures |= {f"over_{each.minutes:g}_minutes": each.share for each in asked}
        figures |= {"draw": row.endings.draw, "never": row.endings.never}
        figures |= {f"seat_{seat}_wins": wins for seat, wins in enumerate(row.seat_wins, 1)}
        if row.skill:
            yield "strategies", " ".join(row.strategies)
            figures |= {f"skill_{k}": x for k, x in vars(row.skill).items() if k != "strategy"}
        for name, figure in figures.items():
            yield name, figure.value
            if self.num_games:
                yield from zip(
                    (f"{name}_low", f"{name}_high"), figure.ci95 or (None, None), strict=True
                )


class _Game(NamedTuple):
    label: str
    board: Board
    lineup: Lineup


def compare(
    boards: BoardLike | Sequence[BoardLike] | Mapping[str, BoardLike] = DEFAULT_BOARD,
    *,
    sweep: Mapping[str, Iterable[Any]] | None = None,
    players: int | None = None,
    positions: Iterable[int] | None = None,
    seconds_per_turn: float | None = None,
    over_minutes: float | Iterable[float] = (),
    strategies: StrategyNames = None,
    simulate: bool = False,
    games: int | None = None,
    precision: float | None = None,
    jobs: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """How long the game lasts and who wins it, on each of several boards.

    Each is solved as `analyze` would solve it or, if that takes over a few seconds, simulated.

    Parameters
    ----------
    boards
        Built-in boards' names, files or `Board`s, or a dict of them by label. The first is the
        baseline.
    sweep
        One key of a board, or "players", with the values to try on every board.
    players, positions, seconds_per_turn, over_minutes
        As in `analyze`.
    strategies
        As in `simulate`, for each board that has choices.
    simulate
        Simulate every board, which for several players also tells how much fun each is.
    games, jobs
        The games for each board that is simulated, and the threads that play them.
    precision
        Play each such board until its mean's 95% half-width is this many turns, or `games` run out.
    seed
        That of the first board to be simulated. Each later one has the next.
    progress
        Called with the boards done and their share of all.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> rules = race.compare(sweep={"collision": ["none", "send_back"]}, players=2)
    >>> [round(row.mean.value, 2) for row in rules.variants]
    [52.15, 55.59]
    """
    started = time.perf_counter()
    labelled, (key, values) = _labelled(boards), _read_sweep(sweep)
    if len(labelled) * len(values) < 2:
        raise InputError("there is nothing to compare. Give two boards or more, or a sweep.")
    if len(labelled) * len(values) > MAX_ROWS:
        raise InputError(f"at most {MAX_ROWS} games can be compared. Give fewer boards or values.")
    if players is None and positions is None:
        players = max(usual_players(board) for _, board in labelled)
    # Checked once, since an iterator would be spent on the first board.
    table = vars(Lineup.checked(labelled[0][1], players, positions, seconds_per_turn, over_minutes))
    listed, named = [], strategy_names(strategies)
    for (name, board), value in product(labelled, values):
        parts = [name if len(labelled) > 1 else "", f"{key}={value}" if key else ""]
        with blame(label := ", ".join(filter(None, parts))):
            changed = board if key in (None, "players") else _changed(board, str(key), value)
            seats = table | ({"players": value} if key == "players" else {})
            seats["strategies"] = named if changed.choice_keys else None
            listed.append(_Game(label, changed, Lineup.checked(changed, **seats)))
    if named and not any(game.board.choice_keys for game in listed):
        raise InputError("nobody has a choice to make on these boards, so they take no strategy.")

    evaluator = Evaluator(games, seed, jobs, None if simulate else BRIEF, precision=precision)
    variants: list[Variant] = []
    for done, (label, board, lineup) in enumerate(listed):
        if progress:
            progress(done, done / len(listed))
        with blame(label), naming_runs(label):
            game = evaluator.evaluate(board, lineup)
        added = difference(game.mean, variants[0].mean) if variants else None
        variants.append(
            Variant(
                **vars(game), label=label, players=lineup.players, difference=added, board=board
            )
        )
    return Comparison(
        variants=tuple(variants),
        swept=key,
        positions=table["positions"],
        seconds_per_turn=table["seconds_per_turn"],
        over_minutes=table["over_minutes"],
        notes=_notes(listed),
        num_games=evaluator.num_games,
        seed=evaluator.seed,
        elapsed=time.perf_counter() - started,
    )


def _notes(games: Sequence[_Game]) -> tuple[str, ...]:
    """Each once, with the rows that it concerns unless that is all of them."""
    rows = defaultdict(list)
    for label, board, lineup in games:
        for note in lineup.notes(board):
            rows[note].append(label)
    return tuple(
        note if len(to) == len(games) else f"{'; '.join(to)}: {note}" for note, to in rows.items()
    )


def labels(sources: Sequence[BoardLike]) -> list[str]:
    """The shortest names that tell the boards apart."""
    whole = [s.name or "board" if isinstance(s, Board) else os.fspath(s) for s in sources]
    stems = [
        name if isinstance(source, Board) else Path(name).stem
        for source, name in zip(sources, whole, strict=True)
    ]
    numbered = [f"{name} ({number})" for number, name in enumerate(stems, 1)]
    return next(names for names in (stems, whole, numbered) if len({*names}) == len(names))


def _labelled(boards: Any) -> list[tuple[str, Board]]:
    if isinstance(boards, Mapping):
        return [(str(label), load(board)) for label, board in boards.items()]
    several = isinstance(boards, Iterable) and not isinstance(boards, str | Board)
    sources = list(islice(boards, MAX_ROWS + 1)) if several else [boards]
    loaded = [load(source) for source in sources]
    return list(zip(labels(sources), loaded, strict=True))


def _changed(board: Board, key: str, value: object) -> Board:
    """The word "none" takes a rule off, as it does in a flag."""
    default = Board.model_fields[key].default
    unset = isinstance(value, str) and value.lower() == "none" and default in (None, ())
    return board.replace(**{key: default if unset else value})


def _read_sweep(sweep: object) -> tuple[str | None, list[Any]]:
    if sweep is None:
        return None, [None]
    if not (isinstance(sweep, Mapping) and len(sweep) == 1):
        raise InputError(f"a sweep is of one setting, as in {_EXAMPLE}, not {excerpt(sweep)}.")
    [(name, values)] = sweep.items()
    if (key := str(name).lower().replace("-", "_")) not in _SWEEPABLE:
        raise InputError(f"cannot sweep {excerpt(name)}. {suggest(key, _SWEEPABLE)}")
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"a sweep lists its values, as in {_EXAMPLE}, not {excerpt(values)}.")
    return key, list(islice(values, MAX_ROWS + 1))
