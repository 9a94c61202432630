"""The walk through an entity type's matchers and resolvers."""

from collections.abc import Callable, Iterable
from itertools import chain

import numpy as np
import pyarrow as pa

from onefold.errors import StaleStageError
from onefold.primitives.arrays import NONE, as_ints, as_mask
from onefold.records import Clusters, Records
from onefold.resolvers.judgements import Judgements
from onefold.resolvers.resolve import Resolution, resolve
from onefold.resolvers.votes import Ballot, Votes, margin_of_rule
from onefold.settings import Matcher, Resolver
from onefold.stages import tables

VOTE_COLUMNS = (
    *("left_id", "right_id", "score", "star"),
    *("weight_bits", "margin_bits", "confidence", "is_contradicted"),
)


class Pipeline:
    """Runs each matcher and resolver when its result is first needed, and once.

    `score` gives tables of a matcher's VOTE_COLUMNS, by running it or from storage. A
    resolver reads both alike, so every stage finds the same clusters.
    """

    def __init__(
        self,
        records: Records,
        judgements: Judgements,
        score: Callable[["Pipeline", Matcher], Iterable[pa.Table]],
    ) -> None:
        self.records, self.judgements = records, judgements
        self._score = score
        self._scores: dict[str, Iterable[pa.Table]] = {}
        self._ballots: dict[str, Ballot] = {}
        self._resolutions: dict[str, Resolution] = {}

    def with_judgements(self, judgements: Judgements) -> "Pipeline":
        return Pipeline(self.records, judgements, self._score)

    def seen_by(self, matcher: Matcher) -> Records:
        if matcher.through is None:
            return self.records
        return Clusters.of(self.records, self.resolution(matcher.through).clusters)

    def scores(self, matcher: Matcher) -> Iterable[pa.Table]:
        if matcher.name not in self._scores:
            self._scores[matcher.name] = self._score(self, matcher)
        return self._scores[matcher.name]

    def resolution(self, name: str) -> Resolution:
        if name not in self._resolutions:
            resolver = self.records.entity_type.resolvers[name]
            self._resolutions[name] = self.resolve(resolver)
        return self._resolutions[name]

    def resolve(self, resolver: Resolver) -> Resolution:
        """Run any resolver, such as a stricter variant, on this pipeline's matchers."""
        matchers = [
            self.records.entity_type.matchers[name] for name in resolver.own_matchers
        ]
        upstream = sorted({each.through for each in matchers if each.through})
        return resolve(
            self.records,
            resolver,
            {each.name: self._ballot(each) for each in matchers},
            self.judgements,
            [self.resolution(name) for name in upstream],
        )

    def _ballot(self, matcher: Matcher) -> Ballot:
        if matcher.name not in self._ballots:
            parts = chain([tables.SCORES.empty_table()], self.scores(matcher))
            ballots = [_as_ballot(self.records, matcher, pairs) for pairs in parts]
            self._ballots[matcher.name] = Ballot.concatenate(ballots)
        return self._ballots[matcher.name]


def _as_ballot(records: Records, matcher: Matcher, pairs: pa.Table) -> Ballot:
    left, right = records.ends_of(pairs)
    if (left == NONE).any() or (right == NONE).any():
        raise StaleStageError("The scores name records that no longer exist")
    score, is_learned = np.asarray(pairs["score"]), matcher.kind == "learned"
    votes = Votes(
        left,
        right,
        score,
        as_ints(pairs["star"]),
        margin=np.asarray(pairs["margin_bits"])
        if is_learned
        else margin_of_rule(score),
        confidence=np.asarray(pairs["confidence"].fill_null(1)),
        is_veto=as_mask(pairs["is_contradicted"]),
    )
    return Ballot(votes, np.asarray(pairs["weight_bits"]) if is_learned else None)
