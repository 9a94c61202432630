"""A merge, a split and their undoing, with builds that are killed or refused in between."""

from concurrent.futures.process import BrokenProcessPool

import pytest

pytestmark = pytest.mark.long

SELECTED = "run", "--select", "+onefold__entities", "+onefold__crosswalk"
IDENTITY = "onefold__crosswalk", "onefold__entities", "onefold__ledger"
APART = {"a": "x", "b": "x", "c": "y", "d": "y", "e": "y"}


def load(twins, emails, others=1000):
    emails = {f"other{n}": str(n) for n in range(others)} | emails
    rows = [
        {"id": key, "email": f"{email}@mail.example"} for key, email in emails.items()
    ]
    person = {
        "attributes": {"email": "email"},
        "sources": {"crm": {"relation": twins.load("contacts", rows), "key": "id"}},
        "matchers": {"shared": {"kind": "identifiers", "attributes": ["email"]}},
    }
    twins.configure({"entity_types": {"person": person}})


def build_both(twins):
    assert twins.dbt(*SELECTED).succeeded
    twins.succeed_on_spark(*SELECTED)
    crosswalk = twins.assert_alike(IDENTITY)["onefold__crosswalk"]
    return {
        row["record_key"]: row["entity_id"]
        for row in crosswalk
        if row["record_key"] in APART
    }


def test_ids_last_as_on_duckdb(twins, host):
    load(twins, APART)
    first = build_both(twins)
    load(twins, dict.fromkeys(APART, "y"))
    assert set(build_both(twins).values()) == {first["c"]}

    before = twins.spark_rows("onefold__ledger").sort_by("seq")
    twins.succeed_on_spark(*SELECTED, "--empty")
    load(twins, APART, others=500)
    succeeded, output = twins.on_spark(*SELECTED)
    assert not succeeded
    assert "nothing was committed" in output
    assert twins.spark_rows("onefold__ledger").sort_by("seq") == before

    load(twins, APART | {"e": "z"})
    with pytest.raises(BrokenProcessPool):
        twins.on_spark(
            *SELECTED, kill_at=r"(?s)insert into \S+onefold__ledger\s.*events_checksum"
        )
    host.stop()
    assert len(twins.spark_rows("onefold__ledger")) > len(before)

    assert twins.dbt(*SELECTED).succeeded
    twins.succeed_on_spark("build", "--select", "onefold__ledger", *IDENTITY[:2])
    crosswalk = twins.assert_alike(IDENTITY[:2])["onefold__crosswalk"]
    last = {row["record_key"]: row["entity_id"] for row in crosswalk}
    assert [last[key] for key in "abcd"] == [first[key] for key in "abcd"]
    assert last["e"] not in first.values()


def test_the_ledger_moves_back_to_duckdb(twins, project):
    export = "--args", f"{{path: {twins.folder / 'back.parquet'}}}"
    twins.succeed_on_spark("run-operation", "onefold.export_ledger", *export)
    assert project.dbt("run-operation", "onefold.import_ledger", *export).succeeded
    assert len(project.table("from onefold__ledger")) == len(
        twins.spark_rows("onefold__ledger")
    )
