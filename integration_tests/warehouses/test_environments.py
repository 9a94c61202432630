"""dbt's flags and configs, the operations and the commands, on Postgres."""

import os
import re
import shutil
import signal
from urllib.request import urlopen

import pytest

from integration_tests.warehouses.shop import CUSTOMERS, PERSON, add_customer, open_shop
from testbed.project import Project

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def built(shared_host, tmp_path_factory):
    """The history starts on DuckDB, where customer 0 gave an entity its id and then left."""
    old = Project(tmp_path_factory.mktemp("old"))
    old.configure({"entity_types": {"person": PERSON}})
    old.load("customers", f"{CUSTOMERS} union all select 0, 'Cy', 'cy@young.net', 'C'")
    old.build()
    export = shared_host.folder / "ledger.parquet"
    assert old.dbt(
        "run-operation", "onefold.export_ledger", f"--args=path: {export}"
    ).succeeded
    shared_host.old_ids = dict(
        old.rows("select record_key, entity_id from onefold__crosswalk")
    )

    open_shop(shared_host)
    shared_host.succeed(
        "run-operation", "onefold.import_ledger", "--args=path: ledger.parquet"
    )
    shared_host.succeed("build")
    return shared_host


@pytest.fixture
def add_config(built):
    original = (built.folder / "dbt_project.yml").read_text()
    yield lambda config: built.write(
        "dbt_project.yml", f"{original}models:\n  onefold: {config}"
    )
    built.write("dbt_project.yml", original)


def test_ids_move_from_duckdb(built):
    assert built.ids() == {key: built.old_ids[key] for key in "1234"}


def test_operations_run_through_the_command(built):
    refused = built.dbt("run-operation", "onefold.summary")
    assert "use: onefold run-operation" in refused.output
    assert "4 records became 3 entities" in built.succeed(
        "run-operation", "onefold.summary"
    )


def test_erase_rewrites_the_published_ledger(built):
    before = built.ids()
    assert "Erased 1 deleted record" in built.succeed("erase", "--yes")
    erased = "select count(distinct record_id) from {} where record_id like 'erased%'"
    for table in ("onefold__ledger", "onefold__memberships"):
        assert built.rows(erased.format(table)) == [(1,)]
    built.succeed("build")
    assert built.ids() == before


def test_check_sees_an_edit_and_a_full_refresh_mends_it(built):
    before, ledger = built.ids(), built.published()["public.onefold__ledger"]
    built.rows(
        "update onefold__crosswalk set entity_id = 'edited' where record_key = '3'"
    )
    assert built.onefold("check").exit_code == 1

    built.succeed("build", "--full-refresh")
    assert built.ids() == before
    assert built.published()["public.onefold__ledger"] == ledger


def test_partial_builds_publish_nothing(built):
    before = built.published()
    assert "leave the published tables as they were" in built.succeed(
        "build", "--empty"
    )
    assert "resolved nothing" in built.succeed("build", "--select=onefold__crosswalk+")
    assert built.published() == before


def test_a_deferred_target_starts_from_production_and_leaves_it(built):
    shutil.copytree(built.folder / "target", built.folder / "prod")
    before, ids = built.published(), built.ids()
    built.configure(
        {"entity_types": {"person": PERSON | {"survivorship": {"row": "most_data"}}}}
    )

    built.succeed(
        "build", "-t", "ci", "--select=state:modified+", "--defer", "--state=prod"
    )

    built.configure({"entity_types": {"person": PERSON}})
    assert built.ids("ci.mart") == ids
    assert built.published() == before


def test_grants_hooks_and_docs_apply_to_the_published_tables(built, add_config):
    built.rows("create role viewer")
    add_config(
        "{entities: {onefold__crosswalk: {+grants: {select: [viewer]}, "
        "+persist_docs: {relation: true}, "
        "+post-hook: 'create index if not exists by_key on {{ this }} (record_key)'}}}"
    )
    built.succeed("build")
    assert built.rows(
        """
        select
            has_table_privilege('viewer', 'onefold__crosswalk', 'select'),
            obj_description('onefold__crosswalk'::regclass) is not null,
            to_regclass('by_key') is not null
        """
    ) == [(True, True, True)]


