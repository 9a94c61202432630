"""The pairs that a component of matches implies, and those that matter in the end.

A chain of matches implies that its ends match too. Comparing them gives the resolver
the evidence against that it needs to cut a bad chain.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from onefold.engines import Table, union
from onefold.engines.components import components
from onefold.matchers.learned import priors
from onefold.matchers.learned.candidates.estimates import pair_budget
from onefold.matchers.learned.comparisons.pairs import ENDS, PAIRS_PER_RECORD
from onefold.primitives import hashes
from onefold.primitives.arrays import distinct, offsets_of, pair_count

PROFILE_PAIRS = pa.schema(dict.fromkeys(ENDS, pa.int64()))


def components_of(scored: Table) -> Table:
    matches = scored.where("is_match", "left_profile != right_profile")
    return components(
        matches.select(left_node="left_profile", right_node="right_profile")
    )


def implied_pairs(
    scored: Table, candidates: Table, found: Table, profile_count: int
) -> Table:
    """Those that are not yet scored: all in the smaller components, and some in the others."""
    sizes = found.query(
        "select component, count(*) as size from this group by component"
    ).cached()
    largest = _largest_whole(sizes, profile_count)
    small = found.among("component", sizes.where(f"size between 3 and {largest}"))
    pairs = small.query(
        """
        select this.node as left_profile, other.node as right_profile
        from this join this as other on this.component = other.component and this.node < other.node
        """
    )
    large = found.among("component", sizes.where(f"size > {largest}")).cached()
    if large.count():
        matches = _inside(scored.where("is_match"), large)
        count = matches.partition_count(PAIRS_PER_RECORD)
        detours = scored.engine.map_partitions(
            _detours, PROFILE_PAIRS, matches=matches.partitioned(count, "component")
        )
        more = union([detours, _inside(candidates, large).select(*ENDS)])
        pairs = union([pairs, more.distinct()])
    return pairs.without(scored, *ENDS)


def mattering(scored: Table, found: Table) -> Table:
    """The likely pairs, all inside a component, and one for each relationship.

    The related pairs between two components all tell of one, so the likeliest will do.
    """
    own = ", ".join(scored.columns)
    doubtful = scored.where("is_rejected").query(
        """
        select
            this.*,
            coalesce(lefts.component, left_profile) as ours,
            coalesce(rights.component, right_profile) as theirs
        from this
        left join found as lefts on left_profile = lefts.node
        left join found as rights on right_profile = rights.node
        """,
        found=found,
    )
    chosen = doubtful.query(
        f"""
        select {own} from (
            select *, row_number() over (
                partition by least(ours, theirs), greatest(ours, theirs)
                order by unopposed_bits + rivals_bits desc, left_profile, right_profile
            ) as place
            from this
            where looks_related or (ours = theirs and left_profile != right_profile)
        )
        where place = 1 or ours = theirs or is_contradicted
        """
    )
    return union([scored.where("not is_rejected"), chosen])


def _largest_whole(sizes: Table, profile_count: int) -> int:
    """The size up to which the budget lasts for every pair in every component."""
    counted = sizes.query("select size, count(*) as number from this group by size")
    size, number = (
        each.to_numpy() for each in counted.to_arrow().sort_by("size").columns
    )
    costs = np.cumsum(number * pair_count(size))
    return int(size[costs <= pair_budget(profile_count)].max(initial=2))


def _inside(pairs: Table, found: Table) -> Table:
    """As an equality, the components could be joined first, which is quadratic."""
    return pairs.query(
        """
        select left_profile, right_profile, lefts.component
        from this
        join found as lefts on left_profile = lefts.node
        join found as rights on right_profile = rights.node
        where left_profile != right_profile and lefts.component - rights.component = 0
        """,
        found=found,
    )


def _detours(matches: pa.Table) -> Iterator[pa.Table]:
    """Each match with a few of its partner's others."""
    left, right = (matches[end].to_numpy() for end in ENDS)
    middles, ends = np.append(left, right), np.append(right, left)
    numbers = hashes.Index(distinct(middles)).positions(middles)
    degrees, neighbours = np.bincount(numbers), ends[np.lexsort((ends, numbers))]
    starts = offsets_of(degrees)[numbers]
    for draw in range(priors.DETOURS):
        # Lots by hash leave a component's detours alone when other records change.
        others = neighbours[
            starts + hashes.combined(ends + middles, draw) % degrees[numbers]
        ]
        pairs = np.sort([ends, others], axis=0)[:, ends != others]
        yield pa.table(list(pairs), schema=PROFILE_PAIRS)
