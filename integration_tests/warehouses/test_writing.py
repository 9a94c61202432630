"""All or nothing, by each of the three ways to commit, with a fault at each statement."""

import multiprocessing
import os
import signal
import threading
from dataclasses import replace
from itertools import count

import pyarrow as pa
import pytest
from dbt.adapters.base.relation import BaseRelation
from psycopg2.extensions import make_dsn

from onefold.errors import OnefoldError
from onefold.warehouses.connection import Connection, WarehouseError, connect
from onefold.warehouses.dialects import DIALECTS
from onefold.warehouses.profile import Driver
from onefold.warehouses.writing import (
    Ids,
    OvertakenError,
    Version,
    Write,
    read_version,
    write_together,
)


class Tables:
    """Two tables that each write fills with one word."""

    def __init__(self, server, transaction):
        self.server, self.database = server, server.new_database()
        uri = make_dsn(**server.credentials(self.database), application_name="writer")
        dialect = replace(DIALECTS["postgres"], transaction=transaction)
        self.driver = Driver("adbc_driver_postgresql", dialect, {"uri": uri}, [])
        self.left, self.right, self.last = (
            BaseRelation.create(self.database, "Own", name)
            for name in ("left", "right", "last")
        )

    def rows(self, query):
        return self.server.rows(self.database, query)

    def version(self):
        with connect(self.driver) as warehouse:
            return read_version(warehouse, self.last)

    def words(self):
        return self.rows(f"table {self.left} union all table {self.right}")

    def write(self, word, old=None):
        rows = pa.table({"word": [word]})
        tables = self.left, self.right
        self.send([Write(t, {"word": "VARCHAR"}, rows.to_reader) for t in tables], old)

    def send(self, writes, old=None):
        old = old or self.version()
        with connect(self.driver) as warehouse:
            write_together(warehouse, writes, self.last, old, old.next())


@pytest.fixture(params=["whole", "statements", "script"])
def tables(request, server):
    tables = Tables(server, request.param)
    tables.write("old")
    return tables


def write_with_fault(tables, step, fault):
    """Have the fault happen just before the statement or load with this number."""
    steps = count()

    def faulty(method):
        def call(*arguments):
            if next(steps) == step:
                fault()
            return method(*arguments)

        return call

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Connection, "execute", faulty(Connection.execute))
        patch.setattr(Connection, "load", faulty(Connection.load))
        tables.write(f"new {step}")


def test_a_lost_connection_leaves_the_old_rows_or_the_new(tables):
    def cut():
        tables.rows(
            """
            select pg_terminate_backend(pid, 5000) from pg_stat_activity
            where application_name = 'writer' and datname = current_database()
            """
        )

    for step in count():
        before = tables.words()
        try:
            write_with_fault(tables, step, cut)
            break
        except WarehouseError:
            assert tables.words() in (before, [(f"new {step}",)] * 2)
    assert step > 4
    assert tables.words() == [(f"new {step}",)] * 2


@pytest.mark.long
def test_a_kill_leaves_the_old_rows_or_the_new(tables):
    def kill():
        os.kill(os.getpid(), signal.SIGKILL)

    for step in count():
        before = tables.words()
        writer = multiprocessing.get_context("fork").Process(
            target=write_with_fault, args=(tables, step, kill)
        )
        writer.start()
        writer.join()
        assert tables.words() in (before, [(f"new {step}",)] * 2)
        if writer.exitcode == 0:
            break
        assert writer.exitcode == -signal.SIGKILL
    assert step > 4
    assert tables.rows("select * from pg_tables where tablename like '%staged%'") == []


def test_of_two_writers_that_started_together_one_is_refused(tables):
    old, barrier, refused = tables.version(), threading.Barrier(2), []

    def write(word):
        def rows():
            return pa.table({"word": [word]}).to_reader()

        writes = [
            Write(t, {"word": "VARCHAR"}, rows) for t in (tables.left, tables.right)
        ]
        barrier.wait()
        try:
            tables.send(writes, old)
        except OvertakenError:
            refused.append(word)

    threads = [threading.Thread(target=write, args=(word,)) for word in "ab"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()

    (winner,) = {"a", "b"} - set(refused)
    assert tables.words() == [(winner,)] * 2
    with pytest.raises(OvertakenError):
        tables.write("late", Version())


def test_only_the_rows_with_some_ids_are_replaced(tables):
    tables.rows(f"insert into {tables.left} values ('gone'), ('gone'), ('it''s')")
    ids, rows = pa.table({"id": ["gone", "it's"]}), pa.table({"word": ["new"]})
    replaced = Ids("word", ids.to_reader)
    tables.send([Write(tables.left, {"word": "VARCHAR"}, rows.to_reader, replaced)])
    assert sorted(tables.rows(f"table {tables.left}")) == [("new",), ("old",)]
    assert tables.rows("select * from pg_tables where tablename like '%staged%'") == []


def test_columns_come_go_and_change_type(tables):
    def write(row, columns, former):
        rows = pa.Table.from_pylist([row])
        tables.send(
            [Write(tables.left, columns, rows.to_reader, former_columns=former)]
        )

    tables.rows(f"create view reader as select word from {tables.left}")
    write({"Size": "1"}, {"Size": "VARCHAR"}, {"word": "VARCHAR"})
    assert tables.rows(f'select word, "Size" from {tables.left}') == [(None, "1")]
    assert tables.rows("table reader") == [(None,)]

    change = {"Size": 2}, {"Size": "BIGINT"}, {"Size": "VARCHAR"}
    if tables.driver.dialect.transaction != "whole":
        with pytest.raises(
            OnefoldError, match=r"First run: alter table .* drop column"
        ):
            write(*change)
        tables.rows(f'alter table {tables.left} drop column "Size"')
    write(*change)
    assert tables.rows(f'select "Size" from {tables.left}') == [(2,)]


def test_a_password_is_in_no_error():
    uri = "postgresql://ann:hunter2%zz@127.0.0.1/shop"
    driver = Driver("adbc_driver_postgresql", DIALECTS["postgres"], {"uri": uri}, [])
    with pytest.raises(WarehouseError, match="percent") as raised, connect(driver):
        pass
    assert "hunter2" not in f"{raised.value} {driver}"


def test_a_missing_driver_is_named_with_its_installation():
    driver = Driver("adbc_driver_absent", DIALECTS["postgres"], {}, [])
    with (
        pytest.raises(OnefoldError, match=r"pip install .* adbc_driver_absent"),
        connect(driver),
    ):
        pass
