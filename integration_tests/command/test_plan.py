"""`onefold plan`, against the build that follows it. Each test starts from one build."""

import json
import shutil
from contextlib import chdir

import duckdb
import pytest
import yaml
from click.testing import CliRunner

from integration_tests.package.scenarios import BY_IDENTIFIERS
from onefold.cli import main

HEADER = "id,email,phone,account,secret"
JUDGED = "entity_type,left_source,left_key,right_source,right_key,verdict,relation,reason,author"
BEFORE = {
    "a1": "a@x.example,,,",
    "a2": "a@x.example,,,hush-7731",
    "a3": "a@x.example,,,",
    "b1": ",4015550111,,",
    "b2": ",4015550111,,",
    "c1": "c@x.example,,,",
    "c2": "c@x.example,4015550122,,",
    "c3": ",4015550122,,",
    "c4": "c@x.example,,,",
    "d1": "d@x.example,,A1,",
    "e1": "e@x.example,,,",
    "f1": "f@x.example,,,",
    "g1": "g@x.example,,,",
}
OTHERS = {f"o{n}": f"o{n}@x.example,,," for n in range(1000)}
PERSON = "per|son `*`"


def load(project, people, *judgements):
    rows = (f"{key},{values}" for key, values in people.items())
    project.write("seeds/contacts.csv", "\n".join([HEADER, *rows]))
    project.write("seeds/judged.csv", "\n".join([JUDGED, *judgements]))


def plan(project, *arguments):
    with chdir(project.folder):
        result = CliRunner().invoke(main, ["plan", *arguments], catch_exceptions=False)
    assert "Traceback" not in result.output, result.output
    return result


def ids(project):
    return dict(project.rows("select record_key, entity_id from onefold__crosswalk"))


@pytest.fixture(scope="module")
def first_build(shared_project):
    project = shared_project
    seeds = [
        {
            "name": name,
            "config": {"column_types": dict.fromkeys(header.split(","), "string")},
        }
        for name, header in (("contacts", HEADER), ("judged", JUDGED))
    ]
    project.write("seeds/seeds.yml", {"seeds": seeds})
    project.write(
        "models/people.sql",
        "{{ config(materialized='table') }} from {{ ref('contacts') }}",
    )
    person = {
        "attributes": {
            "email": "email",
            "phone": {"type": "phone", "region": "US"},
            "account": "identifier",
            "secret": {"type": "text", "local_only": True},
        },
        "sources": {"crm": {"relation": "ref('people')", "key": "id"}},
        "distinction_field": "account",
        **BY_IDENTIFIERS,
    }
    project.configure({"entity_types": {PERSON: person}, "judgements": "ref('judged')"})
    load(project, BEFORE | OTHERS)
    project.build("--select", "+onefold__crosswalk")
    return shutil.copy(project.database, project.folder / "copy")


@pytest.fixture
def project(shared_project, first_build):
    shutil.copy(first_build, shared_project.database)
    load(shared_project, BEFORE | OTHERS)
    return shared_project


