"""Candidate pairs: the profiles that have a block in common."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from onefold.engines import Table, union
from onefold.matchers.learned import priors
from onefold.matchers.learned.candidates.keys import Key, KeyedRows, Parts
from onefold.matchers.learned.comparisons.pairs import ENDS
from onefold.matchers.learned.model.parameters import Fit
from onefold.matchers.learned.values.profiles import Profiles
from onefold.primitives import hashes
from onefold.primitives.arrays import (
    Ints,
    distinct,
    join_ints,
    packed,
    run_starts,
    spread,
    unpacked,
)
from onefold.primitives.parallel import in_parallel
from onefold.primitives.tables import table_of
from onefold.records.tables import CLEANED

ENTRIES = pa.schema(
    {"key_number": pa.int16(), "block": pa.int64(), "profile": pa.int64()}
)
COUNTS = "pair_count", "capped_block_count", "largest_block_size"
BLOCKED = pa.schema(
    dict.fromkeys((*ENDS, "block", "profile", "key_number", *COUNTS), pa.int64())
)
"""Rows of three kinds: a pair, a profile in a capped block, and a key's counts."""
# An entry is three integers, so a partition takes many more of them than of records.
ENTRIES_PER_RECORD = 10


def find_candidates(profiles: Profiles, fit: Fit) -> tuple[Table, list[Key]]:
    """Each pair once and lower profile first, and the keys with today's counts."""
    keys, used = fit.keys, fit.used_keys
    blocked = _block(profiles, used, fit.largest_block).cached()
    whole = blocked.where("left_profile is not null").select(*ENDS)
    capped = blocked.where("block is not null").select("block", "profile").cached()
    loops = profiles.members.where("has_loop").select(**dict.fromkeys(ENDS, "profile"))
    # Within a partition, the pairs of whole blocks are distinct already.
    pairs = [
        whole.distinct() if profiles.members.partition_count() > 1 else whole,
        loops,
    ]
    if capped.count():
        neighbours = _neighbours(profiles, capped, fit.by_variety).distinct().cached()
        pairs.append(neighbours.without(whole.among(ENDS[0], neighbours), *ENDS))

    counted = {
        key.parts: Key(key.parts, True, 0, key.new_pair_count)
        for key in keys
        if key.is_used
    }
    for row in _counts(profiles, blocked).to_arrow().to_pylist():
        parts = used[row.pop("key_number")]
        counted[parts] = replace(counted[parts], **row)
    return union(pairs).cached(), [counted.get(key.parts, key) for key in keys]


def _block(profiles: Profiles, keys: list[Parts], cap: int) -> Table:
    """Each block's entries meet in a partition. With one partition, none need move."""
    members, part_columns = profiles.members, profiles.part_columns

    def in_place(members: pa.Table) -> Iterator[pa.Table]:
        keyed = KeyedRows(members, part_columns, keys)
        return _pair(cap, members["profile"].to_numpy(), len(keys), keyed.entries)

    def as_entries(members: pa.Table) -> Iterator[pa.Table]:
        ids = members["profile"].to_numpy()
        keyed = KeyedRows(members, part_columns, keys)
        for number in range(len(keys)):
            rows, blocks = keyed.entries(number)
            yield table_of(
                ENTRIES, len(rows), key_number=number, block=blocks, profile=ids[rows]
            )

    def moved(entries: pa.Table) -> Iterator[pa.Table]:
        numbers, blocks, ids = (entries[name].to_numpy() for name in ENTRIES.names)
        return _pair(
            cap,
            ids,
            len(keys),
            lambda n: (np.flatnonzero(numbers == n), blocks[numbers == n]),
        )

    count = members.partition_count()
    if count == 1:
        return members.engine.map_partitions(in_place, BLOCKED, members=members)
    count = count * len(keys) // ENTRIES_PER_RECORD + 1
    entries = members.map(as_entries, ENTRIES).partitioned(count, "block")
    return members.engine.map_partitions(moved, BLOCKED, entries=entries)


def _pair(
    cap: int, ids: Ints, key_count: int, entries_of: Callable[[int], tuple[Ints, Ints]]
) -> Iterator[pa.Table]:
    """`entries_of` gives a key's entries: their places in `ids`, and their blocks."""
    profiles = distinct(ids)
    numbers = hashes.Index(profiles).positions(ids)

    def by_key(number: int) -> tuple[Ints, list[pa.Table]]:
        rows, blocks = entries_of(number)
        return _pair_by_key(cap, number, profiles, numbers[rows], blocks)

    pairs = []
    for found, others in in_parallel(by_key, range(key_count)):
        pairs.append(found)
        yield from others
    left, right = unpacked(distinct(join_ints(pairs)))
    yield table_of(
        BLOCKED, len(left), left_profile=profiles[left], right_profile=profiles[right]
    )


def _pair_by_key(
    cap: int, key_number: int, profiles: Ints, members: Ints, blocks: Ints
) -> tuple[Ints, list[pa.Table]]:
    """The packed pairs of the blocks that are not over the cap, and the key's other rows."""
    order = hashes.order_of_repeats(blocks)
    if not len(order):
        return order, []
    members, blocks = members[order], blocks[order]
    starts = np.flatnonzero(run_starts(blocks))
    sizes = np.diff(starts, append=len(blocks))
    is_capped = np.repeat(sizes > cap, sizes)
    later_counts = np.repeat(starts + sizes, sizes) - np.arange(len(blocks)) - 1
    earlier, gaps = spread(later_counts * ~is_capped)
    capped = table_of(
        BLOCKED,
        is_capped.sum(),
        block=blocks[is_capped],
        profile=profiles[members[is_capped]],
    )
    counts = table_of(
        BLOCKED,
        1,
        key_number=key_number,
        pair_count=len(earlier) + priors.NEIGHBOURS * len(capped),
        capped_block_count=int((sizes > cap).sum()),
        largest_block_size=int(sizes.max()),
        profile=int(profiles[members[np.repeat(sizes == sizes.max(), sizes)].max()]),
    )
    return packed(members[earlier], members[earlier + gaps + 1]), [capped, counts]


def _neighbours(profiles: Profiles, capped: Table, by_variety: list[str]) -> Table:
    """In a block over the cap, each profile meets the next few in the order of their values."""
    engine = capped.engine
    order = "".join(f"{engine.quoted(CLEANED + name)}, " for name in by_variety)
    nexts = [f"next_{gap}" for gap in range(1, priors.NEIGHBOURS + 1)]
    leads = "".join(
        f", lead(this.profile, {gap}) over (partition by block order by {order}this.profile) as {name}"
        for gap, name in enumerate(nexts, start=1)
    )
    ordered = capped.query(
        f"select this.profile{leads} from this join examples on this.profile = examples.profile",
        examples=profiles.values_for(capped, "profile"),
    ).cached()
    return union(
        ordered.query(
            f"""
            select least(profile, {name}) as left_profile, greatest(profile, {name}) as right_profile
            from this where {name} is not null
            """
        )
        for name in nexts
    )


def _counts(profiles: Profiles, blocked: Table) -> Table:
    totals = blocked.where("largest_block_size > 1").query(
        """
        select
            key_number,
            cast(sum(pair_count) as bigint) as pair_count,
            cast(sum(capped_block_count) as bigint) as capped_block_count,
            max(largest_block_size) as largest_block_size,
            max_by(profile, (largest_block_size, profile)) as profile
        from this group by key_number
        """
    )
    return profiles.examples.query(
        f"""
        select key_number, {", ".join(COUNTS)}, record_id as largest_block_record_id
        from this join totals on this.profile = totals.profile
        """,
        totals=totals,
    )
