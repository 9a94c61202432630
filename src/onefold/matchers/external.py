"""The matcher that passes on the scores of another tool."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.links import TOLERANCE, Links
from onefold.matchers.findings import Findings
from onefold.matchers.scope import Scope
from onefold.primitives.arrays import NONE, Floats, Ints, Mask, run_starts
from onefold.records import Records
from onefold.settings import ExternalMatcher


def match(records: Records, matcher: ExternalMatcher, given: Links) -> Links:
    links, scope = _best_of_each(given, len(records)), Scope.of(records, matcher)
    ours, theirs = scope.groups[links.left], scope.groups[links.right]
    return links[
        (links.left != links.right)
        & (ours == theirs)
        & (ours != NONE)
        & scope.spans_sides(links.left, links.right)
        & is_match(links.score, matcher)
    ]


def compare(
    records: Records, matcher: ExternalMatcher, given: Links, left: Ints, right: Ints
) -> Findings:
    size = len(records)
    links = _best_of_each(given, size)
    known = pa.array(_packed(links.left, links.right, size))
    places = pc.index_in(_packed(left, right, size), known)
    score = np.asarray(pa.array(links.score).take(places))
    return Findings(score, is_match(score, matcher), terms=[])


def _best_of_each(given: Links, size: int) -> Links:
    """Each pair once and lower end first, however often and whichever way it came."""
    packed = _packed(given.left, given.right, size)
    order = np.lexsort((-given.score, packed))
    best = order[run_starts(packed[order])]
    left, right = np.divmod(packed[best], max(size, 1))
    return Links.between(left, right, given.score[best])


def _packed(left: Ints, right: Ints, size: int) -> Ints:
    return np.asarray(np.minimum(left, right) * size + np.maximum(left, right))


def is_match(score: Floats, matcher: ExternalMatcher) -> Mask:
    return score >= matcher.least_score - TOLERANCE
