"""How far a run has got, and how that is kept in a checkpoint."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from dicewalk.core.errors import InputError
from dicewalk.runner.checkpoint import DAMAGED, Checkpoint
from dicewalk.runner.record import Record, Tally, decode_tally, encode_tally, expecting_intact
from dicewalk.runner.rows import Mark


@dataclass(frozen=True, eq=False)
class RunState:
    """The first `games` games of a seed."""

    chunk_games: int
    games: int = 0
    tally: Tally = field(default_factory=dict)
    elapsed: float = 0.0
    whole_chunks: Self | None = None
    """If the last chunk was a short one, the standing before it, where a longer run goes on."""
    rows: Mark = field(default_factory=Mark)
    """How much of a file of rows was written, which may be less than `games`."""

    def after(self, games: int, tally: Tally, elapsed: float) -> Self:
        """The standing one chunk later, whose `tally` covers all games so far."""
        before = self if games < self.chunk_games else None
        return replace(
            self, games=self.games + games, tally=tally, elapsed=elapsed, whole_chunks=before
        )

    def towards(self, games: int, chunk_games: int) -> Self:
        """Where a run of `games` games goes on from, so that it ends as an unbroken one would."""
        if games < self.games:
            raise InputError(
                f"this checkpoint already holds {self.games:,} games, more than the {games:,} "
                "asked for. Ask for at least as many, or name a new file."
            )
        if games == self.games:
            return self
        if chunk_games != self.chunk_games:
            raise InputError(
                "this checkpoint is from a version of dicewalk that deals its games differently. "
                "Finish it with that version, or merge it with a run of another seed."
            )
        return replace(self.whole_chunks or self, elapsed=self.elapsed)

    def record(self, checkpoint: Checkpoint) -> Record[Tally]:
        played = {checkpoint.seed: self.games}
        return Record(checkpoint.kind, checkpoint.settings, played, self.tally, checkpoint.revision)

    def to_data(self) -> dict[str, Any]:
        return {
            "chunk_games": self.chunk_games,
            "games": self.games,
            "elapsed": self.elapsed,
            "tally": encode_tally(self.tally),
            "whole_chunks": self.whole_chunks and self.whole_chunks.to_data(),
            "rows": self.rows,
        }

    @classmethod
    def from_data(cls, data: Any) -> Self:
        with expecting_intact(DAMAGED):
            before = cls.from_data(data["whole_chunks"]) if data["whole_chunks"] else None
            tally = decode_tally(data["tally"])
            rows = Mark(*data.get("rows", ()))
            return cls(data["chunk_games"], data["games"], tally, data["elapsed"], before, rows)
