import itertools
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from dicewalk import InputError, monopoly
from dicewalk.core import jit
from dicewalk.core.records import layout
from dicewalk.monopoly.expert import evaluation
from dicewalk.monopoly.expert.hashing import Keys
from dicewalk.monopoly.expert.layers import INPUT_UNIT
from dicewalk.monopoly.expert.records import BLOCK, Afterstate, Workspace
from dicewalk.monopoly.lab.train import learning
from dicewalk.monopoly.match import experts
from dicewalk.monopoly.match.match import Match
from dicewalk.monopoly.match.setup import Setup
from dicewalk.monopoly.model.network import Network, matrices

STORED = Path(__file__).with_name("network-v1.toml")  # Never regenerate it.
POSITION = {
    "turn": 2,
    "player": [
        {"cash": 640, "square": 21, "owns": [16, 18, 5, 37, 6, 8, 9], "houses": {6: 1, 8: 1, 9: 1}},
        {"cash": 900, "owns": [19, 21, 23, 12, 3, 31, 25], "mortgaged": [31]},
        {"cash": 450, "in_jail": True, "owns": [11, 13, 14], "houses": {11: 2, 13: 2, 14: 2}},
    ],
}


def at(position=POSITION, strategy="expert", **game):
    match = Match(Setup.load(strategy=strategy, position=monopoly.Position.parse(position), **game))
    match.reset(1, 0)
    return match


def test_a_stored_network_judges_as_it_did_when_it_was_written():
    assert at(strategy=STORED).chances() == pytest.approx(
        [0.4929044, 0.2288990, 0.2779416], abs=1e-3
    )


@pytest.mark.parametrize("scales", [(1, 1, 1), (50, 1, 1 / 50), (1 / 4, 40, 1 / 10)])
@pytest.mark.parametrize("seats", [2, 3])
def test_the_compiled_network_is_the_one_that_training_fits(scales, seats):
    expert = monopoly.load_strategy("expert")
    values = expert.network.values
    for matrix, scale in zip(matrices(values), 2 * scales, strict=True):
        matrix *= scale
    position = POSITION | {"player": POSITION["player"][:seats]}
    match = at(position, expert.replace(network=Network.of(values)))
    stated = match.chances()
    inputs = match.experts.workspace[0].view(layout(Workspace))[0].inputs[0].values
    by_seat = inputs.reshape(-1, BLOCK).T.copy().view(np.int16)
    fitted = learning.chances(values, by_seat[:seats, None] / INPUT_UNIT)
    assert stated == pytest.approx(fitted[:seats, 0], abs=3e-3)


@pytest.mark.parametrize("start", [{"position": POSITION}, {}])
def test_the_expert_plays_and_judges_alike_with_the_jit_off(start):
    """To the last bit of every feature, since one rounding can change a choice."""
    script = f"""
import zlib
from dicewalk.core.records import layout
from dicewalk.monopoly import Position
from dicewalk.monopoly.expert.records import Workspace
from dicewalk.monopoly.match.match import Match, Setup
match = Match(Setup.load(**{{key: Position.parse(data) for key, data in {start}.items()}}))
match.reset(1, 0)
for turns in range(40):
    match.play(turns=turns)
    features = match.experts.workspace[0].view(layout(Workspace))[0].features
    print(match.chances(), match.wealth(), zlib.crc32(features.tobytes()))
"""
    plain, compiled = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"NUMBA_DISABLE_JIT": off}, text=True
        )
        for off in "10"
    )
    assert plain == compiled


def test_afterstates_start_on_cache_lines():
    work, fields = at().copy().experts.workspace, layout(Workspace).fields
    assert (work.ctypes.data + fields["positions"][1]) % 64 == layout(Afterstate).itemsize % 64 == 0


def test_what_is_kept_from_earlier_positions_changes_no_choice(monkeypatch):
    expert = monopoly.load_strategy("expert")
    bolder = expert.replace(network=Network.of(expert.network.values * 1.5))
    experts.address()  # Compile it before it is replaced.
    monkeypatch.setattr(experts, "decide", jit.plain(experts.decide))

    def played():
        match = at(strategy=[expert, bolder, expert])
        match.plain_turns = 1_000
        match.play(turns=30)
        return match.position()

    usual, keys = played(), itertools.count(1)
    monkeypatch.setattr(evaluation, "keys_of", lambda *_: Keys(*[next(keys)] * 4))
    assert played() == usual
    assert next(keys) > 100


def test_a_round_limit_counts_only_when_the_game_may_reach_it():
    def shift(limit):
        limited, open_ended = (monopoly.RuleSet(round_limit=n) for n in (limit, 0))
        return np.abs(
            np.subtract(at(rules=limited).chances(), at(rules=open_ended).chances())
        ).max()

    assert shift(200) < 0.01 < shift(3)


def test_turning_the_table_turns_the_chances():
    players = POSITION["player"]
    turned = at({"turn": 1, "player": [*players[1:], players[0]]}).chances()
    assert [turned[2], *turned[:2]] == pytest.approx(at().chances(), abs=1e-5)


@pytest.mark.parametrize("strategy", ["expert", STORED])
def test_empty_seats_change_nothing_even_when_the_players_span_two_blocks(strategy):
    gone, (first, second, third) = {"bankrupt": True}, POSITION["player"]
    spread = {"turn": 4, "player": [gone, first, gone, second, gone, gone, third, gone]}
    chances = at(spread, strategy).chances()
    assert [chances[seat] for seat in (1, 3, 6)] == pytest.approx(
        at(strategy=strategy).chances(), abs=1e-3
    )


def test_its_chances_come_true():
    """Each game gives one seat's chance at one turn, so that the outcomes are independent."""
    match, stated, won = Match(Setup.load(strategy="expert")), [], []
    for game in range(2_000):
        match.reset(2026, game)
        match.play(turns=40 + game % 101)
        if not match.over:
            stated.append(match.chances()[game % 4])
            match.play(rounds=1_000)
            won.append(match.facts.winner == game % 4)
    stated, won = np.array(stated), np.array(won)
    for low in (0, 0.25, 0.5, 0.75):
        some = (low <= stated) & (stated < low + 0.25)
        error = np.sqrt((stated * (1 - stated))[some].sum())
        assert abs((won - stated)[some].sum()) < 3.5 * error
    assert np.mean((won - stated) ** 2) < 0.75 * won.var()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text.replace('weights = "', 'weights = "AAAA'), "damaged"),
        (lambda text: text.replace('weights = "', 'weights = "é'), "damaged"),
        (lambda text: text.replace("version = 1", "version = 3"), "version"),
        (lambda text: "reserve = 10\n" + text, "'reserve' has no effect"),
    ],
)
def test_a_changed_file_is_refused(change, message, tmp_path):
    (path := tmp_path / "player.toml").write_text(change(STORED.read_text()), encoding="utf-8")
    with pytest.raises(InputError, match=message):
        monopoly.load_strategy(path)
