"""What the commit refuses and what it lets pass. Each entity type here has one mishap."""

import shutil

import pytest

from integration_tests.identity.people import (
    IDS,
    build,
    by_email,
    people,
    published,
    source,
)
from integration_tests.package.scenarios import assert_refused
from testbed.people import PEOPLE_ATTRIBUTES, generate_people
from testbed.project import Project

ROW_NUMBER = "row_number() over (order by id)"
SIZES = {
    "large": 30_000,
    "emptied": 2000,
    "shrunk": 2000,
    "numbered": 2000,
    "few_numbered": 60,
    "reformatted": 6,
    "minor": 1000,
}


def load(project, **changed):
    for name, size in SIZES.items():
        project.load(name, changed.get(name, people(size, name)))


def configure(project, added=None, **settings):
    def only(name, key="id"):
        return {name: source(f"source('raw', '{name}')", key)}

    types = {
        "large": by_email(only("large") | only("minor") | (added or {})),
        "emptied": by_email(only("emptied")),
        "shrunk": by_email(only("shrunk")),
        "numbered": by_email(only("numbered", ROW_NUMBER)),
        "few_numbered": by_email(only("few_numbered", ROW_NUMBER)),
        "reformatted": by_email(only("reformatted")),
    }
    project.configure({"entity_types": types, **settings})


@pytest.fixture(scope="module")
def first_build(shared_project):
    load(shared_project)
    configure(shared_project)
    build(shared_project)
    return shutil.copy(shared_project.database, shared_project.folder / "copy")


@pytest.fixture
def project(shared_project, first_build):
    shutil.copy(first_build, shared_project.database)
    configure(shared_project)
    return shared_project


def test_each_type_and_source_is_judged_alone_though_the_settings_change(project):
    before = published(project)
    configure(project, edge_quality={"warning_threshold": 5})
    load(
        project,
        emptied=people(0),
        shrunk=people(300, "shrunk"),
        minor=people(150, "minor"),
        numbered=people(2001, "numbered") + " offset 1",
        few_numbered=people(62, "few_numbered") + " offset 2",
    )
    run = project.dbt(*IDS)
    assert_refused(
        run,
        "'emptied' changes by more than max_changed_share (0.2). Of 2,000 records, 2,000 are gone",
        "'shrunk' changes by more than max_changed_share (0.2). Of 2,000 records, 1,700 are gone",
        "850 of the 1,000 records of the source 'minor' of 'large' are gone",
        "of 'numbered', 999 of 2,000 keys now hold the values that other keys held",
        "of 'few_numbered', 58 of 60 keys now hold",
        f"Its key, {ROW_NUMBER}, must stay with its row",
        "{max_changed_share: 1}",
    )
    assert "'large' changes" not in run.output
    assert published(project) == before


def test_new_values_in_the_key_column_are_refused_at_any_size_and_share(project):
    configure(project, max_changed_share=1)
    load(
        project,
        reformatted=f"select code as id, email from ({people(6, 'reformatted')})",
    )
    assert_refused(project.dbt(*IDS), "source 'reformatted'", "former_key: <the column")
    accept = "--select", "onefold__ledger", "--vars", "{max_changed_share: 1}"
    assert project.dbt("run", *accept).succeeded


def test_growth_a_new_source_and_an_unrelated_type_with_the_same_keys_pass(project):
    kept = "select record_id, entity_id from onefold__crosswalk where entity_type != 'reformatted'"
    before = set(project.rows(kept))
    load(project, **{name: people(2 * size, name) for name, size in SIZES.items()})
    project.load("other", people(6))
    configure(project, added={"copy": source("source('raw', 'large')")})
    text = (project.folder / "dbt_project.yml").read_text()
    project.write("dbt_project.yml", text.replace("reformatted", "other"))
    build(project)
    assert before < set(project.rows(kept))


def test_a_routine_refit_passes_and_one_past_the_share_is_named(tmp_path):
    """Names and towns alone leave pairs in doubt, and a fit of more people settles them otherwise."""
    project, rows = Project(tmp_path), generate_people(8000, seed=3)
    attributes = {
        name: PEOPLE_ATTRIBUTES[name] for name in ("first_name", "surname", "city")
    }
    sources = {"crm": source("source('raw', 'people')", "record_id")}
    project.configure(
        {"entity_types": {"person": {"attributes": attributes, "sources": sources}}}
    )
    for size in (8000, 2500):
        project.load("people", rows[:size])
        build(project, "--vars", "{max_changed_share: 1}")
    strict = project.dbt(*IDS, "--vars", "{onefold_refit: true, max_changed_share: 0}")
    assert_refused(strict, "The cause is the refit of matcher 'auto'")
    assert project.dbt("run", "--select", "onefold__ledger").succeeded
