"""`onefold build` on a local PostgreSQL server, beside `dbt build` on DuckDB."""

import argparse
import os
import tempfile
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import duckdb
import psycopg2

from benchmarks.harness import (
    PEOPLE,
    aside,
    build_after_parse,
    dbt,
    people_file,
    scratch_project,
)
from benchmarks.speed import CHANGED
from testbed.cold_start import Cost, python
from testbed.postgres_server import Server, running_server
from testbed.project import configure
from testbed.warehouse_hosts import PostgresHost

ONEFOLD = "-c", "from onefold.cli import main; main()"


def load(server: Server, database: str, records: str) -> None:
    duckdb.execute("set enable_progress_bar = false")
    rows = duckdb.sql(records)
    columns = ", ".join(
        f"{n} {t}" for n, t in zip(rows.columns, rows.types, strict=True)
    )
    with (
        tempfile.NamedTemporaryFile() as file,
        closing(psycopg2.connect(**server.credentials(database))) as connection,
    ):
        rows.write_csv(file.name, header=False, use_tmp_file=False)
        cursor = connection.cursor()
        cursor.execute(f"create table if not exists raw.people ({columns})")
        cursor.execute("truncate raw.people")
        cursor.copy_expert("copy raw.people from stdin csv", file)
        connection.commit()


def cpu_seconds(server: Server) -> float:
    """Those of the server's processes, living or ended, on Linux."""
    children = (
        Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split()
    )
    ticks = 0
    for pid in (server.pid, *children):
        with suppress(OSError):
            fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def on_duckdb(records: str) -> list[Cost]:
    costs = []
    with scratch_project() as project:
        for query in (records, CHANGED.format(records=records)):
            configure(project, aside(project.load, "people", query), PEOPLE)
            costs.append(build_after_parse(project).cost)
    return costs


def on_postgres(server: Server, records: str, shows_log: bool) -> list[Cost]:
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        host = PostgresHost(Path(folder), server, cold_start=True)
        host.declare_sources("people")
        configure(host, "source('raw', 'people')", PEOPLE)
        dbt(host, "parse")
        for query in (records, CHANGED.format(records=records)):
            aside(load, server, host.name, query)
            before = cpu_seconds(server)
            exit_code, output, cost = python(host.folder, *ONEFOLD, "build")
            if exit_code:
                raise SystemExit(output)
            if shows_log:
                print(output)
            total = cost.cpu_seconds + cpu_seconds(server) - before
            costs.append(replace(cost, cpu_seconds=total))
    return costs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument(
        "--keep", type=Path, help="a folder to keep the generated people in"
    )
    parser.add_argument(
        "--log", action="store_true", help="print what the command prints"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, running_server() as server:
        for count in arguments.records:
            people = people_file(arguments.keep or Path(scratch), count)
            records = f"select * exclude (true_entity) from '{people}'"
            costs = on_duckdb(records), on_postgres(server, records, arguments.log)
            titles = "first build", "after a 1% change"
            for title, own, other in zip(titles, *costs, strict=True):
                print(
                    f"{count:,} records, {title}: DuckDB {own} ({own.cpu_seconds:.0f} CPU s), "
                    f"Postgres {other} ({other.cpu_seconds:.0f} CPU s with the server), "
                    f"{other.seconds / own.seconds:.1f} times",
                    flush=True,
                )


if __name__ == "__main__":
    main()