def test_the_workbench_follows_the_builds(built):
    with built.started("workbench", "--port=0", "--no-browser") as (process, stream):
        try:
            address = next(
                m[0] for line in stream if (m := re.search(r"http://\S+", line))
            )
            page = f"{address.rstrip('/')}/search?q=dee"
            assert "dee@new.net" not in urlopen(page).read().decode()
            add_customer(built, 7, "dee@new.net", "D")
            built.succeed("build")
            assert "dee@new.net" in urlopen(page).read().decode()
        finally:
            os.kill(process.pid, signal.SIGINT)
        stream.read()
    assert "dee@new.net" in built.succeed("dossier", "shop:7")


def test_plan_reads_todays_sources_and_publishes_nothing(built):
    before = built.published()
    built.rows(
        "update raw.customers set email = 'bob@ray.net', account = 'B' where id = 4"
    )
    outcome = built.onefold("plan")
    built.rows(
        "update raw.customers set email = 'cy@young.net', account = 'C' where id = 4"
    )
    assert re.search(r"merges .*\n +person +1 ", outcome.output)
    assert built.published() == before


def test_what_a_command_stores_is_there_for_the_next(built):
    built.onefold("audit")
    assert "A sample is drawn already" in built.onefold("audit", "--size=50").output


def test_a_disabled_model_is_not_published_until_it_is_enabled(built, add_config):
    emails = "select count(*) from onefold__golden_values where attribute = 'email'"
    ((before,),) = built.rows(emails)
    add_config("{golden: {onefold__golden_values: {+enabled: false}}}")
    add_customer(built, 8, "eve@new.net", "E")
    built.succeed("build")
    assert built.rows(emails) == [(before,)]

    add_config("{+tags: any}")
    built.succeed("build")
    assert built.rows(emails) == [(before + 1,)]


def test_the_ids_outlast_the_working_data(built):
    before = built.ids()
    built.rows("drop schema public_onefold cascade")
    built.succeed("build")
    assert built.ids() == before


def test_a_lost_ledger_is_not_started_anew(built):
    built.rows("alter table onefold__ledger rename to away")
    outcome = built.onefold("build")
    built.rows("alter table away rename to onefold__ledger")
    assert "this target had a ledger" in outcome.output
    assert outcome.exit_code == 1


def test_a_new_schema_is_refused_until_the_history_has_moved(built, add_config):
    before = built.ids()
    add_config("{+schema: identity}")
    outcome = built.onefold("build")
    assert outcome.exit_code == 1

    moves = re.findall(
        r'^ +"\w+"\.(\S+) to "\w+"\.(\S+)\."\w+"$', outcome.output, re.MULTILINE
    )
    assert ('"public"."onefold__ledger"', '"public_identity"') in moves
    built.rows("create schema if not exists public_identity")
    for table, schema in moves:
        built.rows(f"alter table {table} set schema {schema}")
    built.succeed("build")
    assert built.ids("public_identity.onefold__crosswalk") == before


def test_a_target_starts_empty_and_its_history_can_be_reset(host):
    open_shop(host)
    host.succeed("build", "--empty")
    assert host.ids("mart") == {}
    host.succeed("build")
    commits = "select distinct commit_id from onefold__ledger"
    (first,) = host.rows(commits)

    host.succeed("run-operation", "onefold.reset_ledger", "--args=confirm: dev")
    assert host.rows(commits) == []
    host.succeed("build")

    (second,) = host.rows(commits)
    assert second != first
    assert len(host.ids("mart")) == 4
    archives = "select 1 from public_onefold.int_onefold__working_data where file_name ~ '_until_'"
    assert host.rows(archives) == [(1,)]
