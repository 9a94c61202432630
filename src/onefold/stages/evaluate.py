"""Each resolver's accuracy, at its own thresholds and at stricter ones."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from onefold import evaluation
from onefold.engines.parcels import Addressed, gather
from onefold.evaluation import Accuracy, group_sizes
from onefold.primitives import hashes
from onefold.primitives.arrays import NONE, Floats, Ints, encode, join_ints
from onefold.settings import EntityType, Resolver
from onefold.shards import Shards
from onefold.shards.together import Tables
from onefold.stages import tables
from onefold.stages.inputs import Inputs, Workload
from onefold.stages.pipeline import Pipeline, in_pipelines, stored_scores

SWEEP = (0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999)

Setting = tuple[str, str, float | None]
"""A resolver, what it is measured against, and a threshold."""


@dataclass(frozen=True)
class Measured:
    """Sums against judgements, or labelled records that still need their true entities' sizes."""

    sums: dict[Setting, Floats] = field(default_factory=dict)
    truth: Ints = field(default_factory=lambda: join_ints([]))
    sizes: dict[Setting, tuple[Ints, Ints]] = field(default_factory=dict)


def evaluate_resolvers(inputs: Inputs) -> Any:
    rows = [row for workload in inputs.workloads() for row in _evaluate(workload)]
    table = pa.Table.from_pylist(rows, tables.EVALUATION)
    return inputs.engine.result(tables.EVALUATION, inputs.engine.parcels(table))


def _evaluate(workload: Workload) -> Iterator[dict[str, Any]]:
    labels = workload.rows("labels")
    if not labels.count() and not workload.rows("judgements").count():
        return
    measured = in_pipelines(
        partial(_measure, workload.shards),
        workload,
        stored_scores(workload),
        labels=workload.cargo(labels, tables.LABELS),
    )
    by_setting = defaultdict(list)
    for setting, sums in gather(_add_up, measured).flat_map(iter).collect():
        by_setting[setting].append(sums)
    for (resolver, truth, threshold), parts in by_setting.items():
        sums = np.sum(parts, axis=0)
        yield {
            "entity_type": workload.entity_type.name,
            "resolver": resolver,
            "truth": truth,
            "threshold": threshold,
            "example_count": int(sums[-1]),
            **_figures("pairwise", evaluation.pairwise(sums)),
            **(
                _figures("b_cubed", evaluation.b_cubed(sums))
                if truth == "labels"
                else {}
            ),
        }


def _measure(
    shards: Shards, shard: int, pipeline: Pipeline, own: Tables
) -> Addressed[Measured]:
    """A true entity may be spread over clusters, so its records go on to one shard."""
    entity_type, judgements = pipeline.records.entity_type, pipeline.judgements
    # Judgements force their own pairs, so those are measured without them.
    unjudged = pipeline.with_judgements(judgements[np.zeros(len(judgements), np.bool_)])
    for name in entity_type.resolvers if len(judgements) else ():
        clusters = unjudged.resolution(name).clusters
        is_joined = clusters[judgements.left] == clusters[judgements.right]
        sums = evaluation.sums_of_pairs(is_joined, judgements.is_same)
        yield shard, Measured(sums={(name, "judgements", None): sums})

    ids, names = (column.combine_chunks() for column in own["labels"].columns)
    rows = pipeline.records.rows_of(ids)
    rows, truth = rows[rows != NONE], hashes.of_strings(names)[rows != NONE]
    sizes = {
        (resolver.name, "labels", threshold): (
            group_sizes(clusters, encode(truth)),
            group_sizes(clusters),
        )
        for resolver in (entity_type.resolvers.values() if len(rows) else ())
        for threshold, swept in _sweep(entity_type, resolver)
        for clusters in [pipeline.resolve(swept).clusters[rows]]
    }
    for other, some in shards.split(truth):
        taken = {
            setting: (right[some], found[some])
            for setting, (right, found) in sizes.items()
        }
        yield other, Measured(truth=truth[some], sizes=taken)


def _add_up(parts: list[Measured]) -> list[tuple[Setting, Floats]]:
    labelled = [part for part in parts if part.sizes]
    true = group_sizes(encode(join_ints(part.truth for part in labelled)))
    found = [each for part in parts for each in part.sums.items()]
    for setting in labelled[0].sizes if labelled else ():
        sizes = zip(*(part.sizes[setting] for part in labelled), strict=True)
        right, clustered = map(join_ints, sizes)
        found.append((setting, evaluation.sums_of(right, clustered, true)))
    return found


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
