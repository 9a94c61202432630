"""A ledger that moves, and targets that start from production's."""

import shutil

import duckdb
import pytest

from integration_tests.identity.histories import JUDGEMENT_SCHEMA
from integration_tests.identity.people import IDS, build, ids, source
from integration_tests.identity.test_safety import extend, operation
from integration_tests.package.scenarios import assert_refused
from testbed.people import PEOPLE_ATTRIBUTES, generate_people

PEOPLE = generate_people(300, seed=3).drop_columns("true_entity")
JUDGEMENTS = ",".join(JUDGEMENT_SCHEMA.names) + "\n"
IN_CI = "--target", "ci", "--state", "state"
SLIM = "--select", "state:modified+", "--defer", *IN_CI


def configure(project, **settings):
    person = {
        "attributes": PEOPLE_ATTRIBUTES,
        "sources": {"crm": source("source('raw', 'people')", "record_id")},
        **settings,
    }
    project.configure(
        {"entity_types": {"person": person}, "judgements": "ref('judged')"}
    )
    extend(
        project,
        "dbt_project.yml",
        models={"+meta": {"team": "data"}},
        seeds={"+column_types": dict.fromkeys(JUDGEMENT_SCHEMA.names, "string")},
    )


def connect(project, **dev):
    output = {"type": "duckdb", "path": str(project.database), "threads": 2}
    outputs = {"dev": output | dev, "ci": output | {"schema": "ci"}}
    project.write("profiles.yml", {"shop": {"target": "dev", "outputs": outputs}})


def production_tables(project):
    tables = project.rows(
        "select schema_name, table_name from duckdb_tables() where schema_name like 'main%'"
    )
    return {
        each: project.rows("from {}.{} order by all".format(*each)) for each in tables
    }


@pytest.fixture(scope="module")
def production(shared_project):
    """Its ids and fit come from fewer records than it has, so a new ledger would have others."""
    project = shared_project
    project.write("seeds/judged.csv", JUDGEMENTS)
    connect(project)
    configure(project)
    project.load("people", PEOPLE[:280])
    project.build("--select", "+onefold__ledger", "--exclude", "resource_type:test")
    project.load("people", PEOPLE)
    assert project.dbt("run", "--select", "package:onefold", "--write-json").succeeded
    shutil.copytree(project.folder / "target", project.folder / "state")
    return shutil.copy(project.database, project.folder / "copy")


@pytest.fixture
def project(shared_project, production):
    shutil.copy(production, shared_project.database)
    shared_project.write("seeds/judged.csv", JUDGEMENTS)
    connect(shared_project)
    configure(shared_project)
    return shared_project


def test_slim_ci_sees_a_change_of_settings_and_starts_from_production(project):
    before = production_tables(project)
    assert "onefold" not in project.dbt("ls", "--quiet", *SLIM).output
    configure(project, survivorship={"default": "longest"})
    run = project.build(*SLIM)
    assert "keeps its fit" in run.output
    assert run.statuses["test_ledger_rebuilds_state"] == "pass"
    assert ids(project, "ci") == ids(project)
    assert production_tables(project) == before


def test_slim_ci_tries_a_judgement_on_the_records_of_production(project):
    before = production_tables(project)
    ((left, right),) = project.rows(
        "select min(record_key), max(record_key) from onefold__crosswalk"
    )
    row = f"person,crm,{left},crm,{right},same,,,\n"
    project.write("seeds/judged.csv", JUDGEMENTS + row)
    assert "int_onefold__cleaned_records" not in project.build(*SLIM).statuses
    assert len(set(ids(project).values()) ^ set(ids(project, "ci").values())) == 1
    assert production_tables(project) == before


def test_a_clone_continues_from_production_and_leaves_it(project):
    before = production_tables(project)
    assert project.dbt("clone", "--resource-type", "model", *IN_CI).succeeded
    project.load("people", PEOPLE[1:])
    assert "keeps its fit" in project.build("--target", "ci").output
    assert len(ids(project, "ci")) == len(PEOPLE) - 1
    assert set(ids(project, "ci").values()) <= set(ids(project).values())
    assert production_tables(project) == before


def test_a_ledger_is_not_cloned_onto_itself(project):
    before = production_tables(project)
    run = project.dbt(
        "clone", "--state", "state", "--full-refresh", "--select", "onefold__ledger"
    )
    assert_refused(run, "would be cloned from itself")
    assert production_tables(project) == before


def test_a_ledger_moves_with_the_package_only_when_told_to(project):
    before, other = ids(project), project.folder / "other.duckdb"
    connect(project, attach=[{"path": str(other)}])
    moved = {"+schema": "identity", "+database": "other"}
    extend(project, "dbt_project.yml", models={"onefold": moved})
    assert_refused(project.dbt(*IDS), "onefold.move_ledger")

    assert operation(project, "move_ledger").succeeded
    assert "keeps its fit" in build(project).output
    with duckdb.connect(other) as connection:
        crosswalk = connection.table("main_identity.onefold__crosswalk")
        assert dict(crosswalk.select("record_id", "entity_id").fetchall()) == before

    # Now the ledger goes back, under another name, and the working tables stay.
    back = {"+database": "warehouse", "onefold__ledger": {"+alias": "history"}}
    extend(project, "dbt_project.yml", models={"onefold": moved | {"entities": back}})
    assert_refused(project.dbt(*IDS), "onefold.move_ledger")
    assert operation(project, "move_ledger").succeeded
    project.load("people", PEOPLE[1:])
    build(project)
    assert set(ids(project, "main_identity").values()) <= set(before.values())


def test_a_build_says_that_ids_cannot_last_and_which_source_has_no_matcher(project):
    connect(project, path=":memory:")
    project.write("models/rows.sql", "select 1 as id, 'a@mail.example' as email")
    person = {
        "attributes": {"email": "email"},
        "sources": dict.fromkeys(("crm", "shop"), source("ref('rows')")),
        "matchers": {"shared": {"kind": "identifiers", "sources": ["crm"]}},
    }
    project.configure({"entity_types": {"person": person}})
    output = build(project).output
    (project.folder / "models/rows.sql").unlink()
    assert "its entity ids last only for this dbt command" in output
    assert output.count("no matcher covers the source") == 1
    assert "no matcher covers the source 'shop' of 'person'" in output


def test_a_matcher_that_no_resolver_uses_is_refused(project):
    matchers = {"auto": "learned", "shared": "identifiers"}
    configure(
        project, matchers=matchers, resolvers={"final": {"matchers": {"auto": 0.99}}}
    )
    assert_refused(
        project.dbt("parse"), "no resolver uses the matcher 'shared'", "shared: null"
    )
