import numpy as np
import pytest
import scipy.io

from dicewalk import monopoly


def test_the_chain_is_the_table():
    chain, table = monopoly.export(jail_turns=3), monopoly.table(jail_turns=3, exact=True)
    assert chain.states == table.states
    np.testing.assert_array_equal(chain.to_numpy(), table.matrix)
    assert chain.to_fractions() == [
        {state: chance for state, chance in enumerate(row) if chance} for row in table.matrix_exact
    ]


def test_storm_reads_every_fraction(cli, tmp_path):
    stormpy = pytest.importorskip("stormpy")
    file = tmp_path / "turn.drn"
    assert "42 states" in cli("monopoly table --jail-turns 3 -o", file).out
    model = stormpy.build_model_from_drn[stormpy.Rational](str(file))
    rows = [model.transition_matrix.get_row(state) for state in range(model.nr_states)]
    assert [{entry.column: str(entry.value) for entry in row} for row in rows] == [
        {state: str(chance) for state, chance in row.items()}
        for row in monopoly.export(jail_turns=3).to_fractions()
    ]
    assert list(model.initial_states) == [0]


def test_a_file_goes_with_the_tables_json(cli, tmp_path):
    file = tmp_path / "turn.mtx"
    data = cli("monopoly table --json -o", file).json
    assert scipy.io.mmread(file, spmatrix=False).toarray().tolist() == data["matrix"]
    assert cli("monopoly table --format mtx").out == file.read_text()


def test_prism_labels_have_no_goal(tmp_path):
    monopoly.export().write(tmp_path / "turn.tra")
    assert (tmp_path / "turn.lab").read_text() == '0="init" 1="deadlock" 2="start"\n0: 0 2\n'
