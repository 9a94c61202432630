"""A second build, which on Parquet updates its tables by copying them."""

import pytest

from onefold.engines.spark import Spark

pytestmark = pytest.mark.long

SELECTED = "run", "--select", "+tag:onefold_golden"
COMPARED = [
    f"onefold__{name}"
    for name in ("observations", "members", "golden_records", "golden_values")
]
OVERRIDES = """
    select 'person' as entity_type, 'crm' as source_name, '' as reason, 'ann' as author, *
    from (values ('d', 'visits', '7'), ('a', 'visits', '1.5')) as given (record_key, attribute, value)
"""


def build_both(twins, people):
    """Each person is a key, an email's first letter, a town and a nickname."""
    rows = [
        {"id": key, "email": f"{email}@x.example", "town": town, "nick": nick}
        for key, email, town, nick in people
    ]
    source = {
        "relation": twins.load("contacts", rows),
        "key": "id",
        "columns": {"visits": "(1)"},
    }
    attributes = {"email": "email", "town": "text", "nick": "text", "visits": "number"}
    person = {
        "attributes": attributes,
        "sources": {"crm": source},
        "matchers": {"shared": {"kind": "identifiers", "attributes": ["email"]}},
    }
    overrides = twins.load("overrides", OVERRIDES)
    twins.configure({"entity_types": {"person": person}, "overrides": overrides})
    assert twins.dbt(*SELECTED).succeeded
    return twins.succeed_on_spark(*SELECTED)


def test_an_update_is_as_on_duckdb(twins):
    same = [
        ("a", "x", "Oslo", "Al"),
        ("b", "x", "Moss", "Al"),
        ("f", "w", "Oslo", "Fi"),
    ]
    build_both(
        twins,
        [
            *same,
            ("c", "x", "Moss", "Cy"),
            ("d", "y", "Lee", None),
            ("e", "z", "Oslo", "Ed"),
        ],
    )
    output = build_both(
        twins,
        [
            *same,
            ("c", "v", "Moss", "Cy"),
            ("d", "y", None, "Lee"),
            ("g", "w", "Oslo", "Gus"),
        ],
    )
    assert output.count("rows changed") == 4
    golden = twins.assert_alike(COMPARED)["onefold__golden_records"]
    assert (None, "Lee", 7) in [
        (row["town"], row["nick"], row["visits"]) for row in golden
    ]


def test_a_digest_tells_which_column_holds_a_value(host):
    digest = Spark(None, None, "").digest("ours", "theirs")
    rows = "(array('a'), array()), (array(), array('a')), (null, array('b')), (array('b'), null)"
    found = host.query(
        f"select distinct {digest} from values {rows} as pairs (ours, theirs)"
    )
    assert len(found) == 4
