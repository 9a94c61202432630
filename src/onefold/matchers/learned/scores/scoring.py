"""Weighing a table of comparisons, and setting rival pairs against each other."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from onefold.engines import Table
from onefold.engines.components import by_component
from onefold.matchers.learned import priors
from onefold.matchers.learned.comparisons.features import Feature
from onefold.matchers.learned.comparisons.pairs import (
    ENDS,
    PAIRS_PER_RECORD,
    POOLS,
    comparisons_schema,
    vectors_in,
)
from onefold.matchers.learned.model.parameters import Fit
from onefold.matchers.learned.model.weighing import NEGLIGIBLE_BITS, Scale, Weighing
from onefold.matchers.learned.scores.rivals import Rivals
from onefold.matchers.learned.scores.scored import Scored
from onefold.matchers.learned.values.pools import pool_pairs
from onefold.primitives.arrays import Ints
from onefold.primitives.counts import Counts
from onefold.records import Records
from onefold.settings import EntityType

SCORED = pa.schema(
    dict.fromkeys(("unopposed_bits", "rivals_bits"), pa.float64())
    | dict.fromkeys(("is_supported", "is_contradicted", "looks_related"), pa.bool_())
    | dict.fromkeys(("is_match", "is_rejected"), pa.bool_())
)
"""What scoring adds to a row of comparisons."""


@dataclass(frozen=True)
class Scorer:
    entity_type: EntityType
    fit: Fit

    @cached_property
    def features(self) -> list[Feature]:
        """With no values. They only describe the attributes."""
        statistics, attributes = self.fit.statistics, self.entity_type.attributes
        columns = Records.none(self.entity_type, statistics).cleaned
        return [
            Feature.of(attributes[name], columns[name], statistics[name], Counts.none())
            for name in sorted(statistics)
        ]

    @cached_property
    def _scales(self) -> list[Scale]:
        return list(map(Scale, self.fit.model.weights, self.features))

    @property
    def pool_count(self) -> int:
        return len(self.entity_type.duplicate_free_sources) + 1

    @property
    def _schema(self) -> pa.Schema:
        return pa.schema([*comparisons_schema(len(self.fit.statistics)), *SCORED])

    def weigh(self, comparisons: pa.Table) -> Weighing:
        ours, theirs = _integers(comparisons, *POOLS)
        pools = pool_pairs(ours, theirs, self.pool_count)
        return Weighing(self.fit.model, self._scales, vectors_in(comparisons), pools)

    def score(self, comparisons: Table, keeps_all: bool = False) -> Table:
        """Without rivals, and by default only the pairs that could matter."""

        def score(batch: pa.Table) -> Iterator[pa.Table]:
            scored = Scored.of(self.weigh(batch), np.equal(*_integers(batch, *ENDS)))
            is_rival = (scored.bits >= NEGLIGIBLE_BITS) & (self.pool_count > 1)
            is_likely = ~scored.is_rejected(self.fit.model.decision_bits)
            could_matter = is_likely | scored.looks_related | is_rival | keeps_all
            yield self._as_rows(batch.filter(could_matter), scored[could_matter])

        return comparisons.map(score, self._schema).cached()

    def against_rivals(self, pairs: Table) -> Table:
        if self.pool_count == 1:
            return pairs

        def compete(pairs: pa.Table) -> Iterator[pa.Table]:
            pairs = pairs.sort_by([(end, "ascending") for end in ENDS])
            scored, rivals = scored_in(pairs), Rivals(*_integers(pairs, *ENDS, *POOLS))
            lost = rivals.bits(scored.unopposed_bits, priors.RIVAL_ROUNDS)
            yield self._as_rows(pairs, replace(scored, rivals_bits=lost))

        together = by_component(
            pairs.partition_count(PAIRS_PER_RECORD), pairs, pairs=pairs
        )
        return pairs.engine.map_partitions(compete, self._schema, **together).cached()

    def _as_rows(self, comparisons: pa.Table, scored: Scored) -> pa.Table:
        least = self.fit.model.decision_bits
        own = comparisons.columns[: len(self._schema) - len(SCORED)]
        decided = scored.bits >= least, scored.is_rejected(least)
        return pa.table([*own, *vars(scored).values(), *decided], schema=self._schema)


def scored_in(pairs: pa.Table) -> Scored:
    return Scored(*(pairs[field.name].to_numpy() for field in fields(Scored)))


def _integers(table: pa.Table, *names: str) -> list[Ints]:
    return [np.asarray(table[name], np.int64) for name in names]
