"""The embedded DuckDB as a mirror of the warehouse: filled from it, and published to it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from onefold.inspection.phrases import counted
from onefold.progress import log
from onefold.warehouses.changed_rows import Digests, take_digests
from onefold.warehouses.connection import connect
from onefold.warehouses.contents import Contents, read_contents
from onefold.warehouses.embedded import write_project
from onefold.warehouses.inputs import SCHEMA, copy_inputs, find_inputs
from onefold.warehouses.locations import locations_note, require_history_in_place
from onefold.warehouses.publication import Publication
from onefold.warehouses.restoring import restore
from onefold.warehouses.scratch import Scratch
from onefold.warehouses.target import LEDGER, Target
from onefold.warehouses.writing import Version, read_version, write_together

UNREAD = Version("unread")


class Mirror:
    """`_version` and `_contents` describe what the warehouse holds."""

    def __init__(self, target: Target, scratch: Scratch) -> None:
        self._target = target
        with connect(target.driver) as warehouse:
            require_history_in_place(target, warehouse)
            self._inputs = find_inputs(target, warehouse)
        self.embedded = write_project(scratch, target, self._inputs)
        self._version = UNREAD
        self._contents = Contents()
        self._digests: dict[str, Digests] = {}

    def refresh(self) -> None:
        """Copy the last build and today's inputs, unless the mirror has that build.

        If another build is published in the meantime, the copy is made again.
        """
        target, embedded = self._target, self.embedded
        with connect(target.driver) as warehouse:
            while (
                version := read_version(warehouse, target.tables.last_build)
            ) != self._version:
                is_new = not warehouse.exists(target.tables.public[LEDGER])
                origin = (
                    target.deferred if is_new and target.deferred else target.tables
                )
                last = read_version(warehouse, origin.last_build)
                self._version = UNREAD
                embedded.database.unlink(missing_ok=True)
                with embedded.connect() as database:
                    copy_inputs(self._inputs, warehouse, database)
                    if last.built_at:
                        log.info(
                            "Reading the build of %s from %s.",
                            last.built_at,
                            origin.last_build.schema,
                        )
                    listed = restore(
                        warehouse, origin, target.history, database, embedded.folder
                    )
                    found = read_contents(database, origin)
                for key, item in found.items.items():
                    item.published_as = listed[key].published_as
                self._contents = found if origin is target.tables else Contents()
                if read_version(warehouse, origin.last_build) == last:
                    self._version = version

    def take_digests(self) -> None:
        """Before a build, so that it can publish only the rows that it changes."""
        with self.embedded.connect() as database:
            self._digests = take_digests(database, self._contents, self.embedded.folder)

    def publish_build(self, built_at: str, everything: bool) -> None:
        with self._publishing() as (publication, folder):
            contents = read_contents(publication.database, self._target.tables)
            changed = contents.changed_since(
                Contents() if everything else self._contents
            )
            changed |= {f"{SCHEMA}.{each.table}" for each in self._inputs.copied}
            self._publish(publication, contents, changed, folder, built_at)

    def publish_changes(self) -> None:
        """Those of a command, such as a suggestion or an erasure."""
        with self._publishing() as (publication, folder):
            contents = read_contents(publication.database, self._target.tables)
            if changed := contents.changed_since(self._contents):
                self._publish(publication, contents, changed, folder, built_at=None)

    def publish_test_failures(self) -> None:
        """After a failed build. The version stays, so no other build is refused for it."""
        with self._publishing() as (publication, _):
            writes = [publication.test_failures(self.embedded.failed_tests())]
            version, table = self._version, self._target.tables.last_build
            write_together(publication.warehouse, writes, table, version, version)

    @contextmanager
    def _publishing(self) -> Iterator[tuple[Publication, Path]]:
        with (
            connect(self._target.driver) as warehouse,
            self.embedded.connect() as database,
            tempfile.TemporaryDirectory(dir=self.embedded.folder) as folder,
        ):
            tables = self._target.tables
            former = self._contents, self._digests
            yield Publication(warehouse, database, tables, *former), Path(folder)

    def _publish(
        self,
        publication: Publication,
        contents: Contents,
        changed: set[str],
        folder: Path,
        built_at: str | None,
    ) -> None:
        changed = contents.with_dependent_views(changed)
        if not built_at:
            # A view on a table that a reset has removed cannot be read until the next build.
            removed = self._contents.items.keys() - contents.items.keys()
            changed -= contents.with_dependent_views(removed)
        writes = [*publication.public_models(contents, changed)]
        if built_at:
            log.info("Publishing %s.", counted(len(writes), "changed model"))
            writes.append(publication.test_failures(self.embedded.failed_tests()))
        writes += [
            *publication.emptied_models(contents),
            publication.working_data(contents, changed, folder),
            locations_note(self._target),
        ]
        old = self._version
        new, table = old.next(built_at), self._target.tables.last_build
        write_together(publication.warehouse, writes, table, old, new)
        self._version, self._contents, self._digests = new, contents, {}
