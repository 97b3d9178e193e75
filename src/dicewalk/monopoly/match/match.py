"""Python's handle on the engine: one game at a time, to reset, play on, question and inspect."""

import copy
import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

from dicewalk.core.jit import plain
from dicewalk.core.records import Integers, aligned_copy, blank
from dicewalk.monopoly.bot.records import Request, Seating, Tactics
from dicewalk.monopoly.bot.tactics import tactics_of
from dicewalk.monopoly.engine.codes import NEVER, NONE, Action, Command, Matter, Phase, Refusal
from dicewalk.monopoly.engine.matters import current
from dicewalk.monopoly.engine.payments import wealth
from dicewalk.monopoly.engine.recording import log_needs_emptying
from dicewalk.monopoly.engine.state import Answer, Game, Log, NoLog, State
from dicewalk.monopoly.engine.tables import Tables
from dicewalk.monopoly.match.callback import NO_EXPERTS
from dicewalk.monopoly.match.decisions import REASONS, Choice, Question
from dicewalk.monopoly.match.driver import OUTCOME_HEAD, Players, execute
from dicewalk.monopoly.match.facts import Facts
from dicewalk.monopoly.match.placing import read_position, write_position
from dicewalk.monopoly.match.setup import Setup
from dicewalk.monopoly.match.tables import deed_squares, mask, masked, write_tables
from dicewalk.monopoly.model.position import Position
from dicewalk.monopoly.model.strategy import Strategy

_NO_ROWS = np.empty((1, 0), np.int64)
_STAGGER, _PATIENCE = 2, 4
"""The rounds over which experts take up a position's deals, and the rounds that must be left for
each turn of that."""


class Prepared(NamedTuple):
    """A strategy as compiled code holds it."""

    tactics: Tactics
    weights: NDArray[np.float32] | None


class Outcomes(NamedTuple):
    """A row for each game. A winner or first holder of -1 is nobody."""

    winner: Integers
    rounds: Integers
    turns: Integers
    first_holders: Integers
    """For each of the edition's `sets`, who first held it whole before any bankruptcy."""
    landings: Integers
    """The rolls that ended on each square, and in a last column, those that ended in jail."""
    outlived_by: Integers
    """For each seat, the players left when it went bankrupt, or 0 if it did not."""


