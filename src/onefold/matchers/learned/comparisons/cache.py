"""The last build's comparisons, which hold while the profiles and their frequencies do."""

from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa

from onefold.engines import Table, union
from onefold.matchers.learned.comparisons.pairs import (
    ENDS,
    Comparer,
    comparisons_schema,
)
from onefold.matchers.learned.values.frequencies import forms_of
from onefold.primitives.tables import table_of

CACHE = pa.schema({"cache_basis": pa.string(), "cached_comparisons": pa.binary()})
"""As rows of a wide table, so many narrow ones would take several times as long to write."""


@dataclass
class CachingComparer:
    comparer: Comparer
    known: Table | None
    new_count: int = 0

    def compare(self, pairs: Table) -> Table:
        found = []
        if self.known:
            joined = pairs.query(
                f"select * from this left join known using ({', '.join(ENDS)})",
                known=self.known,
            ).cached()
            found.append(joined.where("left_pool is not null"))
            pairs = joined.where("left_pool is null").select(*ENDS)
        new = self.comparer.compare(pairs)
        self.new_count += new.count()
        return union([*found, new])


def pack(comparisons: Table, basis: str) -> Table:
    def as_row(batch: pa.Table) -> Iterator[pa.Table]:
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, batch.schema) as writer:
            writer.write_table(batch)
        packed = pa.array([sink.getvalue().to_pybytes()], pa.binary())
        yield table_of(CACHE, 1, cache_basis=basis, cached_comparisons=packed)

    return comparisons.map(as_row, CACHE)


def unpack(
    last: Table, basis: str, comparer: Comparer, last_frequencies: Table
) -> Table:
    """Without the pairs that have a value whose frequency has changed."""
    schema = comparisons_schema(len(comparer.statistics))

    def as_comparisons(rows: pa.Table) -> Iterator[pa.Table]:
        for packed in rows["cached_comparisons"]:
            yield pa.ipc.open_stream(packed.as_buffer()).read_all().cast(schema)

    rows = last.where(cache_basis=basis).select("cached_comparisons")
    count = max(rows.count(), 1) if rows.engine.partition_size else 1
    known = rows.engine.map_partitions(
        as_comparisons, schema, rows=rows.partitioned(count, "cached_comparisons")
    )
    changed = (
        union([last_frequencies, comparer.frequencies])
        .query(
            "select form from this group by attribute_number, form, frequency having count(*) = 1"
        )
        .cached()
    )
    if changed.count():
        stale = forms_of(comparer.profiles).among("form", changed).cached()
        for end in ENDS:
            known = known.without(stale.select(**{end: "profile"}), end)
    return known.cached()
