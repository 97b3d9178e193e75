import html

import matplotlib
import numpy as np
import pytest

from dicewalk import InputError, monopoly, race, report, solitaire
from dicewalk.report.render.figures import encode
from dicewalk.report.views import document

TRAP = race.Board.parse({"size": 12, "dice": "d2", "jumps": [(2, 8), (6, 3), (7, 4)]})
HOPELESS = race.Board.parse({"size": 5, "dice": [2]})
POSITION = monopoly.Position.parse(
    {"player": [{"cash": 90, "owns": [1]}, {"cash": 90, "owns": [39]}]}
)

EXAMPLES = {
    "race analyze": lambda board, _: race.analyze(board, players=2),
    "race simulate": lambda board, _: race.simulate(board, games=3_000, runs=2, seed=1),
    "race sensitivity": lambda board, _: race.sensitivity(board),
    "race design": lambda *_: race.design(mean=30, tolerance=3, seed=1),
    "solitaire analyze": lambda *_: solitaire.analyze(
        0, lambda n: solitaire.roll("d6", n.__add__), lambda n: n > 20
    ),
    "bench": lambda *_: race.bench(seconds=0.02, jobs=1, seed=1),
    "monopoly odds": lambda _, edition: monopoly.odds(edition),
    "monopoly returns": lambda _, edition: monopoly.returns(edition),
    "monopoly table": lambda _, edition: monopoly.table(edition),
    "monopoly simulate": lambda _, edition: monopoly.simulate(edition=edition, games=40, seed=1),
    "monopoly trace": lambda _, edition: monopoly.trace(edition=edition, players=2, seed=1),
    "monopoly endless": lambda _, edition: monopoly.endless(edition=edition, games=150, seed=1),
    "monopoly ruin": lambda _, edition: monopoly.ruin(POSITION, edition=edition, games=64, seed=1),
    "monopoly compare": lambda _, edition: monopoly.compare(
        ["official", "family"], edition=edition, games=20, seed=1
    ),
    "monopoly tournament": lambda _, edition: monopoly.tournament(
        ["default", "cautious"], edition=edition, players=2, games=40, seed=1
    ),
    "monopoly optimize": lambda _, edition: monopoly.optimize(
        edition=edition, players=2, games=400, trial_games=8, final_games=40, seed=1
    ),
}


def axes_of(result, name):
    return report.figure(result, name).axes[0]


@pytest.mark.parametrize("kind", EXAMPLES)
def test_every_kind_is_drawn_and_names_stay_text(kind, marked_board, marked_edition):
    result = EXAMPLES[kind](marked_board, marked_edition)
    shown, page, sheet = document(result), report.html(result), report.figure(result)
    assert shown.headline in html.unescape(page)
    assert " ".join(shown.headline.split()) in " ".join(str(result).split())
    assert page.count("<figure") >= len(shown.pictures()) > 0
    assert not any(tag in page for tag in ("<img src=x", "<b>", "<i>"))
    # A user's own style, outside ours, would fail on the names if they were read as mathtext.
    sheet.draw_without_rendering()
    assert all(axes.get_xlabel() for axes in sheet.axes if axes.axison)


@pytest.mark.parametrize(
    ("result", "headline"),
    [
        (lambda: race.analyze(TRAP, players=2), "25.00% of players are trapped"),
        (lambda: race.analyze(HOPELESS), "cannot be reached"),
        (lambda: race.analyze(race.Board.parse({"size": 1, "dice": [1]})), "needs 1.00 turns"),
        (lambda: race.simulate(HOPELESS, games=5, seed=1), "No game finished"),
        (lambda: race.simulate(games=1, seed=1), "Games lasted"),
        (
            lambda: monopoly.compare(sweep={"players": [2, 3]}, rounds=1, games=1, seed=1),
            "100.0% of",
        ),
        (lambda: monopoly.tournament(rounds=1, games=1, seed=1), "No game finished"),
        (lambda: race.sensitivity(TRAP), "has a trap"),
        (lambda: race.sensitivity(HOPELESS, spinners=[2]), "has a trap"),
        (lambda: race.sensitivity(add=[(46, 94)]), "If you add ladder 46:94, it is 29.80"),
    ],
)
def test_awkward_results(result, headline):
    result = result()
    assert headline in report.html(result)
    assert headline in report.figure(result).get_suptitle().replace("\n", " ")


