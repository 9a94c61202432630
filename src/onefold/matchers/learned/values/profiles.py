"""Profiles: the records that the matcher cannot tell apart, which it compares once."""

from collections.abc import Iterator, Mapping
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
from onefold.primitives.arrays import NONE, Ints, encode, least_by
from onefold.primitives.counts import Counts
from onefold.primitives.parallel import in_parallel
from onefold.primitives.sets import Sets
from onefold.primitives.tables import INTEGERS, sets_as_lists
from onefold.records import Records
from onefold.records.ids import as_hashes
from onefold.records.tables import CLEANED
from onefold.settings import EntityType, LearnedMatcher

MEMBERS = pa.schema(
    {
        "record_id": pa.string(),
        "profile": pa.int64(),
        "group_hash": pa.int64(),
        "side": pa.int8(),
        "pool": pa.int16(),
        "is_example": pa.bool_(),
        "has_loop": pa.bool_(),
    }
)


@dataclass(frozen=True)
class Profiles:
    """`members` has a row of MEMBERS for each record that the matcher may pair.

    A profile's lowest record is its example. Only that row has the key parts, each in
    a column, and says whether the profile's own records may match each other: a loop.
    """

    entity_type: EntityType
    matcher: LearnedMatcher
    records: Table
    members: Table
    part_columns: dict[KeyPart, str]

    @classmethod
    def of(
        cls, records: Table, entity_type: EntityType, matcher: LearnedMatcher
    ) -> "Profiles":
        parts = key_parts(Records.none(entity_type, matcher.attributes), matcher, {})
        columns = {part: f"part_{number}" for number, part in enumerate(parts)}
        schema = pa.schema([*MEMBERS, *((name, INTEGERS) for name in columns.values())])
        word_counts = count_key_words(records, entity_type, matcher)
        arrays = (
            records.engine.quoted(n) for n in records.columns if n.startswith(CLEANED)
        )
        values = (f"array_sort(array_distinct({each}))" for each in arrays)
        members = records.engine.map_partitions(
            partial(_members, entity_type, matcher, word_counts, schema),
            schema,
            records=records.partitioned(records.partition_count(), *values),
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


def _members(
    entity_type: EntityType,
    matcher: LearnedMatcher,
    word_counts: Mapping[str, Counts],
    schema: pa.Schema,
    records: pa.Table,
) -> Iterator[pa.Table]:
    own = Records.of(entity_type, records, sorts_scalars=False)
    pooled = PooledScope.of(own, matcher)
    profiles, ids = hash_profiles(own, matcher, pooled), as_hashes(own.ids)
    numbers, rows = encode(profiles), np.arange(len(own))
    is_example = ids == least_by(numbers, ids, len(own))[numbers]
    is_repeated = is_example & (np.bincount(numbers)[numbers] > 1)

    def as_lists(part: Sets) -> pa.Array:
        if part.is_scalar:
            return sets_as_lists(Sets(np.where(is_example, part.first, NONE)))
        return sets_as_lists(part.keep(is_example[part.owners]))

    columns = [
        own.ids,
        profiles,
        own.hash_groups(),
        pooled.scope.sides,
        pooled.pools,
        is_example,
        is_repeated & pooled.may_match(rows, rows),
        *in_parallel(as_lists, key_parts(own, matcher, word_counts).values()),
    ]
    members, in_scope = pa.table(columns, schema=schema), pooled.scope.groups != NONE
    yield members if in_scope.all() else members.filter(in_scope)
