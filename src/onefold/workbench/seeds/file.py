"""Changing a seed without losing what someone else wrote."""

import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from onefold.errors import OnefoldError
from onefold.workbench.seeds.table import Cells, Schema, Table, parse, render

Result = TypeVar("Result")


@dataclass(frozen=True)
class SeedFile:
    """`lock` is a file outside the seeds folder, shared by all writers."""

    path: Path
    lock: Path
    schema: Schema
    delimiter: str = ","

    def read(self) -> Table:
        return self._parse(self._content())

    def rewrite(
        self, change: Callable[[Sequence[Cells]], tuple[Sequence[Cells], Result]]
    ) -> Result:
        """`change` takes the rows, and returns the new ones and a result of its own."""
        try:
            with FileLock(self.lock):
                while True:
                    content = self._content()
                    table = self._parse(content)
                    rows, result = change(table.rows)
                    new = render(replace(table, rows=rows), self.delimiter)
                    if self._swap(content, new):
                        return result
        except OSError as error:
            raise OnefoldError(
                f"{self.path} could not be written: {error.strerror}. Close it in "
                "other programs, check its permissions and try again."
            ) from None

    def _content(self) -> bytes:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise OnefoldError(
                f"{self.path} is unreadable: {error.strerror}."
            ) from None

    def _parse(self, content: bytes) -> Table:
        try:
            return parse(content, self.schema, self.delimiter)
        except OnefoldError as error:
            raise OnefoldError(f"{self.path.name} cannot be read: {error}") from None

    def _swap(self, old: bytes, new: bytes) -> bool:
        """Replace the file whole, unless an editor, which takes no lock, changed it."""
        target = self.path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.draft")
        try:
            with draft.open("wb") as stream:
                stream.write(new)
                stream.flush()
                os.fsync(stream.fileno())
            if self._content() != old:
                return False
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
            return True
        finally:
            draft.unlink(missing_ok=True)