def test_a_huge_board_is_left_out_with_a_note():
    result = race.analyze(race.load(size=3_000))
    page = report.html(result)
    assert "The drawing is left out" in page
    assert "<svg" not in page
    assert page.count("<img") == 2
    assert "The drawing is left out" in report.figure(result).get_supxlabel()


def test_the_histogram_holds_the_exact_and_the_simulated_shares():
    result = race.simulate(games=20_000, seed=1)
    exact, (points, _, (whiskers,)) = axes_of(result, "lengths").containers
    assert points.get_xdata()[1] == 13
    assert exact[1].get_height() == pytest.approx(result.exact_pmf[11:16].sum())
    share = sum(result.counts[turns] for turns in range(11, 16)) / 20_000
    assert points.get_ydata()[1] == share
    low, high = whiskers.get_segments()[1][:, 1]
    assert high - low == pytest.approx(2 * 1.96 * (share * (1 - share) / 20_000) ** 0.5, rel=0.01)


def test_the_map_marks_the_paradoxes():
    result = race.sensitivity()
    axes, found = axes_of(result, "map"), result.highlights
    assert axes.images[0].get_array()[94, 46] == pytest.approx(result.means[46, 94] - result.mean)
    assert [text.get_text() for text in axes.get_legend().get_texts()][-2:] == [
        f"ladders that lengthen the game ({found.slow_ladders.count})",
        f"snakes that shorten it ({found.quick_snakes.count})",
    ]
    # The ladder from 79 to 81 passes over the one from 80, and its cell is outlined at the right.
    sides = np.array(axes.collections[1].get_segments()).tolist()
    assert [[79.5, 80.5], [79.5, 81.5]] in sides


def test_payback_bars_are_the_results_own():
    result = monopoly.returns()
    (bars,) = axes_of(result, "payback").containers
    assert [bar.get_width() for bar in bars] == [min(each.payback) for each in result.sets]


def test_a_sweep_is_a_line_in_order_with_its_band():
    result = monopoly.compare(sweep={"salary": [200, 0, 100]}, rounds=200, games=40, seed=1)
    ordered = [result.variants[place].unfinished for place in (1, 2, 0)]
    axes = axes_of(result, "unfinished")
    points = [[salary, each.value] for salary, each in zip((0, 100, 200), ordered, strict=True)]
    assert axes.lines[0].get_xydata().tolist() == points
    band = axes.collections[0].get_paths()[0].vertices
    assert {*band[band[:, 0] == 200, 1]} == {*ordered[-1].ci95}


def test_the_heat_map_gives_each_rows_lead_over_each_column():
    result = monopoly.tournament(["cautious", "default"], players=2, games=200, seed=1)
    axes, names = axes_of(result, "head-to-head"), [each.name for each in result.entrants]
    order = [names.index(label.get_text()) for label in axes.get_yticklabels()]
    assert len(axes.texts) == 2
    for text in axes.texts:
        column, row = text.get_position()
        lead = result.head_to_head[order[row]][order[column]].lead
        assert f"{100 * lead.value:+.1f}" in text.get_text()


@pytest.mark.parametrize("form", ["png", "svg", "pdf"])
def test_files_repeat_whatever_the_users_style(form):
    result = monopoly.returns()
    first = encode(report.figure(result, "payback"), form)
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black"}):
        assert encode(report.figure(result, "payback"), form) == first
        assert matplotlib.rcParams["text.usetex"]


def test_letters_that_the_font_lacks_earn_one_note(tmp_path, caplog):
    report.save(race.load(size=4, jumps=[], name="双六"), tmp_path / "board.png")
    assert caplog.text.count("font lacks some letters") == 1


def test_results_draw_themselves_in_a_notebook(marked_board):
    cell = race.analyze(marked_board)._repr_html_()
    assert "39.23 turns" in cell
    assert (cell.count("<svg"), cell.count("<img")) == (1, 2)
    assert not any(tag in cell for tag in ("<script", "<style"))
    assert "7/1492992" in monopoly.routes(0, 2)._repr_html_()
    assert race.export()._repr_html_() is None


def test_bad_requests():
    with pytest.raises(InputError, match="Did you mean 'payback'"):
        report.figure(monopoly.returns(), "paybak")
    with pytest.raises(InputError, match="nothing to draw"):
        report.figure(monopoly.routes(0, 2))
    with pytest.raises(InputError, match="is not a result"):
        report.figure(race.load())
