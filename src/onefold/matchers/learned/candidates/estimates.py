"""What each blocking key would give, from the blocks of a sample of profiles: the anchors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from onefold.engines import Table
from onefold.matchers.learned import priors
from onefold.matchers.learned.candidates.keys import Key, KeyedRows, Offer, Parts
from onefold.matchers.learned.values.key_parts import KeyPart
from onefold.matchers.learned.values.pools import PooledScope
from onefold.matchers.learned.values.profiles import Profiles
from onefold.matchers.scope import Scope
from onefold.primitives import hashes
from onefold.primitives.arrays import (
    NONE,
    Ints,
    distinct,
    first_of_each,
    offsets_of,
    packed,
    pair_count,
    spread,
)
from onefold.primitives.parallel import in_parallel
from onefold.primitives.sets import Sets

ENTRIES = pa.schema(
    {
        "block": pa.int32(),
        "size": pa.int32(),
        "profile": pa.int64(),
        "side": pa.int8(),
        "pool": pa.int16(),
    }
)
"""A row stands for `size` members. Only in a capped block is that more than one."""
SIEVE_BITS = 20


def pair_budget(profile_count: int) -> int:
    return priors.PAIRS_PER_PROFILE * profile_count + priors.PAIRS_AT_ANY_SIZE


def block_cap(profile_count: int) -> int:
    return max(priors.LARGEST_BLOCK, priors.PAIRS_AT_ANY_SIZE // max(profile_count, 1))


@dataclass(frozen=True)
class Anchors:
    """The lowest profiles, which are the first in any list. All their pairs are taken."""

    total: int

    def __len__(self) -> int:
        return min(priors.ANCHORS, self.total)

    @property
    def share(self) -> float:
        return len(self) / self.total if self.total else 1

    @property
    def pair_share(self) -> float:
        return 1 - (1 - self.share) ** 2


@dataclass(frozen=True)
class Estimate:
    offer: Offer
    key: Key
    pairs: Ints
    """The anchors' packed pairs in the blocks that are not over the cap."""
    reached: Ints
    """The anchors that are in such a block."""


def estimate_keys(
    profiles: Profiles, offers: list[Offer], anchor_rows: pa.Table
) -> tuple[Ints, list[Estimate]]:
    """The sorted profiles by which the estimates' pairs are numbered, and the estimates."""
    anchors, cap = Anchors(profiles.total), block_cap(profiles.total)
    keys, part_columns = [offer.parts for offer in offers], profiles.part_columns
    keyed = KeyedRows(anchor_rows, part_columns, keys)
    wanted = [distinct(keyed.entries(number)[1]) for number in range(len(keys))]
    starts = offsets_of(np.array(list(map(len, wanted))))
    entries = profiles.members.map(
        partial(_entries, part_columns, keys, wanted, cap), ENTRIES
    ).cached()
    sizes, members = _blocks(entries, cap, starts[-1])

    found = members["profile"].to_numpy()
    known = distinct(np.append(found, anchor_rows["profile"].to_numpy()))
    numbers = hashes.Index(known).positions(found)
    sides, pools = np.zeros((2, len(known)), np.int64)
    sides[numbers] = members["side"].to_numpy()
    pools[numbers] = members["pool"].to_numpy()
    scope = PooledScope(Scope(sides, np.zeros_like(sides)), pools)
    blocks = Sets.of_entries(
        members["block"].to_numpy().astype(np.int64), numbers, len(sizes)
    )

    def estimate(number: int) -> Estimate:
        own = np.arange(starts[number], starts[number + 1])
        key = _counted(keys[number], sizes[own], anchors, cap)
        places, entries = blocks.entries(own)
        is_anchor = blocks.codes[entries] < len(anchors)
        entries, ends = entries[is_anchor], blocks.offsets[own[places[is_anchor]] + 1]
        later_counts, reached = ends - entries - 1, blocks.codes[entries]
        # A key's pairs are partly known from others, so one that is somewhat over may fit.
        if (
            key.pair_count > 2 * pair_budget(anchors.total)
            and not offers[number].is_required
        ):
            later_counts = later_counts[:0]
        earlier, gaps = spread(later_counts)
        left, right = reached[earlier], blocks.codes[entries[earlier] + gaps + 1]
        pairs = packed(left, right)[scope.may_match(left, right)]
        return Estimate(offers[number], key, distinct(pairs), distinct(reached))

    return known, list(in_parallel(estimate, range(len(offers))))


def _entries(
    part_columns: dict[KeyPart, str],
    keys: list[Parts],
    wanted: list[Ints],
    cap: int,
    members: pa.Table,
) -> Iterator[pa.Table]:
    traits, start = members.select(ENTRIES.names[2:]).combine_chunks(), 0
    keyed = KeyedRows(members, part_columns, keys)
    for number, own in enumerate(wanted):
        rows, blocks = keyed.entries(number)
        sieve = np.zeros(1 << SIEVE_BITS, np.bool_)
        sieve[own >> (63 - SIEVE_BITS)] = True
        passed = np.flatnonzero(sieve[blocks >> (63 - SIEVE_BITS)])
        places = hashes.Index(own).positions(blocks[passed])
        rows, places = rows[passed[places != NONE]], places[places != NONE]
        sizes = np.bincount(places)
        chosen = np.append(
            np.flatnonzero(sizes[places] <= cap), first_of_each(places)[sizes > cap]
        )
        rows, places = rows[chosen], places[chosen]
        counts = np.where(sizes > cap, sizes, 1)[places]
        yield pa.table(
            [start + places, counts, *traits.take(rows).columns], schema=ENTRIES
        )
        start += len(own)


def _blocks(entries: Table, cap: int, block_count: int) -> tuple[Ints, pa.Table]:
    """Each block's size, and the members of those that are not over the cap."""
    totals = entries.query(
        "select block, cast(sum(size) as bigint) as size from this group by block"
    ).cached()
    numbers, counts = (each.to_numpy() for each in totals.to_arrow().columns)
    sizes = np.zeros(block_count, np.int64)
    sizes[numbers] = counts
    return sizes, entries.among("block", totals.where(f"size <= {cap}")).to_arrow()


def _counted(parts: Parts, sizes: Ints, anchors: Anchors, cap: int) -> Key:
    """A block stands for all those like it, of which the others have no anchor."""
    stands_for, is_capped = 1 / (1 - (1 - anchors.share) ** sizes), sizes > cap
    pairs = np.where(is_capped, priors.NEIGHBOURS * sizes, pair_count(sizes))
    return Key(
        parts,
        pair_count=round(np.sum(pairs * stands_for)),
        capped_block_count=round(np.sum(is_capped * stands_for)),
        largest_block_size=int(sizes.max(initial=0)),
    )
