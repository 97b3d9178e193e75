"""Set-ups are the same when their games are."""

from dataclasses import dataclass
from pathlib import Path

import pytest
from runner.toy import Toy, figures

import dicewalk
from dicewalk import InputError, _merge, monopoly, race
from dicewalk.monopoly.games.simulate import SimulationJob
from dicewalk.monopoly.match.setup import Setup
from dicewalk.runner.run import run
from dicewalk.runner.settings import first_difference


@pytest.fixture(autouse=True)
def _in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("one", "other", "difference"),
    [
        ({"a": (1, 2.0)}, {"a": (1, 2)}, None),
        ({"a": {"b": "x"}}, {"a": {"b": "y"}}, ("a.b", "'x'", "'y'")),
        ({"a": ({"b": 1}, {"b": 1})}, {"a": ({"b": 1}, {"b": 2})}, ("a[2].b", "1", "2")),
        ({}, {"a": True}, ("a", "not set", "true")),
        ({"a": (0,) * 5}, {"a": (0,) * 6}, ("a", "a list of 5", "a list of 6")),
    ],
)
def test_the_first_difference_is_named(one, other, difference):
    assert first_difference(one, other) == difference


@pytest.mark.parametrize(
    ("command", "one", "other"),
    [
        ("race simulate", "mine.toml", "renamed.toml"),
        ("race simulate empty", "", "--goal 100 --dice 1,2,3,4,5,6"),
        ("monopoly simulate", "--set salary=9 --set trading=no", "--set trading=no --set salary=9"),
        ("monopoly simulate", "", "--set salary=200 --set auctions=true"),
        ("monopoly simulate", "--rules cornell", "--rules cornell --strategy friedman"),
    ],
)
def test_other_spellings_resume_and_merge(cli, command, one, other):
    for name in ("mine.toml", "renamed.toml"):
        Path(name).write_text("size = 20")
    assert cli(f"{command} {one} -n 10 --seed 1 --checkpoint a").code == 0
    assert cli(f"{command} {other} -n 10 --seed 2 --save b.json").code == 0
    assert cli("merge a b.json --json").json["num_games"] == 20
    longer = f"{command} {other} -n 30 --seed 1 --json"
    assert figures(cli(f"{longer} --checkpoint a").json) == figures(cli(longer).json)


def renamed(names):
    """The classic edition, where its squares alone get other names."""
    edition = monopoly.load_edition()
    squares = [{**s.to_data(), "name": names.get(s.name, s.name)} for s in edition.squares]
    return Setup.load(edition=edition.replace(squares=squares, currency="€"))


def test_a_square_may_be_renamed_unless_a_card_then_leads_elsewhere():
    assert first_difference(Setup.load(), renamed({"Baltic Avenue": "Home"})) is None
    swapped = renamed({"Illinois Avenue": "Baltic Avenue", "Baltic Avenue": "Illinois Avenue"})
    assert first_difference(Setup.load(), swapped) == ("edition.chance[2].to", "24", "3")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rules": monopoly.RuleSet(salary=300)}, "rules.salary is 200 in result 1 but 300"),
        ({"strategy": monopoly.Strategy(bid=1)}, r"strategies\[1\].bid is 0.8"),
        ({"rounds": 9}, "rounds is 1000"),
    ],
)
def test_a_setting_that_matters_is_named(change, message):
    with pytest.raises(InputError, match=message):
        dicewalk.merge(monopoly.simulate(games=1, seed=1), monopoly.simulate(games=1, **change))


def test_other_dice_are_named_as_they_are_written():
    boards = (race.Board(size=9, dice=dice) for dice in ("d6", "d4"))
    assert first_difference(*boards) == ("dice", "'d6'", "'d4'")


def test_a_new_setting_of_a_job_matters_only_away_from_its_default():
    @dataclass(frozen=True)
    class Later(SimulationJob):
        novelty: int = 3

    run(SimulationJob(Setup.load(), 10), games=2, checkpoint="a")
    with pytest.raises(InputError, match="novelty is 3 there and 4 here"):
        run(Later(Setup.load(), 10, novelty=4), games=4, checkpoint="a")
    assert run(Later(Setup.load(), 10), games=4, checkpoint="a").num_games == 4


def test_a_setting_of_a_later_release_is_never_ignored():
    stored = SimulationJob(Setup.load(), 10).to_data()
    with pytest.raises(InputError, match="the setting 'weather'"):
        SimulationJob.restore({**stored, "weather": "rain"})


def test_games_of_another_revision_neither_resume_nor_merge(monkeypatch):
    monkeypatch.setitem(_merge.JOBS, Toy.kind, "runner.toy:Toy")
    run(Toy(), games=100, seed=1, checkpoint="old")
    monkeypatch.setattr(Toy, "revision", 2)
    Path("new").write_text(run(Toy(), seed=2).to_json())
    with pytest.raises(InputError, match="plays these games differently"):
        run(Toy(), checkpoint="old")
    with pytest.raises(InputError, match="revision is 1 in old but 2 in new"):
        dicewalk.merge("old", "new")
    assert dicewalk.merge("old").record.revision == 1
