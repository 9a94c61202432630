"""Running a resolver on its matchers' votes and on people's judgements."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from onefold.primitives.arrays import Ints, Mask, packed
from onefold.primitives.graph import closure
from onefold.records import Records
from onefold.resolvers import components, consensus
from onefold.resolvers.constraints import Constraints
from onefold.resolvers.judgements import Judgements
from onefold.resolvers.votes import MatcherScores, Votes
from onefold.settings import Resolver

# A cluster that falls apart without its links below this margin is provisional.
FIRM_MARGIN = 2


@dataclass(frozen=True)
class Resolution:
    clusters: Ints
    is_provisional: Mask


def resolve(
    records: Records,
    resolver: Resolver,
    scores: dict[str, MatcherScores],
    judgements: Judgements,
    upstream: Sequence[Resolution],
) -> Resolution:
    """The clusters of `upstream` stay whole.

    Only where two of them overlap in a contradiction, the later one gives way.
    """
    size, must_linked = len(records), judgements.must_linked(records)
    constraints = judgements.constraints(must_linked, Constraints.of(records))
    ties = [Votes.binding(each.clusters, rank) for rank, each in enumerate(upstream)]
    if ties:
        wholes = components.resolve(
            size, Votes.join(ties).across(must_linked), constraints
        )
        must_linked = wholes[must_linked]
        constraints = constraints.held_by(wholes)

    own = sorted(resolver.own_matchers.items())
    votes = Votes.join([*(scores[name].votes(least) for name, least in own), *ties])
    votes = votes.across(must_linked)
    match resolver.kind:
        case "components":
            clusters = components.resolve(size, votes[votes.is_match], constraints)
        case "consensus":
            clusters = consensus.resolve(size, votes, constraints)
    apart = judgements[~judgements.is_same]
    is_unsettled = _is_unsettled(
        clusters, votes, must_linked[apart.left], must_linked[apart.right]
    )
    clusters = clusters[must_linked]
    for each in upstream:
        is_unsettled[clusters[each.is_provisional]] = True
    return Resolution(clusters, is_unsettled[clusters])


def _is_unsettled(
    clusters: Ints, votes: Votes, apart_left: Ints, apart_right: Ints
) -> Mask:
    """Whether a record's cluster lost a match that nobody has judged, or rests on a weak one."""
    size, matches = len(clusters), votes[votes.is_match]

    is_inside = clusters[matches.left] == clusters[matches.right]
    cut = matches[~is_inside]
    judged = packed(clusters[apart_left], clusters[apart_right])
    cut = cut[~np.isin(packed(clusters[cut.left], clusters[cut.right]), judged)]
    firm = matches[is_inside & (matches.margin >= FIRM_MARGIN)]
    is_loose = closure(size, firm.left, firm.right) != clusters
    is_unsettled = np.zeros(size, np.bool_)
    is_unsettled[
        clusters[np.concatenate([cut.left, cut.right, np.flatnonzero(is_loose)])]
    ] = True
    return is_unsettled[clusters]
