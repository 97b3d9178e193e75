from collections import Counter

from dicewalk import _reproduce


def test_the_sources_are_reproduced(cli):
    data = cli("reproduce --json").json
    assert Counter((check["source"], check["verdict"]) for check in data["checks"]) == {
        ("Althoen", "agrees"): 7,
        ("Althoen", "misprint"): 1,
        ("Butler", "agrees"): 31,
        ("Butler", "misprint"): 1,
        ("Friedman", "agrees"): 4,
    }


def test_a_difference_is_reported_and_fails_the_command(cli, monkeypatch):
    monkeypatch.setattr(_reproduce, "_FRIEDMAN_ESTIMATE", 0.2)
    outcome = cli("reproduce")
    assert outcome.code == 1
    assert "4 differ" in outcome.out
    assert max(map(len, outcome.out.splitlines())) <= 80


def test_a_misprint_excuses_only_the_known_value():
    assert _reproduce.compare_digits("Butler", "cell", ".062019", ".064019").verdict == "differs"
