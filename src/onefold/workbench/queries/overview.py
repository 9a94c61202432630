"""Counts and distributions over a whole entity type."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from threading import Lock

from onefold.inspection.project import Project
from onefold.inspection.warehouse import Row, Warehouse

# Each class of entity sizes begins at one of these.
SIZES = (1, 2, 3, 4, 5, 10, 20, 100, 1000)
MOST_IDENTIFIERS = 10


def read_sources(warehouse: Warehouse, entity_type: str) -> list[Row]:
    return warehouse.rows(
        """
        select source_name, count(*) as record_count, count(entity_id) as resolved_count
        from $onefold__crosswalk where entity_type = $type
        group by all order by record_count desc, source_name
        """,
        type=entity_type,
    )


def read_sizes(warehouse: Warehouse, entity_type: str) -> list[Row]:
    """The live entities by size, up to the class of the largest."""
    rows = warehouse.rows(
        """
        select record_count, count(*) as count, count(*) filter (state = 'provisional') as provisional
        from $onefold__entities where entity_type = $type and state != 'retired'
        group by all
        """,
        type=entity_type,
    )
    largest = max((row["record_count"] for row in rows), default=0)
    return [
        {
            "least": least,
            "most": min(beyond - 1, largest),
            "count": sum(row["count"] for row in inside),
            "provisional": sum(row["provisional"] for row in inside),
        }
        for least, beyond in zip(SIZES, (*SIZES[1:], largest + 1), strict=True)
        for inside in [[r for r in rows if least <= r["record_count"] < beyond]]
        if least <= largest
    ]


def read_score_bins(
    warehouse: Warehouse, entity_type: str, least_bits: int, most_bits: int
) -> dict[str, list[Row]]:
    """Each matcher's pairs by whole bits, or else by hundredths of the score."""
    bins = defaultdict(list)
    for row in warehouse.rows(
        """
        select
            matcher,
            coalesce(decision, 'MATCH') as decision,
            floor(case
                when weight_bits is null then least(round(score * 100, 6), 99)
                else greatest(least(weight_bits, $most), $least)
            end)::int as bin,
            min(weight_bits) as least_bits,
            count(*) as count
        from $onefold__scores where entity_type = $type
        group by all order by all
        """,
        type=entity_type,
        least=least_bits,
        most=most_bits,
    ):
        bins[row["matcher"]].append(row)
    return bins


def read_weights(warehouse: Warehouse, entity_type: str) -> dict[str, list[Row]]:
    """Each learned matcher's levels, as they count for an attribute that stands alone."""
    weights = defaultdict(list)
    for row in warehouse.rows(
        """
        from $onefold__weights where entity_type = $type and given is null
        order by bits desc, level
        """,
        type=entity_type,
    ):
        weights[row["matcher"]].append(row)
    return weights


class PromiscuousIdentifiers:
    """Counting every identifier's connections takes seconds on large data.

    So it runs once for each state of the warehouse's files, and no page waits for it.
    """

    PATIENCE_SECONDS = 0.2

    def __init__(
        self, project: Project, connect: Callable[[], AbstractContextManager[Warehouse]]
    ) -> None:
        self._project, self._connect = project, connect
        self._worker = ThreadPoolExecutor(1)
        self._lock = Lock()
        self._counts: dict[int, Future[list[Row]]] = {}

    def of(self, entity_type: str) -> list[Row] | None:
        """None while they are being counted."""
        files = self._project.database, *self._project.attached.values()
        version = max(file.stat().st_mtime_ns for file in files)
        with self._lock:
            count = self._counts.get(version) or self._worker.submit(self._count)
            self._counts = {version: count}
        if not wait([count], self.PATIENCE_SECONDS).done:
            return None
        if count.exception():
            self._counts = {}
        return [row for row in count.result() if row["entity_type_a"] == entity_type]

    def _count(self) -> list[Row]:
        with self._connect() as warehouse:
            return warehouse.rows(
                """
                select *, count(*) over (partition by entity_type_a) as total
                from $edge_distributions where severity != 'OK'
                qualify row_number() over (
                    partition by entity_type_a
                    order by unique_connections desc, identifier_value_a
                ) <= $most
                order by unique_connections desc, identifier_value_a
                """,
                most=MOST_IDENTIFIERS,
            )
