"""One board, as many people would save it."""

import io
import json
import logging
import re
import sys

import pytest

from dicewalk import InputError, race

JUMPS = ((2, 38), (41, 9), (60, 100), (95, 13))
BOARD = race.Board.parse({"size": 100, "jumps": JUMPS})
PAIRS = "2 38\n60 100\n41 9\n95 13\n"
BY_SQUARE = [dict(JUMPS).get(square, -1) for square in range(101)]
GRID = [BY_SQUARE[row * 10 + 1 :][:10][:: -1 if row % 2 else 1] for row in reversed(range(10))]

SAME_BOARD = [
    PAIRS,
    f"100\n\n{PAIRS}",
    f"4\n{PAIRS}",
    "100\n2\n2 38\n60 100\n2\n41 9\n95 13",
    f"Size: 10 x 10\n{PAIRS}",
    f"size = 100\n{PAIRS}",
    f"Gran's board of 1952\n{PAIRS}Copied on 2020-03-04 at 10:30",
    f"For 2-4 players, ages 3-8\n\n{PAIRS}",
    "Snakes,Ladders\n41-9,2-38\n95-13,60-100",
    "2-38, 60-100, 41-9, 95-13",
    "2,38 60,100 41,9 95,13",
    "2 to 38; 60 to 100; 41 to 9; 95 to 13",
    "1. 2 \u2192 38\n2. 60 \u2192 100\n3) 41 \u2013 9\n4) 95 => 13",
    "- 2: 38\n- 60: 100\n* 41: 9  # the long one\n* 95: 13",
    "LADDERS\n(2,38) (60,100)\n\nSlides:\n41 -> 9, 95 -> 13",
    "## Arrows\n2 38\n60 100\n## Snakes\n41 9\n95 13",
    "Ladders (2):\n2 38\n60 100\n2 snakes\n41 9\n95 13",
    "Ladders: 2-38,\n  60-100\nChutes: 41-9,\n  95-13",
    "Ladder 1: from 2 to 38\nLadder 2: from 60 to 100\nSnake 1: 41 down to 9\nSnake 2: 95 to 13",
    "ladder top 38 bottom 2\nL 60 100\nsnake tail 9 head 41\n95,13,snake",
    "[2, 38],\n[60, 100],\n[41, 9],\n[95, 13]",
    "to,from\n38,2\n100,60\n9,41\n13,95",
    "# to from\n38 2\n100 60\n9 41\n13 95",
    'sep=;\n"Start square";"End square"\n"2";"38"\n60,0;100,0\n41.0;9.0\n95;13\n;\n',
    "Board 3, version 2\n\nEnd\tKind\tStart\n38\tLADDER\t2\n100\tUp\t60\n9\tChute\t41\n13\tS\t95",
    'id,from,to,note\n1,2,38,"two\nlines"\n2,60,100,\n3,41,9,"a, b"\n4,95,13',
    "Type,Top,Bottom\nLadder,38,2\nLadder,100,60\nSnake,41,9\nSnake,95,13",
    "Ladder foot,Ladder top,,Snake head,Snake tail\n2,38,,41,9\n60,100,,,\n,,,95,13",
    "Ladders\nBottom,Top\n2,38\n60,100\nSnakes\nHead,Tail\n41,9\n95,13",
    "| From | To |\n|---|---|\n| 2 | 38 |\n| 60 | 100 |\n| 41 | 9 |\n| 95 | 13 |",
    "square,destination\n" + "\n".join(f"{n},{dict(JUMPS).get(n, n)}" for n in range(1, 101)),
    "[[2, 38], [60, 100], [41, 9], [95, 13],]",
    '{"2": 38, "60": "100", "41": 9.0, "95": 13}',
    '{"rows": 10, "columns": 10, "ladders": [[2, 38], [60, 100]], "snakes": {"41": 9, "95": 13}}',
    '{"board": {"Size": "10x10", "jumps": ["2-38", "60-100", "41-9", "95-13"]}}',
    json.dumps([{"to": to, "from": at, "colour": "red"} for at, to in JUMPS], indent=1),
    "\n".join(json.dumps({"start": at, "end": to}) for at, to in JUMPS),
    '{"ladders": [{"top": 38, "bottom": 2}, {"top": 100, "bottom": 60}],\n'
    '"snakes": [{"tail": 9, "head": 41}, {"tail": 13, "head": 95}]}',
    "WORMHOLES = {2: 38, 60: 100,  # up\n 41: 9, 95: 13,\n}",
    "SIZE = 100\nladders = [(2, 38), (60, 100)]\nsnakes: dict[int, int] = {41: 9, 95: 13}",
    "/* 2 up */ const ladders = {2: 38, 60: 100};\nlet snakes = [{from: 41, 'to': 9}, [95, 13]];",
    "ends <- c(38, 100, 9, 13)\nstarts <- c(2, 60, 41, 95)",
    "size = 100\n[ladders]\n2 = 38\n60 = 100\n[snakes]\n41 = 9\n95 = 13",
    f"```json\n{json.dumps(dict(JUMPS))}\n```",
    f"Our board\n{json.dumps(dict(JUMPS))}",
    "Name;Start;End\nRope;2;38\n;60;100\n;41;9\n;95;13\nTotal;198;160\nSaved on 3 May",
    json.dumps(GRID),
    json.dumps(BY_SQUARE),
]

