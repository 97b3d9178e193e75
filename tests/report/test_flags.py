import subprocess
import sys
from pathlib import Path

import pytest

from dicewalk import race

SIGNATURES = {"png": b"\x89PNG", "svg": b"<svg", "PDF": b"%PDF"}


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_pictures_leave_the_json_alone(cli):
    outcome = cli("monopoly returns --json --plot r.png --html r.html")
    assert outcome.json == cli("monopoly returns --json").json
    assert Path("r.png").read_bytes().startswith(SIGNATURES["png"])
    assert "The quickest set to pay back is orange" in Path("r.html").read_text()


@pytest.mark.parametrize("suffix", SIGNATURES)
def test_draw(cli, suffix):
    assert cli(f"race draw --size 9 --jumps 2:7,8:3 -o board.{suffix}").code == 0
    assert Path(f"board.{suffix}").read_bytes().startswith(SIGNATURES[suffix])


def test_draw_with_heat(cli):
    assert cli("race draw leela --heat remaining -o leela.svg --json").json["file"] == "leela.svg"
    assert "Turns still needed" in Path("leela.svg").read_text()


def test_a_saved_run_is_drawn_again_with_its_seed(cli):
    assert cli("race simulate -n 500 --seed 987654 --save run.json").code == 0
    assert cli("merge run.json --html run.html").code == 0
    assert "<dt>Seed</dt><dd>987654</dd>" in Path("run.html").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("race simulate --plot a.jpg", "end its name in .png, .svg or .pdf"),
        ("race simulate --html a.png", "end its name in .html or .htm"),
        ("race simulate --plot nowhere/a.png", "its folder does not exist"),
        ("race simulate --plot a.png --save ./a.png", "--save and --plot would both write"),
        ("race simulate --html a.html --checkpoint a.html", "--checkpoint and --html would both"),
        ("race design --mean 30 -o a.svg --plot a.svg", "--output and --plot would both"),
        ("race export --html a.html", "`race export` has nothing to draw"),
        ("monopoly routes 0 2 --plot a.png", "`monopoly routes` has nothing to draw"),
        ("race draw -o a.html", "end its name in .png, .svg or .pdf"),
        ("race draw --size 2501 --heat visits -o a.svg", "up to 2,500 squares"),
    ],
)
def test_refusals_come_before_the_work(cli, monkeypatch, words, message):
    for work in ("simulate", "design", "analyze", "export"):
        monkeypatch.setattr(race, work, lambda *_, **__: pytest.fail("The work began."))
    assert message in cli(words).error
    assert not list(Path().iterdir())


def test_only_a_picture_loads_matplotlib_and_none_loads_pyplot():
    script = """if True:
        import sys
        from dicewalk.cli import main
        assert main(["race", "analyze"]) == 0
        assert not {"matplotlib", "jinja2"} & {*sys.modules}
        assert main(["race", "draw", "--size", "100", "--heat", "visits", "-o", "a.png"]) == 0
        assert not {"matplotlib.pyplot", "numba"} & {*sys.modules}
    """
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
