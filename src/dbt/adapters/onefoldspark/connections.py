import os
import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dbt.adapters.contracts.connection import Connection, ConnectionState
from dbt.adapters.spark import SparkConnectionManager, SparkCredentials, session
from dbt.adapters.spark.connections import SparkConnectionMethod
from pyspark.sql import SparkSession

from onefold.engines.spark import literal

TYPE = "onefoldspark"
SESSION_DEFAULTS = {
    "spark.log.level": "ERROR",
    "spark.ui.showConsoleProgress": "false",
    # With any lower limit, Spark measures every column of a batch after each row.
    "spark.sql.execution.arrow.maxBytesPerBatch": str(2**31 - 1),
    # A join need not sort a side whose partitions are this small.
    "spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold": "64m",
}


@dataclass
class Credentials(SparkCredentials):
    """`server_side_parameters` configures the session, from `spark.master` on."""

    host: str | None = "session"
    method: SparkConnectionMethod = SparkConnectionMethod.SESSION

    @property
    def type(self) -> str:
        return TYPE


def session_for(credentials: Credentials) -> SparkSession:
    # Executors on this machine then have the library that dbt has.
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    # Spark Connect sets again what its server was started with, and warns of each.
    warnings.filterwarnings("ignore", "Failed to set spark", module="pyspark")
    builder = SparkSession.builder.config(
        map=SESSION_DEFAULTS | credentials.server_side_parameters
    )
    return builder.enableHiveSupport().getOrCreate()


class Handle(session.SessionConnectionWrapper):
    """dbt-spark's own writes a seed's null as 'None', rounds its integers and leaves quotes as they are."""

    def execute(self, sql: str, bindings: Sequence[Any] | None = None) -> None:
        if bindings is not None:
            sql %= tuple(
                "null" if each is None else literal(str(each)) for each in bindings
            )
        super().execute(sql)


class ConnectionManager(SparkConnectionManager):
    TYPE = TYPE

    @classmethod
    def open(cls, connection: Connection) -> Connection:
        if connection.state != ConnectionState.OPEN:
            session_for(connection.credentials)
            connection.handle = Handle(session.Connection())
            connection.state = ConnectionState.OPEN
        return connection