REFUSED = [
    ("Ladders:\n2 38\n41 9", "line 3: the ladder from 41 to 9 goes down"),
    ("type,from,to\nsnake,41,9\nChute,2,38", "line 3: the snake from 2 to 38 goes up"),
    ('{"ladders": {"2": 38},\n"snakes": {\n"9": 41}}', "line 3: snakes: the snake from 9"),
    ("size = 100\n\nladders = [[41, 9]]", "line 3: ladders, entry 1: the ladder"),
    ("head,tail\n9,41", "line 2: the snake from 9 to 41 goes up"),
    ("top,bottom\n41,9", "line 2: top 41 and bottom 9 could be a snake or a ladder"),
    ("Snakes\nladder 2 38", "line 2: a ladder is listed among the snakes"),
    ("type,from,to\nmiss,20,2", "line 2: 'miss' is no kind of jump"),
    ("2 38\n41 9 7", "line 2: cannot read"),
    ("2 38\n41\n95 13\n60 100", "line 2: 41 stands alone"),
    ("3\n2 38\n41 9", "line 1: 3 stands alone"),
    ("2 38\nPay a forfeit on:\n20 45", "line 2: cannot read"),
    ("laddr 2 38\n41 9", "line 1: cannot read"),
    ("ladder 2\n41 9", "line 1: cannot read"),
    ("ladder 2 up 36", "line 1: cannot read"),
    ("Snakes,Ladders\n41,2\n95,60", "line 2: each column needs both ends"),
    ("2 38\n41 -32", "line 2: cannot read"),
    ("2 38\n4.1 9", "line 2: cannot read"),
    ("2 60 41 95\n38 100 9 13", "line 1: cannot read"),
    ("starts: 2, 60\nends: 38, 100", "line 2: a jump needs both its ends"),
    ("moves[1] = 37\nmoves[40] = 8", "line 1: cannot read"),
    ("1 2\n2 38\n41 9\n95 13", "line 1: this may be a jump, or count"),
    ("square,offset\n2,36", "line 1: cannot tell a jump's two ends"),
    ("to,from\n38,2,7", "line 2: '38,2,7' has 3 cells"),
    ("from,to\n#DIV/0!,38\n41,9", "line 2: a square must be a plain whole number"),
    ("to,from\n38,2\n9 41", "line 3: '9 41' is not laid out like the header"),
    ("from,to\n2,\n", "line 2: a square must be a plain whole number"),
    ("from;to\n1.000;38", "line 2: a square must be a plain whole number"),
    ("size 2000\n1,200 1,300", "line 2: '1,200 1,300' reads differently"),
    ("2 38\n41 118", "line 2: square 118 is past the usual 100"),
    ("size: 50\n2 38\n41 60", "line 3: the jump from 41 to 60 is off the board"),
    ("2 38\n41 9\n2 50", "line 3: two jumps start on square 2"),
    ("size: 100\nsize: 64\n2 38", "line 2: the key 'size' is given twice"),
    ("Overshot: win\n2 38", "line 1: unknown key 'overshot'. Did you mean 'overshoot'?"),
    ('{"2": 38,\n"2": 50}', "line 2: the key '2' is given twice"),
    ('{"jumps": [[2, 38],\n[41 9]]}', "line 2: cannot read"),
    ('{"sise": 100, "jumps": []}', "unknown key 'sise'"),
    ("starts = c(2, 41)\nends = c(38)", "'starts' has 2, 'ends' has 1"),
    ("[[2, 60, 41], [38, 100, 9]]", "each jump is a pair"),
    (json.dumps(BY_SQUARE[1:]), "counted from 0 or from 1"),
    ("[[-1, -1, -1], [-1, 5, -1, -1]]", "row 2 of the grid has 4 squares"),
    ("size = 100\njumps = [[2, 38] [41, 9]]", "not valid TOML"),
    ("size = 100\ndice = 2d6", "not valid TOML"),
    ("size = 100\njumsp = [[2, 38]]", "unknown key 'jumsp'. Did you mean 'jumps'?"),
    ("mis_turn = [[20, 2]]", "unknown key 'mis_turn'"),
    ('{"format_version": 1, "kind": "monopoly odds"}', "holds no race board"),
    ("", "there is no board in it"),
    ("from,to\n", "there is no board in it"),
    ("[" * 5000, "nest far too deep"),
    ("2 " + "9" * 5000, "line 1: cannot read"),
]


