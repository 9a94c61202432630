"""What dbt made of a project, kept for the next command, since asking takes seconds."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from onefold import __version__
from onefold.primitives.digests import digest

Result = TypeVar("Result")
FILE = Path("target", "onefold_project.json")
# A shell changes these from one command to the next.
PASSING_VARIABLES = {"_", "OLDPWD", "SHLVL"}


@dataclass(frozen=True)
class Parsed(Generic[Result]):
    """`read` are the files and folders that the result depends on. With none it is not kept."""

    result: Result
    read: list[Path]


def cached_parse(
    folder: Path,
    options: object,
    parse: Callable[[], Parsed[Result]],
    kind: type[Result],
) -> Result:
    """It holds while the options, the environment and the files stay as they were."""
    file, codec = folder / FILE, TypeAdapter(tuple[str, list[Path], kind])  # type: ignore[valid-type]
    environment = {n: v for n, v in os.environ.items() if n not in PASSING_VARIABLES}
    asked = __version__, options, Path.cwd(), sorted(environment.items())
    with suppress(OSError, ValidationError):
        key, read, result = codec.validate_json(file.read_bytes())
        if key == digest(asked, list(_changes(read))):
            return result

    start, parsed = time.time_ns(), parse()
    with suppress(OSError):
        changes = list(_changes(parsed.read))
        if changes and max(changed for _, changed in changes) < start:
            kept = digest(asked, changes), parsed.read, parsed.result
            file.write_bytes(codec.dump_json(kept))
    return parsed.result


def _changes(paths: Iterable[Path]) -> Iterator[tuple[Path, int]]:
    """When each file was last changed. Unlike its modification time, nothing sets that back."""
    for path in paths:
        for each in (path, *sorted(path.rglob("*"))):
            if each.is_file():
                yield each, max(each.stat().st_ctime_ns, each.stat().st_mtime_ns)
