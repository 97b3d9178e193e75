import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dicewalk import InputError
from dicewalk.runner.record import Record, checksum, first_difference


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


@pytest.mark.parametrize(
    ("one", "other", "difference"),
    [
        ({"a": (1, 2.0)}, {"a": [1, 2]}, None),
        ({"a": {"b": "x"}}, {"a": {"b": "y"}}, ("a.b", "'x'", "'y'")),
        ({"a": [{"b": 1}, {"b": 1}]}, {"a": [{"b": 1}, {"b": 2}]}, ("a[2].b", "1", "2")),
        ({}, {"a": True}, ("a", "not set", "true")),
        ({"a": [0] * 5}, {"a": [0] * 6}, ("a", "a list of 5", "a list of 6")),
        ({"a": {"b": None}, "c": 1}, {"a": {}, "c": 2}, ("c", "1", "2")),
        ({"a": [{"b": None}, 1]}, {"a": [{}, 2]}, ("a[2]", "1", "2")),
    ],
)
def test_the_first_difference_is_named(one, other, difference):
    assert first_difference(one, other) == difference
