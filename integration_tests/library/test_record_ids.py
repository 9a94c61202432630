import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from onefold.records import ids as record_ids

halves = st.sampled_from([0, 1, 2**63, 2**64 - 1]) | st.integers(0, 2**64 - 1)
id_lists = st.lists(st.builds("{:016x}{:016x}".format, halves, halves), unique=True)


@given(id_lists)
def test_ids_sort_and_are_found_as_text_would_be(ids):
    given_ids = pa.array(ids, pa.string())
    in_order = given_ids.take(record_ids.sort_order(given_ids))
    assert in_order.to_pylist() == sorted(ids)
    found = record_ids.Index(in_order).positions(given_ids)
    assert found.tolist() == [sorted(ids).index(each) for each in ids]
