"""The project that the commands get on another warehouse: its embedded mirror."""

import atexit
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from threading import RLock
from typing import Any

from onefold.inspection.invocation import FIRST_MODEL_ID
from onefold.inspection.project import Project, find_project
from onefold.inspection.warehouse import Warehouse
from onefold.warehouses.command import current_adapter
from onefold.warehouses.mirror import Mirror
from onefold.warehouses.scratch import scratch_folder
from onefold.warehouses.target import read_target

# What the commands need of the project that runs the package. The rest is the user's.
EMBEDDED_FIELDS = ("dbt", "database", "attached", "relations", "settings_digest")


@dataclass(frozen=True)
class MirroredProject(Project):
    """Each use sees the warehouse's last build, and what it changes is published."""

    mirror: Mirror
    _lock: RLock = field(default_factory=RLock)

    @contextmanager
    def connect(self, writes: bool = False) -> Iterator[Warehouse]:
        with self._mirroring(writes), super().connect(writes) as warehouse:
            yield warehouse

    def run_dbt(self, *arguments: str) -> Any:
        with self._mirroring(writes=True):
            return super().run_dbt(*arguments)

    @contextmanager
    def _mirroring(self, writes: bool) -> Iterator[None]:
        """One thread at a time, since another may have to replace the file."""
        with self._lock:
            self.mirror.refresh()
            yield
            if writes:
                self.mirror.publish_changes()


def mirrored(own: Project) -> MirroredProject:
    own.dbt.run("compile", f"--select={FIRST_MODEL_ID.rpartition('.')[2]}")
    until_exit = ExitStack()
    atexit.register(until_exit.close)
    mirror = Mirror(
        read_target(current_adapter()), until_exit.enter_context(scratch_folder())
    )
    mirror.refresh()
    tempfile.tempdir = str(mirror.embedded.folder)

    # From here on dbt runs only the embedded project, to which these do not apply.
    for name in [name for name in os.environ if name.startswith("DBT_")]:
        del os.environ[name]
    folder = mirror.embedded.folder
    embedded = find_project(folder, folder, variables=mirror.embedded.variables)
    changes = {name: getattr(embedded, name) for name in EMBEDDED_FIELDS}
    return MirroredProject(**vars(replace(own, **changes)), mirror=mirror)
