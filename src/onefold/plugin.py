"""The dbt-duckdb plugin that lets the `entity_resolution` test call the library."""

from contextlib import suppress

import pyarrow as pa
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.events.logging import AdapterLogger
from dbt_common.events.functions import fire_event
from dbt_common.events.types import Note
from duckdb import CatalogException, DuckDBPyConnection, sqltype
from duckdb.func import PythonUDFType

from onefold import __version__, progress
from onefold.errors import OnefoldError

OUTCOME = sqltype(
    """struct(
        record_count bigint, entity_count bigint, anomaly_count bigint,
        suspects struct(number bigint, cluster bigint, value bigint)[],
        refusal varchar
    )"""
)


class Plugin(BasePlugin):  # type: ignore[misc]
    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        # Functions last as long as the database, which its host may be keeping open.
        with suppress(CatalogException):
            conn.create_function("onefold_version", _version)
            conn.create_function("onefold_report", _report, side_effects=True)
            conn.create_function(
                "onefold_resolve", _resolve, None, OUTCOME, type=PythonUDFType.ARROW
            )


def _version() -> str:
    return __version__


def _report(message: str) -> bool:
    fire_event(Note(msg=message))
    return True


def _resolve(checks: pa.ChunkedArray, inputs: pa.ChunkedArray) -> pa.ChunkedArray:
    """A refusal is returned, because DuckDB shows a traceback for what is raised."""
    # Every dbt command loads the plugin, and few need the matcher.
    from onefold.stages import standalone

    def outcome(check: pa.StringScalar, rows: pa.ListScalar) -> pa.Array:
        try:
            return standalone.run_check(
                standalone.Check.from_json(check.as_py()), rows.values
            )
        except OnefoldError as error:
            return pa.array([{"refusal": str(error)}], standalone.OUTCOME)

    progress.forward_to(AdapterLogger("Onefold").info)
    return pa.chunked_array(list(map(outcome, checks, inputs)), standalone.OUTCOME)
