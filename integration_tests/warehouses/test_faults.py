"""Whatever stops `onefold build`, the last result stays whole."""

import os
import signal
import time
from contextlib import closing, contextmanager

import psycopg2
import pytest

from integration_tests.warehouses.shop import PERSON, add_customer, open_shop

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def built(shared_host):
    open_shop(shared_host)
    shared_host.succeed("build")
    return shared_host


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


@contextmanager
def holding_up(host, table):
    """Lock a table. The result waits for connections to be stuck, and gives their pids."""

    def stuck(count=1):
        query = """
            select pid from pg_stat_activity
            where wait_event_type = 'Lock' and datname = current_database()
        """
        wait_until(lambda: len(host.rows(query)) >= count)
        return [pid for (pid,) in host.rows(query)]

    with closing(psycopg2.connect(**host.server.credentials(host.name))) as connection:
        # Reading a source is held up, and of Onefold's tables only writing.
        mode = "access exclusive" if table.startswith("raw.") else "exclusive"
        connection.cursor().execute(f"lock table {table} in {mode} mode")
        yield stuck


def test_a_failed_gate_publishes_nothing_and_fails_dbt_test(built):
    before = built.published()
    add_customer(built, 5, "bob@ray.net", "Zed")

    outcome = built.onefold("build")

    assert outcome.exit_code == 1
    assert 'test_distinction_compliance: {"entity_type":"person"' in outcome.output
    assert "SKIP relation public.mart" in outcome.output
    assert built.published() == before
    assert "Zed" not in (built.folder / "logs/dbt.log").read_text()
    statuses = built.dbt("test").statuses
    assert statuses["test_distinction_compliance"] == "fail"
    assert statuses["test_edge_quality_thresholds"] == "pass"

    project = (built.folder / "dbt_project.yml").read_text()
    severity = "data_tests: {onefold: {test_distinction_compliance: {+severity: warn}}}"
    built.write("dbt_project.yml", project + severity)
    built.succeed("build")
    assert built.ids()["5"] == built.ids()["3"]
    assert built.dbt("test").statuses["test_distinction_compliance"] == "warn"

    built.write("dbt_project.yml", project)
    built.rows("delete from raw.customers where id = 5")
    built.succeed("build")
    assert built.dbt("test").succeeded


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"name": "nmae"}, "unknown column 'nmae'. Did you mean 'name'?"),
        ({"name": "shout(name)"}, "sources.shop"),
    ],
)
def test_a_mistake_in_a_source_is_named(built, columns, message):
    sources = {"shop": PERSON["sources"]["shop"] | {"columns": columns}}
    built.configure({"entity_types": {"person": PERSON | {"sources": sources}}})
    outcome = built.onefold("build")
    built.configure({"entity_types": {"person": PERSON}})
    assert outcome.exit_code == 1
    assert message in outcome.output


@pytest.mark.parametrize("fault", ["kill", "lost connection"])
@pytest.mark.parametrize(
    "table", ["raw.customers", "public_onefold.int_onefold__working_data"]
)
def test_a_fault_while_reading_or_late_in_publishing(built, fault, table):
    before = built.published()
    built.rows("update raw.customers set name = name || 'e' where id = 4")

    with holding_up(built, table) as stuck, built.started("build") as (process, stream):
        (backend,) = stuck()
        assert list(built.temporary.iterdir())
        if fault == "kill":
            os.kill(process.pid, signal.SIGKILL)
        else:
            built.rows("select pg_terminate_backend(%s)", backend)
        output = stream.read()

    assert process.exitcode == (-signal.SIGKILL if fault == "kill" else 1)
    assert "Traceback" not in output
    assert built.published() == before
    wait_until(lambda: not list(built.temporary.iterdir()))


def test_a_kill_while_resolving(built):
    before = built.published()
    with built.started("build") as (process, stream):
        next(line for line in stream if "Registered adapter: duckdb" in line)
        os.kill(process.pid, signal.SIGKILL)
        stream.read()
    assert built.published() == before
    wait_until(lambda: not list(built.temporary.iterdir()))


def test_of_two_builds_at_once_one_is_refused(built):
    add_customer(built, 6, "cy@young.net", "C")
    commits = "select count(distinct commit_id) from onefold__ledger"
    ((before,),) = built.rows(commits)
    build = "build", "--select=package:onefold"

    with (
        built.started(*build, "--target-path=one") as (one, its_output),
        built.started(*build, "--target-path=other") as (other, others_output),
    ):
        with holding_up(built, "onefold__crosswalk") as stuck:
            stuck(count=2)
        output = its_output.read() + others_output.read()

    assert {one.exitcode, other.exitcode} == {0, 1}
    assert "Another Onefold command published to this target" in output
    assert built.rows(commits) == [(before + 1,)]
    assert built.ids()["6"] == built.ids()["4"]
    assert "passes its test" in built.succeed("check")


def test_a_seed_whose_keys_lost_their_zeros_is_refused(host):
    host.write("seeds/customers.csv", "id,name,email,account\n007,Ann,ann@lee.net,A\n")
    sources = {"shop": {"relation": "ref('customers')", "key": "id"}}
    host.configure({"entity_types": {"person": PERSON | {"sources": sources}}})
    outcome = host.onefold("build")
    assert outcome.exit_code == 1
    assert "dbt read 007 as a number" in outcome.output
