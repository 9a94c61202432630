"""A user's dbt project on a warehouse that cannot run the package."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from dataclasses import dataclass

from testbed import warm_dbt
from testbed.project import RAW, Project


@dataclass(frozen=True)
class Outcome:
    exit_code: int
    output: str


def onefold_with_own_temporary_folder():
    tempfile.tempdir = os.environ["TMPDIR"] = os.path.abspath("temporary")  # noqa: PTH100
    warm_dbt.onefold()


class Host(Project):
    def __init__(self, folder, outputs, cold_start=False):
        super().__init__(folder, cold_start=cold_start)
        self.write("profiles.yml", {"shop": {"target": "dev", "outputs": outputs}})
        self.temporary = folder / "temporary"
        self.temporary.mkdir()

    def declare_sources(self, *tables, schema=RAW):
        source = {
            "name": RAW,
            "schema": schema,
            "tables": [{"name": t} for t in tables],
        }
        self.write("models/sources.yml", {"sources": [source]})

    @contextmanager
    def started(self, *arguments):
        program = onefold_with_own_temporary_folder
        with warm_dbt.started(self.folder, *arguments, program=program) as running:
            yield running

    def onefold(self, *arguments):
        with self.started(*arguments) as (process, stream):
            output = stream.read()
        assert "Traceback" not in output, output
        return Outcome(process.exitcode, output)

    def succeed(self, *arguments):
        outcome = self.onefold(*arguments)
        lines = [line for line in outcome.output.splitlines() if " SKIP " not in line]
        assert outcome.exit_code == 0, "\n".join(lines[-40:])
        return outcome.output

    def forget_local_files(self):
        for name in ("target", "logs"):
            shutil.rmtree(self.folder / name)

    def ids(self, table="onefold__crosswalk"):
        return dict(self.rows(f"select record_key, entity_id from {table}"))


class PostgresHost(Host):
    def __init__(self, folder, server, cold_start=False):
        self.server, self.name = server, server.new_database()
        output = {"type": "postgres", "threads": 2, **server.credentials(self.name)}
        outputs = {
            "dev": output | {"schema": "public"},
            "ci": output | {"schema": "ci", "duckdb_settings": {"memory_limit": "2GB"}},
        }
        super().__init__(folder, outputs, cold_start)
        self.rows(f"create schema {RAW}")

    def rows(self, query, *parameters):
        return self.server.rows(self.name, query, *parameters)

    def published(self):
        """A digest of the rows of each of Onefold's tables, but for the tests' failures."""
        tables = self.rows(
            """
            select table_schema || '.' || table_name from information_schema.tables
            where table_name ~ 'onefold__|^edge_distributions'
                and table_name != 'int_onefold__test_failures' and table_schema like 'public%'
            """
        )
        digest = (
            "select md5(string_agg(md5(t::text), '' order by t::text)) from {} as t"
        )
        return {table: self.rows(digest.format(table)) for (table,) in tables}


class SqliteHost(Host):
    def __init__(self, folder):
        self.file, working = folder / "main.sqlite", folder / "working.sqlite"
        output = {
            "type": "sqlite",
            "threads": 1,
            "database": "shop",
            "schema": "main",
            "schemas_and_paths": {"main": str(self.file), "main_onefold": str(working)},
            "schema_directory": str(folder),
            "adbc": {
                "driver": "adbc_driver_sqlite",
                "options": {"uri": "{{ env_var('SQLITE_FOLDER', '.') }}/main.sqlite"},
                "on_connect": [f"attach '{working}' as main_onefold"],
            },
        }
        super().__init__(folder, {"dev": output})
        # dbt-sqlite's own ref takes no package and no version.
        self.write(
            "macros/ref.sql",
            "{% macro ref() %}"
            "{{ return(builtins.ref(*varargs, **kwargs).include(database=false)) }}"
            "{% endmacro %}",
        )

    def rows(self, query, *parameters):
        with closing(sqlite3.connect(self.file, isolation_level=None)) as connection:
            return connection.execute(query, parameters).fetchall()
