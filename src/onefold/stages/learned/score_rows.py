"""A learned matcher's pairs as table rows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from onefold.links import Links
from onefold.matchers.learned.fit import Context
from onefold.matchers.learned.scored import DECISIONS, Scored
from onefold.matchers.learned.scoring import Scorer
from onefold.matchers.learned.weighing import Scale, Weighing
from onefold.primitives.arrays import NONE, encode_rows, first_of_each, slices
from onefold.primitives.odds import probability
from onefold.primitives.strings import Strings
from onefold.stages import tables

PAIRS_PER_TABLE = 122_880


class LearnedRows:
    """Tables of `tables.SCORES`, made a batch at a time since the evidence is bulky."""

    def __init__(self, scorer: Scorer, scored: Scored, shard: int) -> None:
        self._scorer, self._scored, self._shard = scorer, scored, shard
        bits = scored.bits
        self._links, self._origins = scorer.population.profiles.record_links(
            Links.between(scored.left, scored.right, probability(bits)),
            is_match=bits >= scorer.model.decision_bits,
        )

    def __iter__(self) -> Iterator[pa.Table]:
        for batch in slices(len(self._links), PAIRS_PER_TABLE):
            yield self._table(self._links[batch], self._scored[self._origins[batch]])

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets just the tables."""
        return list, (list(self),)

    def _table(self, links: Links, scored: Scored) -> pa.Table:
        population, decision_bits = (
            self._scorer.population,
            self._scorer.model.decision_bits,
        )
        weighing = self._scorer.weigh(scored.left, scored.right, scored.cases)
        bits = scored.bits
        attribute_bits = weighing.by_attribute(lambda scale: scale.bits)
        return tables.scores_of(
            population.records,
            population.matcher,
            links,
            self._shard,
            weight_bits=bits,
            margin_bits=bits - decision_bits,
            decision=pa.array(DECISIONS).take(scored.decisions(decision_bits)),
            levels=_levels_in_words(weighing),
            is_possibly_related=scored.looks_related & (bits < decision_bits),
            is_contradicted=scored.is_contradicted,
            confidence=weighing.confidence,
            attribute_bits=tables.as_lists(
                np.stack(list(attribute_bits), 1, dtype=np.float32)
            ),
            prior_bits=weighing.prior,
            relatives_bits=weighing.relatives,
            rivals_bits=scored.rivals_bits,
            cells=tables.as_lists(np.stack(list(weighing.by_attribute(_cells)), 1)),
        )


def _cells(scale: Scale) -> NDArray[np.int8]:
    """Each case's place among the attribute's stored contexts and levels."""
    cases, count = scale.feature.cases, len(scale.feature.levels)
    cells = np.add.outer(np.arange(len(Context)) * count, cases.levels)
    return np.where(cases.is_present, cells, NONE).astype(np.int8)


def _levels_in_words(weighing: Weighing) -> Strings:
    levels = list(weighing.by_attribute(lambda scale: scale.feature.cases.levels))
    patterns = encode_rows(*levels)
    examples = first_of_each(patterns)
    phrases = [
        pa.array(
            [
                *(
                    f"{scale.feature.name}={each.name}, "
                    for each in scale.feature.levels
                ),
                "",
            ]
        ).take(column[examples] % (len(scale.feature.levels) + 1))
        for scale, column in zip(weighing.scales, levels, strict=True)
    ]
    return pc.utf8_rtrim(pc.binary_join_element_wise(*phrases, ""), ", ").take(patterns)
