"""Cleaned records to scored pairs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from onefold import engine
from onefold.arrays import NONE, encode_rows, first_of_each
from onefold.links import Links
from onefold.matchers import composite, external, identifiers
from onefold.matchers.learned import matcher as learned
from onefold.matchers.learned.fit import Fit
from onefold.matchers.learned.observations import Context
from onefold.matchers.learned.population import Population
from onefold.matchers.learned.scored import DECISIONS, Scored
from onefold.odds import probability
from onefold.records import Records
from onefold.settings import EntityType, Matcher, Settings
from onefold.stages import tables
from onefold.stages.fit_rows import load_fit
from onefold.stages.load import load_external_scores, load_judgements, load_records
from onefold.stages.pipeline import Pipeline
from onefold.strings import Strings


@dataclass(frozen=True)
class MatcherInputs:
    cleaned_records: engine.Relation
    filtered_identifiers: engine.Relation
    external_scores: engine.Relation
    judgements: engine.Relation

    def pipeline(
        self, entity_type: EntityType, fit_of: Callable[[Population], Fit]
    ) -> Pipeline:
        """One that runs the matchers."""

        def score(pipeline: Pipeline, matcher: Matcher) -> pa.Table:
            seen = pipeline.seen_by(matcher)
            match matcher.kind:
                case "identifiers":
                    links = identifiers.match(seen, matcher)
                case "composite":
                    links = composite.match(seen, matcher)
                case "external":
                    given = load_external_scores(seen, matcher, self.external_scores)
                    links = external.match(seen, matcher, given)
                case "learned":
                    population = Population.of(seen, matcher)
                    return _learned_scores(population, fit_of(population))
            return _as_table(seen, matcher, links)

        records = load_records(
            entity_type,
            self.cleaned_records,
            self.filtered_identifiers,
            [*entity_type.compared_attributes, *entity_type.unique_attributes],
        )
        return Pipeline(records, load_judgements(records, self.judgements), score)


def score_pairs(
    settings: Settings, inputs: MatcherInputs, fits: engine.Relation
) -> pa.Table:
    def scores(entity_type: EntityType) -> Iterator[pa.Table]:
        pipeline = inputs.pipeline(entity_type, partial(load_fit, fits=fits))
        return map(pipeline.scores, entity_type.matchers.values())

    return tables.stack(
        tables.SCORES,
        (table for each in settings.entity_types.values() for table in scores(each)),
    )


def _learned_scores(population: Population, fit: Fit) -> pa.Table:
    scored = learned.score(population, fit)
    decision_bits = fit.model.decision_bits
    links, origins = population.profiles.record_links(
        Links.between(scored.left, scored.right, probability(scored.bits)),
        is_match=scored.bits >= decision_bits,
    )
    scored = scored[origins]
    bits = scored.bits
    return _as_table(
        population.records,
        population.matcher,
        links,
        weight_bits=bits,
        margin_bits=bits - decision_bits,
        decision=pa.array(DECISIONS).take(scored.decisions(decision_bits)),
        levels=_levels_in_words(population, scored),
        is_possibly_related=scored.looks_related & (bits < decision_bits),
        is_contradicted=scored.is_contradicted,
        confidence=scored.confidence,
        cells=_as_lists(scored.cells),
        attribute_bits=_as_lists(scored.attribute_bits),
        prior_bits=scored.prior_bits,
        relatives_bits=scored.relatives_bits,
        rivals_bits=scored.rivals_bits,
    )


def _levels_in_words(population: Population, scored: Scored) -> Strings:
    cells = scored.cells.astype(np.int64)
    patterns = encode_rows(*cells.T)
    phrases = [
        pa.array(
            [f"{feature.name}={level.name}, " for level in feature.levels]
            * len(Context)
        ).take(pa.array(column, mask=column == NONE))
        for feature, column in zip(
            population.features, cells[first_of_each(patterns)].T, strict=True
        )
    ]
    joined = pc.binary_join_element_wise(*phrases, "", null_handling="replace")
    return pc.utf8_rtrim(joined, ", ").take(patterns)


def _as_lists(matrix: NDArray[Any]) -> pa.Array:
    offsets = np.arange(len(matrix) + 1, dtype=np.int32) * matrix.shape[1]
    return pa.ListArray.from_arrays(offsets, matrix.ravel())


def _as_table(
    records: Records, matcher: Matcher, links: Links, **evidence: object
) -> pa.Table:
    return tables.table_of(
        tables.SCORES,
        len(links),
        entity_type=records.entity_type.name,
        matcher=matcher.name,
        left_id=records.ids.take(links.left),
        right_id=records.ids.take(links.right),
        score=links.score,
        star=pa.array(links.star, mask=links.star == NONE),
        **evidence,
    )
