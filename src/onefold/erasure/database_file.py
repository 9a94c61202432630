"""DuckDB leaves deleted rows in its file's free blocks, so the file is written anew."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from onefold.errors import OnefoldError


def rewrite(path: Path) -> None:
    """The old file stays until the new one is whole, and is locked meanwhile."""
    path = path.resolve()
    try:
        with (
            TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as folder,
            duckdb.connect(path) as connection,
        ):
            draft = Path(folder, path.name)
            _copy(connection, draft)
            shutil.copymode(path, draft)
            if os.name == "nt":
                # Windows replaces no file that is open.
                connection.close()
            draft.replace(path)
    except (OSError, duckdb.Error) as error:
        raise OnefoldError(
            f"{path} could not be written anew, so its free space may still hold "
            f"deleted values. Remove the cause, and run the command again. {error}"
        ) from None


def _copy(connection: duckdb.DuckDBPyConnection, draft: Path) -> None:
    """In the same storage version, so that the same programs can open it."""
    ((name, version),) = connection.execute(
        """
        select replace(database_name, '"', '""'), tags['storage_version']
        from duckdb_databases() where database_name = current_database()
        """
    ).fetchall()
    file, oldest_reader = (
        duckdb.ConstantExpression(text)
        for text in (str(draft), version.rstrip("+").split()[0])
    )
    connection.execute(
        f"""
        checkpoint;
        attach {file} as onefold_draft (storage_version {oldest_reader});
        copy from database "{name}" to onefold_draft;
        detach onefold_draft
        """
    )
