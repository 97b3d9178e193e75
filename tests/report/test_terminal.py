import io
import re

import pytest

from dicewalk import monopoly, race
from dicewalk.report.document import Document, Facts, Paragraph, TextTable
from dicewalk.report.render.terminal import Screen, complain, plain_text

HOSTILE = "[red]:smile:\x1b[2J\u202e"


def text_of(*blocks):
    return plain_text(Document("", "Played.", "Answer.", blocks))


@pytest.mark.parametrize(
    "block",
    [
        *(Paragraph(HOSTILE, style=style) for style in ("plain", "hint", "verbatim", "log")),
        Paragraph("text", HOSTILE),
        TextTable([HOSTILE], []),
        TextTable(["name"], [[HOSTILE]]),
        Facts([("name", HOSTILE)]),
    ],
)
def test_text_stays_text(block):
    assert "[red]:smile:?[2J?" in text_of(block)


def test_a_complaint_stays_text(capsys):
    complain(HOSTILE)
    assert capsys.readouterr().err == "[red]:smile:?[2J?\n"


def test_long_text_is_wrapped_and_none_is_lost():
    out = text_of(Paragraph("word " * 50), TextTable(["name", "n"], [["x" * 200, 1]]))
    assert max(map(len, out.splitlines())) <= 80
    assert (out.count("word"), out.count("x")) == (50, 200)


def test_only_brief_blocks_are_shown():
    assert text_of(Paragraph("one"), Paragraph("two", full=True)) == "Played.\n\nAnswer.\n\none"


def test_a_terminal_without_unicode():
    file = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    Screen(file).put(TextTable(["name"], [["a"], ["Café"]], bars=[8, 1]))
    file.flush()
    assert re.search(rb"Caf\?[ |]+#####\s*$", file.buffer.getvalue())


def test_bars_are_in_proportion():
    lines = text_of(TextTable(["n"], [["a"], ["b"], ["c"]], bars=[0, 1.5, 40])).splitlines()
    assert [line[1:].strip() for line in lines[-3:]] == ["", "█▌", "█" * 40]


def test_a_result_prints_what_its_command_prints(cli, monkeypatch):
    printed = cli("monopoly odds").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert f"{monopoly.odds()}\n" == printed
    assert str(race.export()) == repr(race.export())


def test_headings_wrap_before_figures_do():
    row = "false", 500, "-30.0 pts (-52.0 to -2.9)", "-25.0 pts (-54.9 to +7.7)"
    columns = "Free parking jackpot", "Jackpot minimum", "First seat less last", "Paired change"
    assert "  ".join(row[2:]) in text_of(TextTable(columns, [row]))
