"""Trying a blocking key on the pairs of the anchors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from onefold.matchers.learned import priors
from onefold.matchers.learned.blocking import BlockCounts, Blocks
from onefold.matchers.learned.keys import Keys, Offer
from onefold.matchers.learned.roster import Roster
from onefold.matchers.learned.sample import Anchors
from onefold.primitives.arrays import Ints, Mask, distinct, join_ints

SIEVE_BITS = 20


def pair_budget(profile_count: int) -> int:
    return priors.PAIRS_PER_PROFILE * profile_count + priors.PAIRS_AT_ANY_SIZE


def block_cap(profile_count: int) -> int:
    return max(priors.LARGEST_BLOCK, priors.PAIRS_AT_ANY_SIZE // max(profile_count, 1))


@dataclass(frozen=True)
class Trial:
    """A key, the anchors' pairs by it, and the anchors that it has in a whole block."""

    offer: Offer
    counts: BlockCounts
    pairs: Ints
    reached: Ints

    @classmethod
    def of(
        cls,
        offer: Offer,
        blocks: Blocks,
        anchors: Anchors,
        entries: Ints,
        counted: Ints,
        numbers: Ints | None = None,
    ) -> "Trial":
        """`entries` are the anchors' among the members, and `counted` a row of each of their blocks."""
        stands_for = np.zeros(len(blocks.sizes))
        stands_for[counted] = 1 / (1 - (1 - anchors.share) ** blocks.sizes[counted])
        counts = blocks.count(stands_for, numbers)
        reached = blocks.members.codes[
            entries[~blocks.is_capped[blocks.holding(entries)]]
        ]
        # A key's pairs are partly known from others, so one that is somewhat over may fit.
        if counts.pairs > 2 * pair_budget(anchors.total) and not offer.is_required:
            entries = entries[:0]
        return cls(offer, counts, distinct(blocks.pairs_of(entries)), distinct(reached))

    @classmethod
    def join(cls, parts: Sequence["Trial"]) -> "Trial":
        return cls(
            parts[0].offer,
            sum((part.counts for part in parts), BlockCounts()),
            distinct(join_ints(part.pairs for part in parts)),
            distinct(join_ints(part.reached for part in parts)),
        )


def try_key(
    roster: Roster, keys: Keys, anchors: Anchors, is_anchor: Mask, offer: Offer
) -> Trial:
    """A sieve leaves the blocks that hold an anchor, and the few others that pass for such."""
    members, hashes = keys.entries(offer.parts)
    holes, sieve = hashes >> (63 - SIEVE_BITS), np.zeros(1 << SIEVE_BITS, np.bool_)
    sieve[holes[is_anchor[members]]] = True
    passed = np.flatnonzero(sieve[holes])
    blocks = Blocks.of(
        roster, members[passed], hashes[passed], block_cap(anchors.total)
    )
    entries = np.flatnonzero(is_anchor[blocks.members.codes])
    return Trial.of(offer, blocks, anchors, entries, blocks.holding(entries))
