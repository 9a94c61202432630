"""DuckDB on Spark's driver, for so few records that Spark's jobs would be all the cost."""

from typing import Any

import duckdb

from onefold.engines.duckdb import DuckDB
from onefold.engines.table import Table


class OnDriver(DuckDB):
    def __init__(self, spark: Any) -> None:
        super().__init__(duckdb.connect(), partition_size=None)
        self._spark = spark
        self._named: dict[str, Table] = {}

    def from_relation(self, relation: Any) -> Table:
        return self.from_arrow(relation.toArrow())

    def named(self, name: str) -> Table:
        if name not in self._named:
            self._named[name] = self.from_relation(self._spark.table(name))
        return self._named[name]
