"""What `onefold build` does when dbt reaches the package, in a warehouse that cannot run it."""

import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from onefold.errors import OnefoldError
from onefold.inspection.phrases import printable
from onefold.progress import log
from onefold.warehouses.connection import connect
from onefold.warehouses.embedded import lift_memory_limit
from onefold.warehouses.mirror import Mirror
from onefold.warehouses.scratch import scratch_folder
from onefold.warehouses.target import Target, read_target
from onefold.warehouses.writing import read_version

SHOWN_ROWS = 5
SWITCHES = ("full_refresh", "empty", "fail_fast", "warn_error", "quiet", "debug")


def resolve_and_publish(adapter: Any) -> None:
    target, flags = read_target(adapter), adapter.config.args
    if (flags.EMPTY or getattr(flags, "SAMPLE", None)) and _is_built(target):
        log.info("--empty and --sample leave the published tables as they were.")
        return

    tables = target.tables
    with scratch_folder() as scratch:
        mirror = Mirror(target, scratch)
        mirror.refresh()
        if not flags.FULL_REFRESH:
            mirror.take_digests()
        log.info("Running the package in an embedded DuckDB.")
        if not mirror.embedded.build(list(_options(flags))):
            _show_failures(mirror)
            mirror.publish_test_failures()
            raise OnefoldError(
                "The package failed, as its messages above say, so nothing was published. "
                f"The failing rows of its tests are in {tables.test_failures}."
            )
        now = datetime.now(UTC)
        mirror.publish_build(
            now.isoformat(" ", "seconds"), everything=bool(flags.FULL_REFRESH)
        )
    for table in [*tables.public.values(), tables.last_build, tables.test_failures]:
        # Snowflake's adapter looks a name up in upper case, which fits only with this mark.
        adapter.cache_added(table.incorporate(dbt_created=True))


def _is_built(target: Target) -> bool:
    with connect(target.driver) as warehouse:
        return read_version(warehouse, target.tables.last_build).built_at is not None


def _options(flags: Any) -> Iterator[str]:
    """The user's flags that bear on the embedded build. A sample's ids must not last."""
    for name in SWITCHES:
        if getattr(flags, name.upper()):
            yield "--" + name.replace("_", "-")
    if getattr(flags, "SAMPLE", None):
        yield "--empty"
    yield f"--log-format={flags.LOG_FORMAT}"
    yield f"--log-level={flags.LOG_LEVEL}"
    yield "--use-colors" if flags.USE_COLORS else "--no-use-colors"


def _show_failures(mirror: Mirror) -> None:
    """On the console and not in dbt's log, since the rows have source values."""
    with mirror.embedded.connect() as database:
        lift_memory_limit(database)
        for name, query in mirror.embedded.failed_tests().items():
            rows = database.sql(
                f"select to_json(failing) from (\n{query}\n) as failing limit {SHOWN_ROWS}"
            )
            for (row,) in rows.fetchall():
                print(printable(f"{name}: {row}"), file=sys.stderr)
