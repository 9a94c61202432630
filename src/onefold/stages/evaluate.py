"""Each resolver's accuracy against labels, at its own thresholds and at stricter ones."""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa

from onefold.engines import Table, union
from onefold.primitives.arrays import NONE
from onefold.primitives.tables import table_of
from onefold.settings import EntityType, Resolver
from onefold.stages.inputs import Inputs, TypeInputs
from onefold.stages.resolving import Graph, Pipeline, stored_scores

SWEEP = (0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999)
MEASURES = "pairwise", "b_cubed"
LABELLED = pa.schema(
    {
        "resolver": pa.string(),
        "threshold": pa.float64(),
        "cluster_id": pa.string(),
        "true_entity": pa.string(),
    }
)
EVALUATION = pa.schema(
    {
        "entity_type": pa.string(),
        "resolver": pa.string(),
        "truth": pa.string(),
        "threshold": pa.float64(),
        "example_count": pa.int64(),
    }
    | {
        f"{measure}_{figure}": pa.float64()
        for measure in MEASURES
        for figure in ("precision", "recall", "f1")
    }
)


def evaluate_resolvers(inputs: Inputs) -> Table:
    by_type = (
        own.named(_accuracy(_labelled(own)), truth="labels")
        for own in inputs.by_entity_type()
        if own.table("labels").count()
    )
    return union([inputs.engine.empty(EVALUATION), *by_type])


def _labelled(inputs: TypeInputs) -> Table:
    """Each labelled record's cluster, under each resolver and threshold."""
    entity_type = inputs.entity_type

    def cluster(pipeline: Pipeline, labels: pa.Table) -> Iterator[pa.Table]:
        rows = pipeline.records.rows_of(labels["record_id"])
        rows, truth = rows[rows != NONE], labels["true_entity"].filter(rows != NONE)
        for resolver in entity_type.resolvers.values() if len(rows) else ():
            for threshold, swept in _sweep(entity_type, resolver):
                yield table_of(
                    LABELLED,
                    len(rows),
                    resolver=resolver.name,
                    threshold=threshold,
                    cluster_id=pipeline.records.ids.take(
                        pipeline.resolve(swept).clusters[rows]
                    ),
                    true_entity=truth,
                )

    labels = inputs.table("labels").select("record_id", "true_entity")
    graph = Graph.of(inputs, stored_scores(inputs))
    return graph.map_pipelines(cluster, LABELLED, labels=labels)


def _accuracy(labelled: Table) -> Table:
    """B-cubed is a mean over records, so that large entities do not dominate."""
    sizes = labelled.query(
        """
        select
            *,
            sum(shared) over (partition by resolver, threshold, cluster_id) as clustered,
            sum(shared) over (partition by resolver, threshold, true_entity) as alike
        from (
            select resolver, threshold, cluster_id, true_entity, cast(count(*) as double) as shared
            from this group by 1, 2, 3, 4
        )
        """
    )
    shares = sizes.query(
        """
        select
            resolver,
            threshold,
            cast(sum(shared) as bigint) as example_count,
            sum(shared * (shared - 1)) / nullif(sum(shared * (clustered - 1)), 0) as pairwise_precision,
            sum(shared * (shared - 1)) / nullif(sum(shared * (alike - 1)), 0) as pairwise_recall,
            round(sum(shared * shared / clustered) / sum(shared), 12) as b_cubed_precision,
            round(sum(shared * shared / alike) / sum(shared), 12) as b_cubed_recall
        from this group by 1, 2
        """
    )
    f1 = (
        f"coalesce(2 * {m}_precision * {m}_recall / nullif({m}_precision + {m}_recall, 0), "
        f"{m}_precision, {m}_recall) as {m}_f1"
        for m in MEASURES
    )
    return shares.query(f"select *, {', '.join(f1)} from this")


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