def test_the_next_build_does_what_the_plan_says(project):
    today = (
        BEFORE
        | OTHERS
        | {
            "bridge": "a@x.example,4015550111,,",
            "n1": "n@x.example,,,",
            "d2": "d@x.example,,,",
        }
    )
    del today["c2"], today["g1"]
    load(project, today, f"{PERSON},crm,e1,crm,f1,same,,Both say hush-7731,kim")
    before, stored = ids(project), project.database.read_bytes()
    result = plan(project, "--json", "--changes", "10")
    assert project.database.read_bytes() == stored
    assert result.exit_code == 0
    assert "hush" not in result.stdout

    project.build("--select", "+onefold__crosswalk")
    after, found = ids(project), json.loads(result.stdout)
    assert [each["status"] for each in found["verdicts"]] == ["pass"] * 4
    assert found["totals"] == [
        {
            "entity_type": PERSON,
            "merges": 2,
            "splits": 1,
            "new_ids": len(set(after.values()) - set(before.values())),
            "restored_ids": 0,
            "retired_ids": len(set(before.values()) - set(after.values())),
            "added_records": 3,
            "removed_records": 2,
            "moved_records": sum(
                before[key] != after.get(key, before[key]) for key in before
            ),
        }
    ]
    changes = [(each["kind"], each["entity_id"]) for each in found["changes"]]
    assert changes[:3] == [
        ("merge", after["a1"]),
        ("split", before["c1"]),
        ("merge", after["e1"]),
    ]
    assert set(changes[3:]) == {
        ("new", after["n1"]),
        ("growth", after["d1"]),
        ("retirement", before["g1"]),
    }
    shown = {
        example["record"].removeprefix("crm:"): (part["old_id"], part["new_id"])
        for change in found["changes"]
        for part in change["parts"]
        for example in part["examples"]
    }
    assert shown == {
        key: (before.get(key), after.get(key))
        for key in (BEFORE | today).keys() - OTHERS
    }

    bridged, split, judged = (
        " ".join(each["reasons"]) for each in found["changes"][:3]
    )
    assert bridged.count("crm:bridge") == 2
    assert "finds no email or phone in common" in split
    assert "judged the same by kim: Both say [withheld]" in judged


def test_every_gate_and_the_guard_give_a_verdict_past_the_first_failure(project):
    hub = {f"o{n}": f"hub@x.example,,```A{n % 2}," for n in range(300)}
    load(project, BEFORE | OTHERS | hub)
    result = plan(project, "--format", "markdown", "--changes", "1")
    assert result.exit_code == 1
    for phrase in (
        "would be stopped, and commit nothing",
        "| per&#124;son &#96;&#42;&#96; | 299 | 0 |",
        "test_edge_quality_thresholds FAILS\n  The email hub@x.example has 302 connections",
        "test_fit_is_sound passes",
        "test_distinction_compliance FAILS\n  ",
        "more than one value of account",
        "the guard FAILS",
        "299 would change entity",
        "````text\nMerge into",
        "and 296 smaller parts",
    ):
        assert phrase in result.stdout


def test_an_error_ends_the_plan_with_its_message(project):
    load(project, BEFORE | {"a1,,,,\na1": ",,,"})
    result = plan(project)
    assert result.exit_code == 1
    assert "onefold__observations HAS AN ERROR" in result.stdout
    assert "a1" in result.stdout


def test_an_undeclared_rename_is_shown_with_the_line_that_it_needs(project):
    written = (project.folder / "dbt_project.yml").read_text()
    project.write("dbt_project.yml", written.replace(PERSON, "customer"))
    found = json.loads(plan(project, "--json", "--changes", "6").stdout)
    project.write("dbt_project.yml", written)
    assert not found["would_pass"]
    assert "formerly: " in " ".join(found["verdicts"][-1]["details"])
    new, old = found["totals"]
    assert new["new_ids"] == old["retired_ids"] == len(set(ids(project).values()))
    assert {each["kind"] for each in found["changes"]} == {"new", "retirement"}


def test_nothing_is_written_to_another_database_or_a_file(project):
    other, exported = project.folder / "other.duckdb", project.folder / "people.parquet"
    with duckdb.connect(other) as connection:
        connection.read_csv(
            project.folder / "seeds/contacts.csv", all_varchar=True
        ).create("staged")
    profiles = yaml.safe_load((project.folder / "profiles.yml").read_text())
    profiles["shop"]["outputs"]["dev"]["attach"] = [{"path": "other.duckdb"}]
    project.write("profiles.yml", profiles)
    project.write(
        "models/our staging/staged.sql",
        "{{ config(database='other') }} from {{ ref('contacts') }}",
    )
    project.write(
        "models/people.sql",
        "{{ config(materialized='external') }} from {{ ref('staged') }}",
    )
    stored = other.read_bytes()
    output = plan(project).stdout
    assert "The next build would pass, and regroup no record." in output
    assert "staged was read as it is" in output
    assert "people was read as it is" in output
    assert other.read_bytes() == stored
    assert not exported.exists()
