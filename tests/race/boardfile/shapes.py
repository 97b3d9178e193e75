"""One board, as many people would save it."""

import json

JUMPS = ((2, 38), (41, 9), (60, 100), (95, 13))
PAIRS = "2 38\n60 100\n41 9\n95 13\n"
BY_SQUARE = [dict(JUMPS).get(square, -1) for square in range(101)]
GRID = [BY_SQUARE[row * 10 + 1 :][:10][:: -1 if row % 2 else 1] for row in reversed(range(10))]
TILES = [
    {"id": at, "action": {"destination": to}} if to > 0 else {"id": at}
    for at, to in enumerate(BY_SQUARE)
][1:]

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
    "rows 10 cols 10\nladder1=2,38\nladder2=60,100\nsnake1=41,9\nsnake2=95,13",
    f"--width 10 --height 10 --die 6\n{PAIRS}",
    f"board 10 10\nPlayers: Ann, Bob\n{PAIRS}",
    f"Snakes and Ladders 1-100\n/* 8 30\n9 31 */\n{PAIRS}<!-- 7 40 -->",
    "1\n2\n41 9\n95 13\n2\n2 38\n60 100\n2\nAnn\nBob",
    "LADDERS=2(2-38,60-100)\nSNAKES=2(41-9,95-13)",
    "- **Ladders:** `2->38, 60->100`\n- Snakes:\n  - Start: 41, End: 9\n  - End: 13, Start: 95",
    "Snakes (tail -> head)\n9 -> 41\n13 -> 95\nLadders (foot -> top)\n2 -> 38\n60 -> 100",
    "Position,Snake to,Ladder to\n2,,38\n60,,100\n41,9,\n95,13,",
    "start_pos,end_pos\n2,38\n60,100\n41,9\n95,13",
    "ladders:\n  - start: 2\n    end: 38\n  - 60:100\nsnakes: {41: 9, 95: 13}",
    "const game = {size: 10, jumps: {2: 38, 60: 100, 41: 9, 95: 13}};\nmodule.exports = game;",
    json.dumps({"players": ["red"], "cellSize": 60, "version": 2, "game": {"jumps": JUMPS}}),
    json.dumps({"size": [10, 10], "entities": [{"start": at, "end": to} for at, to in JUMPS]}),
    "2 38//8 30\n60 100/*9 31*/\n41 9\n95 13\nTotal: 4\nEND",
    "\n".join(f"{at:.18e} {to:.18e}" for at, to in JUMPS),
    "Name,From,To\nTitle,2,38\nDice,60,100\n,41,9\n,95,13\nsize,100",
    json.dumps({"metadata": {"rows": 10, "cols": 10}, "camera": {"zoom": 2}, "jumps": JUMPS}),
    "Ladder: 2 -> 38 Ladder: 60 -> 100 Snake: 41 -> 9 Snake: 95 -> 13\n4 jumps",
    json.dumps({"tiles": TILES}),
    json.dumps(GRID),
    json.dumps(BY_SQUARE),
]
