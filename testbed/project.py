"""A user's dbt project in a scratch folder, run by real dbt on real DuckDB."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import yaml

from testbed import warm_dbt
from testbed.cold_start import Cost, python

REPOSITORY = Path(__file__).parents[1]
RAW = "raw"

Rows = Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Run:
    """What one dbt command printed, each node's status and seconds, and a cold start's cost."""

    succeeded: bool
    output: str
    statuses: dict[str, str]
    seconds: dict[str, float]
    cost: Cost | None


class Project:
    def __init__(self, folder: Path, cold_start: bool = False) -> None:
        """With `cold_start`, each command costs the time and memory that a user's would.

        Otherwise DuckDB has `DUCKDB_THREADS`, or one thread, since tests run side by side.
        """
        self.folder = folder
        self.cold_start = cold_start
        self.database = folder / "warehouse.duckdb"
        self._tables: set[str] = set()
        output = {"type": "duckdb", "path": str(self.database), "threads": 2}
        if not cold_start:
            threads = "{{ env_var('DUCKDB_THREADS', '1') }}"
            output["config_options"] = {"threads": threads}
        self.write(
            "profiles.yml", {"shop": {"target": "dev", "outputs": {"dev": output}}}
        )
        self.write("packages.yml", {"packages": [{"local": str(REPOSITORY)}]})
        (folder / "dbt_packages").mkdir()
        (folder / "dbt_packages" / "onefold").symlink_to(REPOSITORY)
        self.configure(None)

    def write(self, path: str, content: str | Mapping[str, Any]) -> None:
        if not isinstance(content, str):
            content = yaml.safe_dump(dict(content), sort_keys=False)
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(content, encoding="utf-8")

    def configure(self, settings: Any, **other_vars: Any) -> None:
        own_vars = {} if settings is None else {"onefold": settings}
        self.write(
            "dbt_project.yml",
            {
                "name": "shop",
                "profile": "shop",
                "flags": {"send_anonymous_usage_stats": False, "use_colors": False},
                "vars": own_vars | other_vars,
            },
        )

    def load(self, name: str, rows: Rows | pa.Table | str) -> str:
        """Store rows, or a query's result, as a source. Returns its `relation`."""
        with duckdb.connect(self.database) as connection:
            if not isinstance(rows, str):
                table = rows if isinstance(rows, pa.Table) else _as_table(rows)
                connection.register("given", table)
                rows = "from given"
            connection.execute(f"create schema if not exists {RAW}")
            connection.execute(f'create or replace table {RAW}."{name}" as {rows}')
        self._tables.add(name)
        tables = [{"name": table} for table in sorted(self._tables)]
        self.write("models/sources.yml", {"sources": [{"name": RAW, "tables": tables}]})
        return f"source('{RAW}', '{name}')"

    def dbt(self, *arguments: str, **environment: str) -> Run:
        """Variables such as TZ are read as Python starts, so they get a cold start."""
        results = self.folder / "target" / "run_results.json"
        results.unlink(missing_ok=True)
        if self.cold_start or environment:
            dbt = "-c", "from dbt.cli.main import cli; cli()"
            exit_code, output, cost = python(
                self.folder, *dbt, *arguments, **environment
            )
        else:
            with warm_dbt.started(self.folder, *arguments) as (process, stream):
                output = stream.read()
            exit_code, cost = process.exitcode, None
        nodes = json.loads(results.read_text())["results"] if results.exists() else []
        by_name = {node["unique_id"].split(".")[2]: node for node in nodes}
        return Run(
            succeeded=exit_code == 0,
            output=output,
            statuses={name: node["status"] for name, node in by_name.items()},
            seconds={name: node["execution_time"] for name, node in by_name.items()},
            cost=cost,
        )

    def build(self, *arguments: str, **environment: str) -> Run:
        run = self.dbt("build", "--warn-error", *arguments, **environment)
        if not run.succeeded:
            raise RuntimeError(run.output)
        return run

    def table(self, query: str, *parameters: Any) -> pa.Table:
        with duckdb.connect(self.database, read_only=True) as connection:
            return connection.sql(query, params=parameters).to_arrow_table()

    def rows(self, query: str, *parameters: Any) -> list[tuple[Any, ...]]:
        columns = self.table(query, *parameters).columns
        return list(zip(*(column.to_pylist() for column in columns), strict=True))

    def groups(self, entity_type: str) -> set[frozenset[str]]:
        """The keys of each entity's records."""
        found = self.rows(
            """
            select list(record_key) from onefold__crosswalk
            where entity_type = ? and entity_id is not null group by entity_id
            """,
            entity_type,
        )
        return {frozenset(keys) for (keys,) in found}


def configure(
    project: Project, relation: str, entity_type: dict[str, Any], **settings: Any
) -> None:
    """One entity type, `person`, whose sources all read the relation."""
    sources = {
        name: {"relation": relation, "key": "record_id", **source}
        for name, source in entity_type.get("sources", {"main": {}}).items()
    }
    person = entity_type | {"sources": sources}
    project.configure({"entity_types": {"person": person}, **settings})


def use_plugin(project):
    profiles = yaml.safe_load((project.folder / "profiles.yml").read_text())
    profiles["shop"]["outputs"]["dev"]["plugins"] = [{"module": "onefold.plugin"}]
    project.write("profiles.yml", profiles)


def _as_table(rows: Rows) -> pa.Table:
    names = dict.fromkeys(name for row in rows for name in row)
    return pa.table({name: [row.get(name) for row in rows] for name in names})
