"""Each resolver's accuracy, at its own thresholds and at stricter ones."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from onefold import engine, evaluation
from onefold.evaluation import Accuracy
from onefold.primitives.arrays import NONE, encode
from onefold.settings import EntityType, Resolver, Settings
from onefold.stages import tables
from onefold.stages.cluster import ResolverInputs

SWEEP = (0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999)


def evaluate_resolvers(
    settings: Settings, inputs: ResolverInputs, labels: engine.Relation
) -> pa.Table:
    rows = [
        row
        for entity_type in settings.entity_types.values()
        for row in _evaluate(entity_type, inputs, labels)
    ]
    return pa.Table.from_pylist(rows, tables.EVALUATION)


def _evaluate(
    entity_type: EntityType, inputs: ResolverInputs, labels: engine.Relation
) -> Iterator[dict[str, Any]]:
    labelled = engine.read(labels, entity_type.name, ["record_id", "true_entity"])
    judged = engine.read(inputs.judgements, entity_type.name, ["verdict"])
    if not len(labelled) and not len(judged):
        return
    pipeline = inputs.pipeline(entity_type)
    judgements = pipeline.judgements
    # Judgements force their own pairs, so those are measured without them.
    unjudged = pipeline.with_judgements(judgements[np.zeros(len(judgements), np.bool_)])
    rows = pipeline.records.rows_of(labelled["record_id"].combine_chunks())
    rows, truth = (
        rows[rows != NONE],
        encode(labelled["true_entity"].combine_chunks())[rows != NONE],
    )

    for resolver in entity_type.resolvers.values():
        setting = {"entity_type": entity_type.name, "resolver": resolver.name}
        for threshold, swept in _sweep(entity_type, resolver) if len(rows) else ():
            clusters = pipeline.resolve(swept).clusters[rows]
            yield {
                **setting,
                "truth": "labels",
                "threshold": threshold,
                "example_count": len(rows),
                **_figures("pairwise", evaluation.pairwise(clusters, truth)),
                **_figures("b_cubed", evaluation.b_cubed(clusters, truth)),
            }
        if len(judgements):
            clusters = unjudged.resolution(resolver.name).clusters
            is_joined = clusters[judgements.left] == clusters[judgements.right]
            yield {
                **setting,
                "truth": "judgements",
                "example_count": len(judgements),
                **_figures(
                    "pairwise", evaluation.of_pairs(is_joined, judgements.is_same)
                ),
            }


def _sweep(
    entity_type: EntityType, resolver: Resolver
) -> Iterator[tuple[float | None, Resolver]]:
    """The resolver as it is set, and with each least score that a matcher allows.

    The resolvers before it stay as they are set.
    """
    yield None, resolver
    names = resolver.own_matchers
    lowest = min(entity_type.matchers[name].least_score for name in names)
    for threshold in SWEEP:
        if threshold >= lowest:
            yield (
                threshold,
                replace(resolver, own_matchers=dict.fromkeys(names, threshold)),
            )


def _figures(measure: str, accuracy: Accuracy) -> dict[str, float | None]:
    return {
        f"{measure}_{name}": getattr(accuracy, name)
        for name in ("precision", "recall", "f1")
    }
