"""Changing the seed without losing what someone else wrote."""

import os
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from filelock import FileLock

from onefold.errors import OnefoldError
from onefold.workbench.judgements.conflicts import displaced
from onefold.workbench.judgements.judgement import Judgement
from onefold.workbench.judgements.names import Names
from onefold.workbench.judgements.sheet import Sheet, parse, render


@dataclass(frozen=True)
class Change:
    added: Sequence[Judgement] = ()
    removed: Sequence[Judgement] = ()

    @property
    def inverse(self) -> "Change":
        return Change(self.removed, self.added)


class ConflictError(OnefoldError):
    """An answer contradicts earlier judgements. Nothing was written."""

    def __init__(self, earlier: Sequence[Judgement]) -> None:
        super().__init__("This contradicts earlier answers.")
        self.earlier = earlier


@dataclass(frozen=True)
class JudgementsFile:
    """`lock` is a file outside the seeds folder, shared by all writers."""

    path: Path
    lock: Path
    delimiter: str = ","
    names: Names = field(default_factory=Names)

    def read(self) -> Sheet:
        return self._parse(self._content())

    def apply(self, change: Change, replacing: Collection[str] = ()) -> Change:
        """Make a change, and return the part of it that the file did not have.

        `replacing` has the digests of the judgements that may make way for it.
        """
        try:
            with FileLock(self.lock):
                while True:
                    content = self._content()
                    sheet, made = _changed(self._parse(content), change, replacing)
                    if self._swap(content, render(sheet, self.delimiter)):
                        return made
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

    def _parse(self, content: bytes) -> Sheet:
        try:
            sheet = parse(content, self.delimiter)
        except OnefoldError as error:
            raise OnefoldError(f"{self.path.name} cannot be read: {error}") from None
        judgements = tuple(map(self.names.respell, sheet.judgements))
        return replace(sheet, judgements=judgements)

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


def _changed(
    sheet: Sheet, change: Change, replacing: Collection[str]
) -> tuple[Sheet, Change]:
    withdrawn = set(change.removed)
    standing = [each for each in sheet.judgements if each not in withdrawn]
    in_the_way = displaced(standing, change.added)
    if any(each.digest not in replacing for each in in_the_way):
        raise ConflictError(in_the_way)

    gone = withdrawn.union(in_the_way)
    kept = [each for each in sheet.judgements if each not in gone]
    present = set(kept)
    added = [each for each in change.added if each not in present]
    removed = [each for each in sheet.judgements if each in gone]
    return replace(sheet, judgements=(*kept, *added)), Change(added, removed)
