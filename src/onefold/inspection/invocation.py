"""Running dbt inside this process."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from onefold.errors import OnefoldError

PACKAGE = "onefold"
# Enabled only on a warehouse that cannot run the package.
FIRST_MODEL_ID = f"model.{PACKAGE}.int_onefold__last_build"
OPERATION_ERRORS = "RunningOperationCaughtError", "RunningOperationUncaughtError"


@dataclass(frozen=True)
class Invocation:
    """dbt's own options. dbt fills in those that are None, and parses unless it has a manifest."""

    project_dir: Path | None = None
    profiles_dir: Path | None = None
    target: str | None = None
    vars: str | None = None
    manifest: Any = None

    def run(self, *arguments: str) -> Any:
        """The result of a dbt command, which sends nothing, and logs only if asked."""
        try:
            from dbt.cli.main import dbtRunner
        except ModuleNotFoundError:
            raise OnefoldError(
                "dbt is not installed beside this command. "
                "Install Onefold's library into the environment that runs dbt."
            ) from None

        options = {
            "--project-dir": self.project_dir,
            "--profiles-dir": self.profiles_dir,
            "--target": self.target,
            "--vars": self.vars,
        }
        events: list[Any] = []
        outcome = dbtRunner(self.manifest, callbacks=[events.append]).invoke(
            [
                arguments[0],
                "--log-level=none",
                *arguments[1:],
                *(f"{name}={value}" for name, value in options.items() if value),
                "--log-level-file=none",
                "--no-send-anonymous-usage-stats",
                "--no-write-json",
            ]
        )
        if isinstance(outcome.exception, KeyboardInterrupt):
            raise outcome.exception
        if isinstance(outcome.exception, UnicodeDecodeError):
            raise OnefoldError(self._where_not_utf8(outcome.exception))
        if outcome.exception is not None:
            raise OnefoldError(f"dbt {arguments[0]} failed. {outcome.exception}")
        # An operation's result does not say why it failed.
        for event in events:
            if event.info.name in OPERATION_ERRORS:
                ours = re.search(r"Onefold: (.*)", event.data.exc)
                raise OnefoldError(ours[1] if ours else event.data.exc)
        return outcome.result

    def _where_not_utf8(self, error: UnicodeDecodeError) -> str:
        """dbt's error names no file, but holds its content."""
        content = error.object
        seeds = (
            str(path)
            for path in (self.project_dir or Path()).rglob("*.csv")
            if path.stat().st_size == len(content) and path.read_bytes() == content
        )
        line = content.count(b"\n", 0, error.start) + 1
        return (
            f"Line {line} of {next(seeds, 'a file in the project')} is not UTF-8, "
            "so dbt cannot read the project. Save the file as 'CSV UTF-8'."
        )
