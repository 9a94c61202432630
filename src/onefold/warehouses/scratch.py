"""A private folder that is removed when the command ends, even if it is killed."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

REMOVER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1])"


@dataclass(frozen=True)
class Scratch:
    """The folder lasts until every process that holds `lease` has closed it or ended."""

    folder: Path
    lease: IO[bytes] | None


@contextmanager
def scratch_folder() -> Iterator[Scratch]:
    folder = Path(tempfile.mkdtemp(prefix="onefold-"))
    # In a session of its own, the remover outlives a signal to the whole process group.
    with subprocess.Popen(
        [sys.executable, "-I", "-c", REMOVER, folder],
        stdin=subprocess.PIPE,
        start_new_session=True,
    ) as remover:
        yield Scratch(folder, remover.stdin)
