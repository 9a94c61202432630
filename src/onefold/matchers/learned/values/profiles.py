"""Profiles: the records that the matcher cannot tell apart, which it compares once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce

import numpy as np
import pyarrow as pa

from onefold.engines import Table
from onefold.matchers.learned.values.key_parts import (
    KeyPart,
    count_key_words,
    key_parts,
)
from onefold.matchers.learned.values.pools import PooledScope
from onefold.primitives import hashes
from onefold.primitives.arrays import NONE, Ints, as_mask, least_by
from onefold.primitives.counts import Counts
from onefold.primitives.parallel import in_parallel
from onefold.primitives.tables import INTEGERS, sets_as_lists
from onefold.records import Records
from onefold.records.ids import as_hashes
from onefold.settings import EntityType, LearnedMatcher

DESCRIBED = pa.schema(
    {
        "record_id": pa.string(),
        "profile": pa.int64(),
        "group_hash": pa.int64(),
        "side": pa.int8(),
        "pool": pa.int16(),
        "may_loop": pa.bool_(),
    }
)
MARKS = pa.schema({"is_example": pa.bool_(), "has_loop": pa.bool_()})


@dataclass(frozen=True)
class Profiles:
    """`members` has a row for each record that the matcher may pair, with its key parts.

    A profile's lowest record is its example. That row says whether the profile's own
    records may match each other: a loop.
    """

    entity_type: EntityType
    matcher: LearnedMatcher
    records: Table
    members: Table
    part_columns: dict[KeyPart, str]

    @classmethod
    def of(
        cls,
        records: Table,
        entity_type: EntityType,
        matcher: LearnedMatcher,
        keys: Iterable[Sequence[str]] | None = None,
    ) -> "Profiles":
        """With the forms, and the parts of the keys if only those are needed."""
        offered = key_parts(Records.none(entity_type, matcher.attributes), matcher, {})
        needed = {name for parts in keys or () for name in parts} | {
            *matcher.attributes
        }
        parts = [each for each in offered if keys is None or each.name in needed]
        columns = {part: f"part_{number}" for number, part in enumerate(parts)}
        schema = pa.schema([*DESCRIBED, *((n, INTEGERS) for n in columns.values())])
        word_counts = count_key_words(records, entity_type, parts)
        described = records.map(
            partial(_described, entity_type, matcher, word_counts, parts, schema),
            schema,
        )
        members = records.engine.map_partitions(
            _with_examples,
            pa.schema([*schema, *MARKS]),
            described=described.partitioned(records.partition_count(), "profile"),
        )
        return cls(entity_type, matcher, records, members.cached(), columns)

    @property
    def title(self) -> str:
        return self.entity_type.title_of(self.matcher)

    @cached_property
    def examples(self) -> Table:
        return self.members.where("is_example")

    @cached_property
    def form_columns(self) -> list[str]:
        """For each attribute, in the order of their names."""
        names = sorted(self.matcher.attributes)
        return [self.part_columns[KeyPart(name, (name,))] for name in names]

    @cached_property
    def _counts(self) -> pa.Table:
        size = self.members.engine.array_size
        filled = "".join(
            f", count(case when {size}({name}) > 0 then 1 end) as {name}"
            for name in self.form_columns
        )
        query = f"select pool, count(*) as size{filled} from this group by pool"
        return self.examples.query(query).to_arrow()

    @cached_property
    def pool_sizes(self) -> Ints:
        sizes = np.zeros(len(self.entity_type.duplicate_free_sources) + 1, np.int64)
        sizes[self._counts["pool"].to_numpy()] = self._counts["size"].to_numpy()
        return sizes

    @property
    def total(self) -> int:
        return int(self.pool_sizes.sum())

    @property
    def filled_counts(self) -> list[int]:
        """For each attribute, the number of profiles with a value."""
        return [sum(self._counts[name].to_pylist()) for name in self.form_columns]

    def lowest(self, count: int) -> Ints:
        """Profiles are hashes, so the lowest are a random sample that lasts."""
        query = f"select profile from this order by profile limit {count}"
        return np.sort(self.examples.query(query).to_arrow()["profile"].to_numpy())

    def values_for(self, askers: Table, *columns: str) -> Table:
        """The examples' records, each with its `profile`, where the askers name them."""
        wanted = self.examples.select("record_id", "profile").needed_by(
            askers, profile=columns
        )
        own = "".join(f", wanted.{name}" for name in wanted.columns[1:])
        return self.records.query(
            f"select this.*{own} from this join wanted on this.record_id = wanted.record_id",
            wanted=wanted,
        )


def hash_profiles(
    records: Records, matcher: LearnedMatcher, scope: PooledScope
) -> Ints:
    """Each record's profile."""
    values = in_parallel(
        lambda name: records.cleaned[name].hash_rows(), sorted(matcher.attributes)
    )
    return reduce(
        hashes.combined,
        (*values, scope.pools, scope.scope.sides),
        records.hash_groups(),
    )


def _described(
    entity_type: EntityType,
    matcher: LearnedMatcher,
    word_counts: Mapping[str, Counts],
    parts: list[KeyPart],
    schema: pa.Schema,
    records: pa.Table,
) -> Iterator[pa.Table]:
    own = Records.of(entity_type, records, sorts_scalars=False)
    pooled, rows = PooledScope.of(own, matcher), np.arange(len(own))
    found = key_parts(own, matcher, word_counts, parts)
    columns = [
        own.ids,
        hash_profiles(own, matcher, pooled),
        own.hash_groups(),
        pooled.scope.sides,
        pooled.pools,
        pooled.may_match(rows, rows),
        *(sets_as_lists(found[each]) for each in parts),
    ]
    described, in_scope = pa.table(columns, schema=schema), pooled.scope.groups != NONE
    yield described if in_scope.all() else described.filter(in_scope)


def _with_examples(described: pa.Table) -> Iterator[pa.Table]:
    numbers = hashes.ranks(described["profile"].to_numpy())
    ids = as_hashes(described["record_id"])
    is_example = ids == least_by(numbers, ids, len(ids))[numbers]
    is_repeated = is_example & (np.bincount(numbers)[numbers] > 1)
    marks = is_example, is_repeated & as_mask(described["may_loop"])
    yield pa.table(
        [*described.columns, *marks], schema=pa.schema([*described.schema, *MARKS])
    )