class Match:
    """A game of one set-up. It serves one thread: give each other thread a `copy`."""

    def __init__(self, setup: Setup, *, tracing: bool = False) -> None:
        self.setup = setup
        self.log: list[tuple[int, ...]] = []
        """With tracing on, the fields of each `state.Entry` since the last reset."""
        self.plain_turns = 0
        """The game is played this far as plain Python, rather than wait to compile."""
        self._asking, self._tracing = False, tracing
        self._squares = deed_squares(setup.board)
        self._deeds = {square: deed for deed, square in enumerate(self._squares)}
        self._states, self._players = blank(State, 2), blank(Players)
        self._tables, self._log = blank(Tables), blank(Log if tracing else NoLog)
        self.seat([self.prepare(strategy) for strategy in setup.strategies])
        write_tables(self.game, setup)
        if setup.position:
            write_position(self.game, setup.position)
            turns = _STAGGER * self.game.state.solvent
            self.request.stagger = min(turns, (setup.rules.round_limit or NEVER) // _PATIENCE)
        self._states[1] = self._states[0]

    @cached_property
    def game(self) -> Game:
        """The engine's own records. Other packages read `facts`."""
        return Game(self._states[0], self._tables[0], self._tables[0].rules, self._log[0])

    @cached_property
    def facts(self) -> Facts:
        return Facts(self.game)

    @property
    def request(self) -> Request:
        return cast(Request, self._players[0].request)

    def prepare(self, strategy: Strategy) -> Prepared:
        weights = strategy.network.values if strategy.network else None
        return Prepared(
            tactics_of(strategy, self.setup.board, self.setup.rules.houses_before_hotel), weights
        )

    def seat(self, strategies: Sequence[Prepared]) -> None:
        """Put these in the seats, which is quicker than a new match."""
        self._seating, self.experts = blank(Seating), NO_EXPERTS
        # Equal networks are held once, as they are read far too often to crowd the cache.
        networks = {w.tobytes(): w for _, w in strategies if w is not None}
        for seat, (tactics, weights) in enumerate(strategies):
            row = NONE if weights is None else list(networks).index(weights.tobytes())
            self._seating[0].tactics[seat], self._seating[0].networks[seat] = tactics, row
        if networks:
            from dicewalk.monopoly.match.experts import seat_experts

            self.experts = seat_experts(self.setup, list(networks.values()))

    def copy(self) -> Self:
        """An independent game in the same state, which will meet the same luck."""
        return copy.copy(self)

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k not in ("game", "facts")}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        changing = ["log", "_states", "_players", "_log"]
        vars(self).update(saved, **{name: saved[name].copy() for name in changing})
        self.experts = self.experts._replace(workspace=aligned_copy(self.experts.workspace))

    def reset(self, seed: int, game: int) -> None:
        """Go back to the start, with the luck of this game of this seed."""
        self.log = []
        self._execute(Command.RESET, seed, game)

    def play(
        self,
        rounds: int = NEVER,
        *,
        turns: int = NEVER,
        stop_cash: int = NEVER,
        manual: Iterable[int] = (),
    ) -> Question | None:
        """Play on until the game is over, or has had this many rounds or turns in all.

        Play also stops after a round that ends in Stage 2 at `stop_cash`, and at any question
        for a seat in `manual`. That question is returned: `apply` an answer, and play on.
        """
        self._set_stops(rounds, stop_cash, manual)
        self.game.state.last_turn = turns if self.game.state.rounds < rounds else 0
        while self._execute(Command.PLAY):
            pass
        return self.question

    def wealth_path(self, rows: int, stride: int = 1) -> Integers:
        """Play on. Row i has each seat's wealth after i times `stride` more rounds.

        Once the game is over, its last figures repeat. This is not for a traced game.
        """
        path = np.zeros((rows, self.setup.players), np.int64)
        self._set_stops(NEVER, NEVER, ())
        self.game.state.last_turn = 0
        self._execute(Command.PLAY, 0, stride, path)
        return path

    def play_games(
        self, seed: int, first: int, games: int, rounds: int, stop_cash: int = NEVER
    ) -> Outcomes:
        """Play the games numbered from `first`, each from the start. This is not for tracing."""
        groups = OUTCOME_HEAD + len(self.setup.board.sets)
        rows = np.empty((games, groups + self.setup.board.size + 1), np.int64)
        self._set_stops(rounds, stop_cash, ())
        self._execute(Command.PLAY_GAMES, seed, first, rows)
        winner, lengths, turns = rows[:, :3].T
        outlived_by, holders = rows[:, 3 : 3 + self.setup.players], rows[:, OUTCOME_HEAD:groups]
        return Outcomes(winner, lengths, turns, holders, rows[:, groups:], outlived_by)

    def outcome(self) -> tuple[Any, ...]:
        """The game as it stands, as a row of `Outcomes`."""
        state, board = self.game.state, self.setup.board
        holders = [group.first_holder for group in state.groups[: len(board.sets)]]
        landings = np.array(state.landings[: board.size + 1], np.int64)
        outlived_by = [player.outlived_by for player in state.players[: self.setup.players]]
        return state.winner, state.rounds, state.turns, holders, landings, outlived_by

    def lend(self, cash: int) -> None:
        """Give every seat this much."""
        for player in self.game.state.players[: self.setup.players]:
            player.cash += cash

    @property
    def over(self) -> bool:
        return bool(self.game.state.phase == Phase.OVER)

    def wealth(self) -> list[int]:
        """Each seat's cash, with what selling and mortgaging everything would raise."""
        return [int(wealth(player)) for player in self.game.state.players[: self.setup.players]]

    def position(self) -> Position:
        return read_position(self.game, self.setup)

    @property
    def question(self) -> Question | None:
        """The question at which `play` stopped, until it is answered."""
        if not self._asking:
            return None
        item, offer = current(self.game), self.game.state.offer
        return Question(
            Matter(item.matter),
            int(item.seat),
            None if item.deed == NONE else self._squares[item.deed],
            int(item.amount),
            None if item.other < 0 else int(item.other),
            self._read(offer)._replace(action=Action.OFFER)
            if item.matter == Matter.OFFER
            else None,
        )

    def suggest(self, *, trades: bool = True) -> Choice:
        """The answer that the seat's own built-in strategy gives to the question at hand."""
        if not self._asking:
            raise RuntimeError(REASONS[Refusal.NOTHING_ASKED])
        self._write(Choice(Action.PASS))
        memory = self._players[0].memories[current(self.game).seat]
        memory.no_offers = not trades
        self._call(Command.SUGGEST)
        memory.no_offers = False
        return self._read(self._players[0].choice)

    def chances(self) -> list[float]:
        """Each seat's chance to win, as the expert who is about to roll sees it."""
        from dicewalk.monopoly.match.experts import last_chances

        assert not self.game.state.pending
        assert self._seating[0].networks[self.game.state.seat] != NONE
        self._call(Command.SUGGEST)
        return last_chances(self.experts)[: self.setup.players]

    def apply(self, choice: Choice) -> Refusal:
        """Answer the question at hand. A refusal, which REASONS explains, changes nothing."""
        if not self._asking:
            return Refusal.NOTHING_ASKED
        squares = (
            *choice.gives,
            *choice.takes,
            *([] if choice.square is None else [choice.square]),
        )
        if any(square not in self._deeds for square in squares):
            return Refusal.NO_SUCH_DEED
        self._write(choice)
        refusal = Refusal(self._call(Command.APPLY))
        self._asking = refusal != Refusal.NONE
        self._empty_log()
        return refusal

    def _write(self, choice: Choice) -> None:
        record = self._players[0].choice
        record.action, record.amount = _clamped(choice.action), _clamped(choice.amount)
        record.deed = NONE if choice.square is None else self._deeds[choice.square]
        record.partner = NONE if choice.partner is None else _clamped(choice.partner)
        record.gives = mask([self._deeds[square] for square in choice.gives])
        record.takes = mask([self._deeds[square] for square in choice.takes])
        record.jail_cards = _clamped(choice.jail_cards)

    def _read(self, record: Answer) -> Choice:
        action, amount = Action(record.action), int(record.amount)
        if record.partner == NONE:
            return Choice(
                action, None if record.deed == NONE else self._squares[record.deed], amount
            )
        gives, takes = (masked(self._squares, deeds) for deeds in (record.gives, record.takes))
        return Choice(
            action, None, amount, int(record.partner), gives, takes, int(record.jail_cards)
        )

    def _set_stops(self, rounds: int, stop_cash: int, manual: Iterable[int]) -> None:
        self.game.state.last_round, self.game.state.stop_cash = rounds, stop_cash
        self._players[0].manual = mask(list(manual))

    def _call(
        self, command: Command, seed: int = 0, number: int = 0, rows: Integers = _NO_ROWS
    ) -> int:
        records = (self._states, self._players, self._tables, self._seating, self._log)
        if self.experts.workspace.size > 1:
            from dicewalk.monopoly.match.experts import address, compile_beside

            compile_beside(self._engine(), self._tracing)
            self._players[0].expert = address()
        return self._engine()(*records, self.experts, int(command), int(seed), int(number), rows)

    def _engine(self) -> Callable[..., int]:
        """Both forms of the engine work on the same records, so a game may switch at any point."""
        return (
            plain(execute) if self.plain_turns and self.plain_turns > self.facts.turns else execute
        )

    def _execute(
        self, command: Command, seed: int = 0, number: int = 0, rows: Integers = _NO_ROWS
    ) -> bool:
        """Let the built-in strategies play, and say whether they stopped just to empty the log."""
        if refusal := self._call(command, seed, number, rows):
            raise RuntimeError(f"a built-in strategy broke a rule: {REASONS[Refusal(refusal)]}")
        cut_short = self._empty_log()
        self._asking = bool(self.game.state.pending) and not cut_short
        return cut_short

    def _empty_log(self) -> bool:
        """Say whether it was so full that play had to stop."""
        if not self._tracing:
            return False
        log, was_full = self.game.log, bool(log_needs_emptying(self.game))
        self.log += cast(NDArray[Any], log.entries)[: log.length].tolist()
        log.length = 0
        return was_full


def _clamped(number: int) -> int:
    """A whole number that the engine can hold, and add to, and will refuse if it was too large."""
    return max(-NEVER, min(operator.index(number), NEVER))
