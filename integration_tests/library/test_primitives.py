"""The fast array operations, against plain Python."""

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from onefold.primitives import hashes, strings
from onefold.primitives.arrays import NONE, rank_rows

texts = st.lists(st.text("ab .\0é李", max_size=20))
numbers = st.lists(st.sampled_from([0, 1, 2, 2**63 - 1]) | st.integers(0, 2**63 - 1))


def as_array(values):
    return pa.array(["cut off", *values], pa.string())[1:]


@given(texts)
def test_a_hash_depends_on_its_string_alone(values):
    found = hashes.of_strings(as_array([*values, None])).tolist()
    assert found == [*(hashes.of_strings(pa.array([each]))[0] for each in values), NONE]
    assert len(set(found)) == len({*values, None})


def test_hashes_are_those_of_the_stored_format():
    found = hashes.of_strings(pa.array(["", "ann", "12 north first street"]))
    assert found.tolist() == [0, 276980298015186121, 5828121602661250941]


@given(numbers, numbers)
def test_hashes_are_sorted_and_found(known, others):
    known = np.array(list(set(known)), np.int64)
    in_order = known[hashes.order(known)].tolist()
    assert in_order == sorted(known)
    wanted = [*known, *others]
    found = hashes.Index(np.array(in_order, np.int64)).positions(
        np.array(wanted, np.int64)
    )
    assert found.tolist() == [
        in_order.index(each) if each in in_order else NONE for each in wanted
    ]


@given(st.lists(st.tuples(*[st.sampled_from([NONE, 0, 1, 2**31])] * 4)))
def test_rows_are_ranked_in_sorted_order(rows):
    ranks = rank_rows(*np.array(rows, np.int64).reshape(-1, 4).T)
    assert ranks.tolist() == [sorted(set(rows)).index(row) for row in rows]


@given(texts)
def test_strings_are_sorted_and_stripped_as_in_python(values):
    text = as_array(values)
    assert text.take(strings.sort_order(text)).to_pylist() == sorted(values)
    assert strings.without(text, " .").to_pylist() == [
        each.replace(" ", "").replace(".", "") for each in values
    ]
    assert strings.squeeze(text).to_pylist() == [
        " ".join(each.split()) for each in values
    ]
