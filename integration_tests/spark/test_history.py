"""A merge, a split and their undoing, with builds that are killed or refused in between."""

from concurrent.futures.process import BrokenProcessPool

import pytest

from integration_tests.identity.test_renames import JUDGEMENT

pytestmark = pytest.mark.long

SELECTED = "run", "--select", "+onefold__entities", "+onefold__crosswalk"
IDENTITY = "onefold__crosswalk", "onefold__entities", "onefold__ledger"
APART = {"a": "x", "b": "x", "c": "y", "d": "y", "e": "y"}


def load(twins, emails, others=1000, name="crm", **source):
    emails = {f"other{n}": str(n) for n in range(others)} | emails
    rows = [
        {"id": key, "email": f"{email}@mail.example"} for key, email in emails.items()
    ]
    person = {
        "attributes": {"email": "email"},
        "sources": {
            name: {"relation": twins.load("contacts", rows), "key": "id"} | source
        },
        "matchers": {"shared": {"kind": "identifiers", "attributes": ["email"]}},
    }
    judged = twins.load(
        "judged",
        JUDGEMENT.format("person", "crm", "other1", "crm", "other2", "same").replace(
            "null", "''"
        ),
    )
    twins.configure({"entity_types": {"person": person}, "judgements": judged})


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


def test_ids_last_through_a_rename_and_a_new_key(twins):
    def ids():
        crosswalk = twins.spark_rows("onefold__crosswalk").sort_by("record_id")
        return crosswalk.select(["record_id", "entity_id"])

    before, emails = ids(), APART | {"e": "z"}
    load(twins, emails, name="sales", key="upper(id)")
    succeeded, output = twins.on_spark(*SELECTED)
    assert not succeeded
    assert "formerly: crm" in output

    load(twins, emails, name="sales", key="upper(id)", formerly="crm", former_key="id")
    twins.succeed_on_spark(*SELECTED)
    load(twins, emails, name="sales", key="upper(id)")
    twins.succeed_on_spark(*SELECTED)
    assert ids() == before


def test_the_ledger_moves_back_to_duckdb(twins, project):
    export = "--args", f"{{path: {twins.folder / 'back.parquet'}}}"
    twins.succeed_on_spark("run-operation", "onefold.export_ledger", *export)
    assert project.dbt("run-operation", "onefold.import_ledger", *export).succeeded
    assert len(project.table("from onefold__ledger")) == len(
        twins.spark_rows("onefold__ledger")
    )
