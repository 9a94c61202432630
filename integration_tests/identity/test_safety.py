"""No command loses or pollutes the ledger. Each test starts from a copy of one build."""

import re
import shutil

import duckdb
import pytest
import yaml

from integration_tests.identity import histories
from integration_tests.identity.histories import State, ledger
from integration_tests.package.scenarios import assert_refused

THINGS = {str(key): [key // 2] for key in range(1000)}
MORE_THINGS = THINGS | {"bridge": [1, 2]}
LEDGER_ON = ("--select", "tag:onefold_entities")
LEDGER_TEST = ("test", "--select", "test_ledger_rebuilds_state")


def load(project, things, *judged):
    histories.load(project, {"all": things}, {"all": histories.judgements(judged)})


def execute(project, statement):
    with duckdb.connect(project.database) as connection:
        connection.execute(statement)


def extend(project, path, **entries):
    project.write(path, yaml.safe_load((project.folder / path).read_text()) | entries)


def operation(project, name, **arguments):
    return project.dbt("run-operation", f"onefold.{name}", "--args", str(arguments))


def snapshot(project):
    return ledger(project), State.of(project)


def reviews_and_relationships(project):
    return [
        project.rows(f"from onefold__{name}") for name in ("reviews", "relationships")
    ]


@pytest.fixture(scope="module")
def two_commits(shared_project):
    histories.configure(shared_project)
    for things in (THINGS | {"gone": [1]}, THINGS):
        load(shared_project, things)
        shared_project.build("--select", "package:onefold")
    return shutil.copy(shared_project.database, shared_project.folder / "copy")


@pytest.fixture
def project(shared_project, two_commits):
    shutil.copy(two_commits, shared_project.database)
    histories.configure(shared_project)
    load(shared_project, THINGS)
    return shared_project


def test_a_full_refresh_keeps_the_ledger_and_repairs_the_outputs(project):
    before = snapshot(project)
    execute(
        project,
        "update onefold__crosswalk set entity_id = 'x' where record_key = 'all/7'",
    )
    execute(project, "update onefold__entities set record_count = 9")
    assert "Got 502 results" in project.dbt(*LEDGER_TEST).output

    extend(project, "dbt_project.yml", models={"+full_refresh": True})
    project.build("--full-refresh")
    assert snapshot(project) == before


def test_an_edit_that_regroups_nothing_appends_and_rewrites_nothing(project):
    before = snapshot(project)
    load(project, THINGS | {"0": [0, "new"]})
    kept = re.findall(r"\.(\w+) \.* ?\[unchanged in", project.build().output)
    assert {"onefold__crosswalk", "onefold__entities"} <= set(kept)
    assert snapshot(project) == before


def test_a_relationship_alone_is_committed_and_checked(project):
    written = len(ledger(project))
    load(project, THINGS, "0 2 related")
    project.build()
    appended = "select event_type from onefold__ledger where seq > ? order by seq"
    assert project.rows(appended, written) == [
        ("RELATIONSHIP_CREATED",),
        ("COMMIT_CLOSED",),
    ]

    execute(project, "update onefold__judgements set relation = 'another'")
    assert "Got 2 results" in project.dbt(*LEDGER_TEST).output


def test_a_project_may_index_a_table_and_store_a_view(project):
    kind = "select table_type from information_schema.tables where table_name = 'onefold__memberships'"
    entities = {
        "onefold__memberships": {"+materialized": "table"},
        "onefold__crosswalk": {"+indexes": [{"columns": ["entity_id"]}]},
    }
    extend(project, "dbt_project.yml", models={"onefold": {"entities": entities}})
    project.build("--full-refresh", "--select", "tag:onefold_entities")
    assert project.rows(kind) == [("BASE TABLE",)]
    assert project.rows("select table_name from duckdb_indexes()") == [
        ("onefold__crosswalk",)
    ]

    histories.configure(project)
    project.build("--select", "onefold__memberships")
    assert project.rows(kind) == [("VIEW",)]


def test_another_materialization_is_refused(project):
    before = ledger(project)
    extend(project, "dbt_project.yml", models={"onefold": {"+materialized": "table"}})
    assert_refused(project.dbt("run", *LEDGER_ON), "would lose every entity id")
    assert ledger(project) == before


@pytest.mark.parametrize("flag", ["--empty", "--sample=3 days"])
def test_a_partial_run_and_its_leftovers_change_nothing(project, flag):
    """Judging 0 and 1 apart leaves the third record of their token to be reviewed."""
    histories.configure(project, resolver="consensus")
    load(project, THINGS | {"torn": [0]}, "0 1 related")
    project.build("--select", "+tag:onefold_reviews")
    before, listed = snapshot(project), reviews_and_relationships(project)
    assert all(listed)
    table = {"name": "things", "config": {"event_time": "date '2001-01-01'"}}
    source = {"name": "raw", "tables": [table, {"name": "judgements"}]}
    project.write("models/sources.yml", {"sources": [source]})
    project.build(flag, "--select", "package:onefold")
    assert project.rows("from onefold__observations") == []
    assert snapshot(project) == before
    assert_refused(project.dbt("run", "--select", "tag:onefold_reviews"), "--empty")
    assert reviews_and_relationships(project) == listed

    run = project.dbt("run", "--select", "onefold__observations+")
    assert_refused(run, "was built with --empty or --sample", "package:onefold")
    assert snapshot(project) == before


def test_models_built_out_of_order_are_refused(project):
    before = snapshot(project)
    load(project, MORE_THINGS)
    for last in ("onefold__crosswalk", "tag:onefold_clustering+"):
        run = project.dbt("run", "--select", "onefold__observations", last)
        assert_refused(run, "int_onefold__cleaned_records is older than")
    assert snapshot(project) == before


def test_scores_from_other_settings_are_refused(project):
    histories.configure(project, edge_quality={"error_autofilter": True})
    run = project.dbt("run", "--select", "tag:onefold_clustering+")
    assert_refused(run, "was built with other settings")


def test_an_empty_source_is_refused_and_once_accepted_loses_no_id(project):
    before = snapshot(project)
    load(project, {})
    accept = "{max_changed_share: 1}"
    assert_refused(project.dbt("run"), "Of 1,000 records, 1,000 are gone", accept)
    assert snapshot(project) == before

    project.build(*LEDGER_ON, "--vars", accept)
    assert project.rows("select distinct state from onefold__entities") == [
        ("retired",)
    ]
    load(project, THINGS)
    project.build()
    assert State.of(project) == before[1]


def test_the_guard_holds_in_a_build_that_changes_the_settings(project):
    before = snapshot(project)
    histories.configure(project, edge_quality={"warning_threshold": 5})
    load(project, {key: [int(key) // 4] for key in THINGS})
    assert_refused(project.dbt("run"), "0 are gone and 500 would change entity")
    assert snapshot(project) == before


def test_an_unknown_format_is_refused_before_any_write(project):
    execute(project, "update onefold__ledger set format_version = 3 where seq = 9")
    run = project.dbt("run")
    assert_refused(run, "has format version 3", "knows only versions 1 to 2")
    assert "success" not in run.statuses.values()


@pytest.mark.parametrize(
    "damage",
    [
        "delete from onefold__ledger where event_type = 'ENTITY_CREATED' and seq = 5",
        "delete from onefold__ledger where event_type = 'MEMBERSHIP_ENDED'",
        "delete from onefold__ledger where seq = (select max(seq) from onefold__ledger)",
        "update onefold__ledger set decision = '{}' where seq = 900",
        "update onefold__ledger set link_score = 0.999999 where seq = 900",
        "update onefold__ledger set decision = 'x' where seq = 1502",
    ],
    ids=["event", "departure", "closing row", "decision", "link", "summary"],
)
def test_the_ledger_test_fails_on_a_removed_or_altered_row(project, damage):
    execute(project, damage)
    assert project.dbt(*LEDGER_TEST).statuses == {"test_ledger_rebuilds_state": "fail"}


def test_a_warehouse_with_another_hash_function_still_checks_the_ledger(project):
    override = "{% macro default__quick_hash(e) %} hash({{ e }}, 'new') {% endmacro %}"
    project.write("macros/hash.sql", override)
    order = [{"macro_namespace": "onefold", "search_order": ["shop", "onefold"]}]
    extend(project, "dbt_project.yml", dispatch=order)
    before = snapshot(project)
    project.build(*LEDGER_ON)
    assert (
        "'new'" in next(project.folder.glob("target/run/*/tests/*ledger*")).read_text()
    )
    assert snapshot(project) == before

    execute(project, "update onefold__ledger set decision = '{}' where seq = 900")
    assert not project.dbt(*LEDGER_TEST).succeeded


def test_nothing_is_appended_to_a_damaged_ledger(project):
    execute(project, "delete from onefold__ledger where seq = 900")
    load(project, MORE_THINGS)
    assert_refused(project.dbt("run"), "were removed or altered", "import_ledger")


def test_a_commit_without_its_closing_row_is_ignored_and_made_again(project):
    before = State.of(project)
    execute(
        project,
        "delete from onefold__ledger where seq = (select max(seq) from onefold__ledger)",
    )
    project.build(*LEDGER_ON)
    assert State.of(project) == before
    ended = "from onefold__memberships where valid_to_seq is not null"
    assert len(project.rows(ended)) == 1


def test_a_dropped_ledger_starts_anew_only_after_a_reset(project):
    execute(project, "drop table onefold__ledger")
    assert_refused(project.dbt("run", *LEDGER_ON), "this target had a ledger")
    assert operation(project, "reset_ledger", confirm="dev").succeeded
    project.build()
    assert project.rows("select count(distinct commit_id) from onefold__ledger") == [
        (1,)
    ]


def test_a_backup_restores_history_after_a_reset(project, tmp_path):
    load(project, MORE_THINGS | {"late": ["late"]})
    project.build()
    before, path = snapshot(project), str(tmp_path / "it's.parquet")
    assert operation(project, "export_ledger", path=path).succeeded
    assert_refused(operation(project, "import_ledger", path=path), "reset_ledger")
    assert_refused(operation(project, "reset_ledger"), "{confirm: dev}")

    assert operation(project, "reset_ledger", confirm="dev").succeeded
    assert (
        project.rows("from duckdb_tables() where table_name = 'onefold__ledger'") == []
    )
    assert operation(project, "import_ledger", path=path).succeeded
    project.build()
    assert snapshot(project) == before


def test_another_target_starts_from_these_ids_and_leaves_them(project, tmp_path):
    before, path = snapshot(project), str(tmp_path / "ledger.parquet")
    output = {"type": "duckdb", "path": str(project.database), "schema": "ci"}
    (tmp_path / "profiles.yml").write_text(
        yaml.safe_dump({"shop": {"target": "ci", "outputs": {"ci": output}}})
    )
    in_ci = ("--profiles-dir", str(tmp_path))
    execute(project, f"copy onefold__ledger to '{path}'")
    imported = project.dbt(
        "run-operation", "onefold.import_ledger", "--args", f"path: {path}", *in_ci
    )
    assert imported.succeeded
    load(project, THINGS | {"new": [1]})
    project.build(*in_ci)

    assert snapshot(project) == before
    added = "select record_key from (from ci.onefold__crosswalk except from main.onefold__crosswalk)"
    assert project.rows(added) == [("all/new",)]


def test_a_failed_gate_commits_nothing_then_or_afterwards(project):
    before = snapshot(project)
    load(project, THINGS | {str(key): ["hub"] for key in range(30)})
    run = project.dbt("build")
    assert run.statuses["test_edge_quality_thresholds"] == "fail"
    assert run.statuses["onefold__ledger"] == "skipped"
    assert_refused(project.dbt("run", *LEDGER_ON), "is older than a model")
    assert snapshot(project) == before