@pytest.fixture
def read(tmp_path):
    def load(text, name="board.txt", encoding="utf-8", **changes):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return race.load(tmp_path / name, **changes)

    return load


def brief(value):
    return value[:30]


@pytest.mark.parametrize("text", SAME_BOARD, ids=brief)
def test_every_shape_gives_the_same_board(read, text):
    assert read(text) == BOARD
    assert read(f"\n{text}\n\n".replace("\n", "\r\n"), "board.json", "utf-16") == BOARD


@pytest.mark.parametrize("text", SAME_BOARD[:-1], ids=brief)
def test_overrides_work_with_every_shape_and_leave_no_size_to_assume(read, text, caplog):
    assert read(text, size=120, dice="d4") == BOARD.replace(size=120, dice="d4")
    assert "squares," not in caplog.text


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=brief)
def test_what_is_wrong_or_ambiguous_is_refused(read, text, message):
    with pytest.raises(InputError, match=rf"board\.txt: .*{re.escape(message)}"):
        read(text)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Bounce back at the end\n2 38", "skipped line 1, 'Bounce back at the end'"),
        (PAIRS, "assumed 100 squares, the usual size"),
        (f"120\n{PAIRS}", "assumed 120 squares, from line 1"),
        (f"Our 12x12 board\n{PAIRS}", "assumed 144 squares, from line 1"),
        (f"Board 7\n{PAIRS}", "skipped line 1, 'Board 7'"),
        (f"#3 50\n{PAIRS}", "skipped the comment on line 1"),
        ("2 38  # or 2 39", "skipped the comment on line 1"),
        ("from,to,length\n2,38,36", "ignored 'length'"),
        (f"von,nach\n{PAIRS}", "read from, then to"),
        (json.dumps(GRID), "square 1 at the bottom left"),
    ],
    ids=brief,
)
def test_what_is_assumed_or_passed_over_is_said(read, caplog, text, note):
    with caplog.at_level(logging.WARNING):
        read(text)
    assert note in caplog.text


def test_rules_can_stand_in_lines(read):
    rules = "Dice;2d6\nOvershoot: Bounce\nenter = 6, 7\nRoll again: yes\nMiss a turn: 20, 45:2\n"
    assert read(rules + PAIRS) == BOARD.replace(
        dice="2d6", overshoot="bounce", enter=[6, 7], roll_again=6, miss_turn=[20, [45, 2]]
    )


@pytest.mark.parametrize(
    "text",
    ["size: 2,000\n1,200 -> 1,950", 'from,to,size\n"1,200","1 950",2000', "2,000\n1,200 to 1,950"],
)
def test_thousands_separators(read, text):
    assert read(text) == race.Board.parse({"size": 2000, "jumps": [[1200, 1950]]})


def test_a_toml_file_is_not_read_as_loose_text_unless_it_has_no_keys(read):
    with pytest.raises(InputError, match="not valid TOML"):
        read(f"size = 100\n{PAIRS}", "board.toml")
    assert read(PAIRS, "board.toml") == BOARD


def test_a_saved_result_gives_its_board(read):
    assert read(race.analyze("leela").to_json()) == race.load("leela")


def test_stdin_with_its_note_on_stderr(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(PAIRS.encode())))
    outcome = cli("race analyze - --json")
    assert outcome.json["mean"] == race.analyze(BOARD).mean
    assert outcome.err.startswith("note: stdin: assumed 100 squares")
