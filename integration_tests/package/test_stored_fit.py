"""One project through the days: each test goes on from the one before."""

import duckdb
import pytest

from integration_tests.package.scenarios import assert_refused
from testbed.people import PEOPLE_ATTRIBUTES, generate_people
from testbed.project import Project

PEOPLE = generate_people(1800, seed=3).drop_columns("true_entity")
LEDGER = "--select", "+onefold__crosswalk"
FIT = "select fitted_at, attributes from main_onefold.int_onefold__stored_fit where fitted_at is not null"
CROSSWALK = "from onefold__crosswalk order by all"


def load(project, people, **attributes):
    source = {"relation": project.load("people", people), "key": "record_id"}
    person = {"attributes": PEOPLE_ATTRIBUTES | attributes, "sources": {"main": source}}
    project.configure({"entity_types": {"person": person}})


@pytest.fixture(scope="module")
def daily(shared_project):
    load(shared_project, PEOPLE[:1200])
    assert "because it has no stored fit" in shared_project.build(*LEDGER).output
    return shared_project


def test_a_small_change_keeps_the_fit_and_redoes_only_what_changed(daily):
    fit = daily.rows(FIT)
    load(daily, PEOPLE[10:1230])
    output = daily.build(*LEDGER).output
    assert "keeps its fit" in output
    assert "Cleaning 30 new or changed records" in output
    assert daily.rows(FIT) == fit

    scores = daily.rows("from onefold__scores order by all")
    output = daily.build(*LEDGER, "--full-refresh").output
    assert "keeps its fit" in output
    assert "Cleaning 1220 new or changed records" in output
    assert daily.rows("from onefold__scores order by all") == scores


def test_another_target_starts_from_the_ids_and_the_fit(daily, tmp_path):
    arguments = "--args", f"{{path: '{tmp_path / 'ledger.parquet'}'}}"
    other = Project(tmp_path)
    load(other, daily.table("from raw.people"))
    assert daily.dbt("run-operation", "onefold.export_ledger", *arguments).succeeded
    assert other.dbt("run-operation", "onefold.import_ledger", *arguments).succeeded
    assert "keeps its fit" in other.build(*LEDGER).output
    assert other.rows(FIT) == daily.rows(FIT)
    assert other.rows(CROSSWALK) == daily.rows(CROSSWALK)


def test_a_refused_or_partial_build_leaves_the_fit(daily):
    fit = daily.rows(FIT)
    daily.build(*LEDGER, "--empty", "--vars", "{onefold_refit: true}")
    load(daily, PEOPLE[1300:])
    assert_refused(daily.dbt("run", *LEDGER), "is being fitted", "max_changed_share")
    assert daily.rows(FIT) == fit


def test_the_build_says_why_it_fits_again(daily):
    fit, matching = daily.rows(FIT), ("run", "--select", "+int_onefold__matching")
    load(daily, PEOPLE[10:1230], city="text")
    assert "because its settings changed" in daily.dbt(*matching).output
    load(daily, PEOPLE)
    assert "% of its records are new or changed" in daily.build(*LEDGER).output
    assert daily.rows(FIT) != fit
    run = daily.dbt(*matching, "--vars", "{onefold_refit: true}")
    assert "because onefold_refit is set" in run.output


def test_a_fit_of_an_unknown_format_is_refused(daily):
    with duckdb.connect(daily.database) as connection:
        connection.execute(
            "update main_onefold.int_onefold__stored_fit set format_version = 99"
        )
    run = daily.dbt("run", "--select", "int_onefold__matching")
    assert_refused(run, "format 99", "onefold_refit")
