"""The project that the reading commands get on Spark.

Their queries are DuckDB's, so each model is copied into memory when one first names it.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from typing import Any

import duckdb
import pyarrow as pa
from pyspark.errors import PySparkException

from dbt.adapters.onefoldspark.connections import session_for
from onefold.errors import OnefoldError
from onefold.inspection.errors import NotBuiltError
from onefold.inspection.project import Project
from onefold.inspection.warehouse import SESSION_SETTINGS, Warehouse
from onefold.warehouses.command import current_adapter

BUILD_LOG = "int_onefold__build_log"


@dataclass(frozen=True)
class SparkWarehouse(Warehouse):
    """`relations` are the copies, and `originals` their names on Spark."""

    session: Any
    originals: Mapping[str, str]
    copied: set[str] = field(default_factory=set)

    def resolved(self, query: str) -> str:
        for name in re.findall(r"\$(\w+)", query):
            if name in self.originals and name not in self.copied:
                self.connection.register(name, self._original(name))
                self.copied.add(name)
        return super().resolved(query)

    def compiled(self, query: str) -> str:
        self.connection.register("compiled", self.session.sql(query).toArrow())
        return "compiled"

    def _original(self, name: str) -> pa.Table:
        if name == BUILD_LOG:
            return self._build_log()
        if not self.session.catalog.tableExists(self.originals[name]):
            raise NotBuiltError(f"{self.originals[name]} does not exist")
        return self.session.table(self.originals[name]).toArrow()

    def _build_log(self) -> pa.Table:
        """On Spark, each model's entry is a property of its table."""
        entries = [
            row.value
            for table in self.originals.values()
            if self.session.catalog.tableExists(table)
            for row in self.session.sql(f"show tblproperties {table}").collect()
            if row.key == "onefold.build"
        ]
        stages = [json.loads(entry)["stage"] for entry in entries]
        return pa.table({"stage": stages, "entry": entries})


@dataclass(frozen=True)
class SparkProject(Project):
    session: Any

    @contextmanager
    def connect(self, writes: bool = False) -> Iterator[Warehouse]:
        """Nothing that is written here reaches Spark."""
        copies = {name: name for name in self.relations}
        with duckdb.connect() as connection:
            connection.execute(SESSION_SETTINGS)
            try:
                yield SparkWarehouse(connection, copies, self.session, self.relations)
            except PySparkException as error:
                raise OnefoldError(f"Spark cannot be read. {error}") from None

    def run_dbt(self, *arguments: str) -> Any:
        with chdir(self.working_folder):
            return self.dbt.run(*arguments)


def on_spark(own: Project) -> SparkProject:
    session = session_for(current_adapter().config.credentials)
    return SparkProject(**vars(own), session=session)
