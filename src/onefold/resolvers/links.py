"""The match that holds each record in its cluster most strongly."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from onefold.primitives.arrays import NONE, Ints, first_greatest_by
from onefold.resolvers.votes import MatcherScores
from onefold.settings import Resolver

CITED = pa.schema(
    {
        "matcher": pa.string(),
        "score": pa.float64(),
        "weight_bits": pa.float64(),
        "decision": pa.string(),
        "levels": pa.string(),
    }
)
LINK = pa.schema(
    [("link_id", pa.string()), *(each.with_name(f"link_{each.name}") for each in CITED)]
)


def strongest_links(
    ids: pa.Array,
    clusters: Ints,
    resolver: Resolver,
    scores: Mapping[str, MatcherScores],
) -> pa.Table:
    """A row of LINK for each record. Ties go to the lowest id, and then by matcher."""
    cited, ends = CITED.empty_table(), []
    for name, least in sorted(resolver.matchers.items()):
        own = scores[name]
        left, right = own.links.left, own.links.right
        is_link = own.is_match(least) & (clusters[left] == clusters[right])
        rows = own.rows[is_link] + len(cited)
        left = left[is_link]
        right = right[is_link]
        ends += [(rows, left, right), (rows, right, left)]
        cited = pa.concat_tables([cited, own.pairs.select(CITED.names).cast(CITED)])
    rows, ours, theirs = map(np.concatenate, zip(*ends, strict=True))
    merits = (
        cited[name].fill_null(0).to_numpy()[rows] for name in ("score", "weight_bits")
    )
    best = first_greatest_by(ours, *merits, -1.0 * theirs, group_count=len(ids))
    others, chosen = (
        pa.array(np.append(each, 0)[best], mask=best == NONE) for each in (theirs, rows)
    )
    return pa.table([ids.take(others), *cited.take(chosen).columns], schema=LINK)
