"""Scored pairs of profiles as scored pairs of records, with their evidence."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from onefold.engines import Table
from onefold.matchers import scores
from onefold.matchers.learned.comparisons.pairs import ENDS, PAIRS_PER_RECORD
from onefold.matchers.learned.model.parameters import Context
from onefold.matchers.learned.model.weighing import Scale, Weighing
from onefold.matchers.learned.scores.scored import DECISIONS
from onefold.matchers.learned.scores.scoring import Scorer, scored_in
from onefold.matchers.links import Links
from onefold.matchers.profiles import ProfiledRecords
from onefold.matchers.scope import Scope
from onefold.primitives import hashes
from onefold.primitives.arrays import NONE, distinct, encode_rows, first_of_each, slices
from onefold.primitives.odds import probability
from onefold.primitives.parallel import in_parallel
from onefold.primitives.strings import Strings
from onefold.primitives.tables import matrix_as_lists
from onefold.records.ids import sort_order

PAIRS_PER_BATCH = 122_880
ENCODED_SCORES = pa.schema(
    each.with_type(pa.dictionary(pa.int64(), pa.string()))
    if each.name in ("decision", "levels")
    else each
    for each in scores.SCORES
)
"""These two columns repeat a few texts, which would take a third of the memory."""


def as_scores(scorer: Scorer, pairs: Table, members: Table) -> Table:
    united = pairs.where("is_match", "left_profile = right_profile").select(
        profile="left_profile"
    )
    pairs = pairs.partitioned(pairs.partition_count(PAIRS_PER_RECORD), "left_profile")
    return pairs.engine.map_partitions(
        partial(_between_records, scorer),
        scores.SCORES,
        pairs=pairs,
        members=members.needed_by(pairs, profile=ENDS),
        united=united.needed_by(pairs, profile=ENDS),
    )


def _between_records(
    scorer: Scorer, pairs: pa.Table, members: pa.Table, united: pa.Table
) -> Iterator[pa.Table]:
    members = members.take(sort_order(members["record_id"]))
    pairs = pairs.combine_chunks()
    ids, own = members["record_id"].combine_chunks(), members["profile"].to_numpy()
    place = hashes.Index(distinct(own)).positions
    scope = Scope(members["side"].to_numpy(), np.zeros(len(ids), np.int64))
    left, right = (place(pairs[end].to_numpy()) for end in ENDS)
    links, origins = ProfiledRecords(
        scope, np.arange(len(ids)), place(own)
    ).record_links(
        Links.between(left, right, probability(scored_in(pairs).bits)),
        is_match=pairs["is_match"].to_numpy(),
        united=place(united["profile"].to_numpy()),
    )
    links = scores.with_named_stars(ids, links)
    yield from in_parallel(
        lambda batch: _with_evidence(
            scorer, ids, links[batch], pairs.take(origins[batch])
        ),
        slices(len(links), PAIRS_PER_BATCH),
    )


def _with_evidence(
    scorer: Scorer, ids: pa.Array, links: Links, pairs: pa.Table
) -> pa.Table:
    scored, weighing = scored_in(pairs), scorer.weigh(pairs)
    bits, least = scored.bits, scorer.fit.model.decision_bits
    attribute_bits = list(weighing.by_attribute(lambda scale: scale.bits))
    return scores.as_table(
        ENCODED_SCORES,
        ids,
        links,
        weight_bits=bits,
        margin_bits=bits - least,
        decision=pa.DictionaryArray.from_arrays(scored.decisions(least), DECISIONS),
        levels=_levels_in_words(weighing),
        is_possibly_related=scored.looks_related & (bits < least),
        is_contradicted=scored.is_contradicted,
        confidence=weighing.confidence,
        attribute_bits=matrix_as_lists(np.stack(attribute_bits, 1, dtype=np.float32)),
        prior_bits=weighing.prior,
        relatives_bits=weighing.relatives,
        rivals_bits=scored.rivals_bits,
        cells=matrix_as_lists(np.stack(list(weighing.by_attribute(_cells)), 1)),
    )


def _cells(scale: Scale) -> NDArray[np.int8]:
    """Each outcome's place among the attribute's stored contexts and levels."""
    outcomes, count = scale.feature.outcomes, len(scale.feature.levels)
    cells = np.add.outer(np.arange(len(Context)) * count, outcomes.levels)
    return np.where(outcomes.is_present, cells, NONE).astype(np.int8)


def _levels_in_words(weighing: Weighing) -> Strings:
    levels = list(weighing.by_attribute(lambda scale: scale.feature.outcomes.levels))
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
    texts = pc.utf8_rtrim(pc.binary_join_element_wise(*phrases, ""), ", ")
    return pa.DictionaryArray.from_arrays(patterns, texts)
