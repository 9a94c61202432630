"""The matcher that passes on the scores of another tool."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from onefold.engines import Table
from onefold.matchers import scores
from onefold.matchers.findings import Findings
from onefold.matchers.links import TOLERANCE, Links
from onefold.matchers.scope import Scope
from onefold.primitives.arrays import NONE, Floats
from onefold.records import Records
from onefold.settings import EntityType, ExternalMatcher


def best_of_each(given: Table) -> Table:
    """Each pair once and lower id first, however often and whichever way it came."""
    return given.query(
        """
        select
            least(left_id, right_id) as left_id,
            greatest(left_id, right_id) as right_id,
            max(score) as score
        from this group by 1, 2
        """
    )


def score(
    records: Table, entity_type: EntityType, matcher: ExternalMatcher, given: Table
) -> Table:
    def in_scope(pairs: pa.Table, records: pa.Table) -> Iterator[pa.Table]:
        own = Records.in_order(entity_type, records)
        links = Links.between(*own.ends_of(pairs), pairs["score"].to_numpy())
        links = links[findings(links.score, matcher).is_match]
        links = links[np.minimum(links.left, links.right) != NONE]
        scope = Scope.of(own, matcher)
        ours, theirs = scope.groups[links.left], scope.groups[links.right]
        may_match = (ours == theirs) & (ours != NONE) & (links.left != links.right)
        may_match &= scope.spans_sides(links.left, links.right)
        yield scores.as_table(scores.LINKS, own.ids, links[may_match])

    pairs = best_of_each(given).partitioned(given.partition_count(), "left_id")
    return records.engine.map_partitions(
        in_scope,
        scores.LINKS,
        pairs=pairs,
        records=records.needed_by(pairs, record_id=("left_id", "right_id")),
    )


def findings(score: Floats, matcher: ExternalMatcher) -> Findings:
    return Findings(score, score >= matcher.least_score - TOLERANCE, terms=[])
