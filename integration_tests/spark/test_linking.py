"""Two duplicate-free sources, whose pairs have rivals, and judgements that teach the fit."""

import duckdb
import pytest

from integration_tests.spark.world import judgement
from testbed.people import PEOPLE_ATTRIBUTES, generate_people

pytestmark = pytest.mark.long

COMPARED = [f"onefold__{name}" for name in ("evidence", "weights", "clusters")]
SELECTED = "run", "--select", *(f"+{name}" for name in COMPARED)


def test_rivals_and_teaching_are_as_on_duckdb(twins):
    people = duckdb.from_arrow(generate_people(600, seed=5)).select(
        "*, row_number() over (partition by true_entity order by record_id) > 1 as is_copy"
    )
    relation = twins.load("people", people.to_arrow_table())
    sources = {
        name: {
            "relation": relation,
            "key": "record_id",
            "filter": kept,
            "duplicate_free": True,
        }
        for name, kept in (("crm", "not is_copy"), ("shop", "is_copy"))
    }
    pairs = twins.rows(
        """
        select ours.record_id, theirs.record_id
        from raw.people as ours join raw.people as theirs using (true_entity)
        where theirs.is_copy and not ours.is_copy order by all limit 20
        """
    )
    judgements = [
        judgement(*pair, "different") | {"right_source": "shop"} for pair in pairs
    ]
    twins.configure(
        {
            "entity_types": {
                "person": {"attributes": PEOPLE_ATTRIBUTES, "sources": sources}
            },
            "judgements": twins.load("judgements", judgements),
            "shard_size": 200,
        }
    )
    run = twins.dbt(*SELECTED)
    assert run.succeeded, run.output
    twins.succeed_on_spark(*SELECTED)
    twins.assert_alike(COMPARED)
    assert twins.rows(
        "select min(bits) < -1 from onefold__evidence where level = 'rivals'"
    ) == [(True,)]
