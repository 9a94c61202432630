"""The errors that have an exit code, or a page, of their own."""

from pathlib import Path

from onefold.errors import OnefoldError


class NotFoundError(OnefoldError):
    """The last build has no such entity, record or review."""


class NotBuiltError(OnefoldError):
    """The file, or a model in it, is missing or older than the settings."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"Onefold is not built yet: {cause}. Run: dbt build")


class BusyError(OnefoldError):
    """DuckDB lets no other process in beside a writer."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"The warehouse {path} is busy: another process, such as dbt build or a "
            "SQL editor, has it open. Try again when that has finished."
        )
