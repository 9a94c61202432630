"""A stream from the warehouse, into a table of the embedded DuckDB."""

from collections.abc import Iterator

import duckdb
import pyarrow as pa

from onefold.errors import OnefoldError


def copy_into(
    database: duckdb.DuckDBPyConnection,
    table: str,
    rows: pa.RecordBatchReader,
    query: str,
) -> None:
    """Make `table` from a query on `rows`, a batch at a time.

    Given the whole stream, DuckDB would read ahead without a bound, and would word a
    driver's error as its own.
    """
    # A commit for each batch would write the table's last rows again and again.
    database.begin()
    try:
        for number, batch in enumerate(_batches(rows)):
            database.register("rows", batch)
            start = "insert into {}" if number else "create or replace table {} as"
            database.execute(f"{start.format(table)} {query}")
    except duckdb.ConversionException as error:
        raise OnefoldError(f"A value for {table} cannot be read. {error}") from None
    database.commit()
    database.unregister("rows")


def _batches(rows: pa.RecordBatchReader) -> Iterator[pa.Table]:
    yield pa.Table.from_batches([], rows.schema)
    yield from (pa.Table.from_batches([batch]) for batch in rows)
