"""The package's working tables, kept in one table of the warehouse as Parquet files.

They have nested types that most warehouses lack, and only Onefold reads them.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

import pyarrow as pa

from onefold.warehouses.connection import Connection, Relation

CONTENTS = "contents.json"
COLUMNS = {"file_name": "VARCHAR", "first_byte": "BIGINT", "content": "BLOB"}
SCHEMA = pa.schema(zip(COLUMNS, [pa.string(), pa.int64(), pa.binary()], strict=True))
PART_BYTES = 2**20


def as_rows(files: Mapping[str, Path]) -> pa.RecordBatchReader:
    def parts() -> Iterator[pa.RecordBatch]:
        for name, path in files.items():
            with path.open("rb") as file:
                while content := file.read(PART_BYTES):
                    start = file.tell() - len(content)
                    yield pa.record_batch([[name], [start], [content]], schema=SCHEMA)

    return pa.RecordBatchReader.from_batches(SCHEMA, parts())


def download(warehouse: Connection, table: Relation, folder: Path) -> dict[str, Path]:
    """The local file for each stored name. The rows may come in any order."""
    files: dict[str, Path] = {}
    if not warehouse.exists(table):
        return files
    with warehouse.read(f"select {', '.join(COLUMNS)} from {table}") as rows:
        for batch in rows:
            for row in batch.to_pylist():
                name, start, content = row.values()
                path = files.setdefault(name, folder / str(len(files)))
                path.touch()
                with path.open("r+b") as file:
                    file.seek(int(start))
                    file.write(content)
    return files
