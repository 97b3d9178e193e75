import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicewalk import InputError
from dicewalk.runner.record import Record, checksum


@given(st.lists(st.floats(allow_nan=False)), st.lists(st.integers(-(2**63), 2**63 - 1)))
def test_a_record_keeps_every_bit_through_json(floats, integers):
    tally = {"f": np.array(floats), "i": np.array([integers, integers], dtype=np.int64)}
    text = json.dumps(Record("toy", {"a": (1, 2)}, {7: 3}, tally).to_data(), allow_nan=False)
    record = Record.from_data(json.loads(text))
    assert (record.played, record.setup) == ({7: 3}, {"a": [1, 2]})
    for name, array in tally.items():
        copy = record.tally[name]
        assert (copy.shape, copy.dtype, copy.tobytes()) == (
            array.shape,
            array.dtype,
            array.tobytes(),
        )


@pytest.mark.parametrize("change", [{"played": [[7, 4]]}, {"setup": {"a": 2}}, {"tally": None}])
def test_an_edited_record_is_refused(change):
    data = Record("toy", {"a": 1}, {7: 3}, {"n": np.array([3])}).to_data()
    with pytest.raises(InputError, match="damaged"):
        Record.from_data({**data, **change})


def test_the_checksum_forgives_what_json_tools_change():
    assert checksum({"b": 2.0, "a": {2: (1,), 10: 0}}) == checksum(
        {"a": {"10": 0, "2": [1]}, "b": 2}
    )
