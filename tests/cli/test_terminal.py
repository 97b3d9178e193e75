import io
import re
import sys

import pytest

from dicewalk.cli import terminal

HOSTILE = "[red]:smile:\x1b[2J\u202e"


@pytest.fixture(autouse=True)
def _eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


@pytest.mark.parametrize(
    "show",
    [
        terminal.say,
        terminal.heading,
        terminal.complain,
        lambda text: terminal.table([text], []),
        lambda text: terminal.table(["name"], [[text]]),
        lambda text: terminal.facts([("name", text)]),
    ],
)
def test_text_stays_text(capsys, show):
    show(HOSTILE)
    assert "[red]:smile:?[2J?" in "".join(capsys.readouterr())


def test_long_text_is_wrapped_and_none_is_lost(capsys):
    terminal.say("word " * 50)
    terminal.table(["name", "n"], [["x" * 200, 1]])
    out = capsys.readouterr().out
    assert max(map(len, out.splitlines())) <= 80
    assert (out.count("word"), out.count("x")) == (50, 200)


def test_a_terminal_without_unicode(monkeypatch):
    screen = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr(sys, "stdout", screen)
    terminal.table(["name", "share"], [["Café", terminal.bar(0.5, 10)]])
    screen.flush()
    assert re.search(rb"Caf\?[ |]+#####\s*$", screen.buffer.getvalue())


def test_bars(capsys):
    assert [terminal.bar(share, 2) for share in (0, 0.75, 1)] == ["", "█▌", "██"]
