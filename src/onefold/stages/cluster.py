"""Scored pairs to clusters."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from onefold.engines import Table, union
from onefold.engines.components import in_components
from onefold.primitives.digests import code_digest, digest
from onefold.primitives.tables import table_of
from onefold.records.limits import require_bounded_entities
from onefold.resolvers.links import LINK, strongest_links
from onefold.stages.inputs import Inputs
from onefold.stages.resolving import Graph, Pipeline, stored_scores
from onefold.stages.updates import CHANGES, Update

CLUSTERS = pa.schema(
    {
        "entity_type": pa.string(),
        "resolver": pa.string(),
        "is_final": pa.bool_(),
        "record_id": pa.string(),
        "cluster_id": pa.string(),
        "is_provisional": pa.bool_(),
        **dict(zip(LINK.names, LINK.types, strict=True)),
    }
)
"""Only the final resolver's rows have links."""
DIGESTED_CLUSTERS = pa.schema([*CLUSTERS, ("digest", pa.decimal128(38, 0))])
"""With the sum of the hashes of all that the record's component was resolved from."""
TOTAL = "cast(sum(digest) as decimal(38, 0))"


def cluster_records(inputs: Inputs) -> Table:
    """Only the connected components in which anything changed are resolved again."""
    engine, last = inputs.engine, inputs.last_result(DIGESTED_CLUSTERS)
    graphs = [Graph.of(own, stored_scores(own)) for own in inputs.by_entity_type()]
    if not graphs:
        return engine.empty(DIGESTED_CLUSTERS)
    salt = digest(code_digest(), inputs.settings)
    hashes = [each.row_hashes(salt) for each in graphs]
    if last and _total(union(hashes)) == _total(last.select("digest").distinct()):
        return engine.empty(CHANGES)

    digests = [
        in_components(own, graph.components, "node")
        .query(f"select component, {TOTAL} as digest from this group by component")
        .cached()
        for graph, own in zip(graphs, hashes, strict=True)
    ]
    update = Update(last, union(digests).select("digest"))

    def resolved(graph: Graph, own: Table) -> Table:
        changed = graph
        if not update.is_whole:
            own = own.among("digest", update.missing).cached()
            changed = graph.among(own)
        clusters = clusters_by(changed, graph.entity_type.resolvers)
        return in_components(
            clusters, graph.components, engine.digest("record_id")
        ).query(
            f"select {', '.join(DIGESTED_CLUSTERS.names)} from this join own using (component)",
            own=own,
        )

    return update.result(union(map(resolved, graphs, digests)))


def clusters_by(graph: Graph, resolvers: Iterable[str]) -> Table:
    entity_type = graph.entity_type

    def cluster(pipeline: Pipeline) -> Iterator[pa.Table]:
        ids = pipeline.records.ids
        for name in resolvers:
            resolution, links = pipeline.resolution(name), {}
            require_bounded_entities(entity_type, name, ids, resolution.clusters)
            if is_final := name == entity_type.final_resolver:
                found = strongest_links(
                    ids,
                    resolution.clusters,
                    entity_type.resolvers[name],
                    pipeline.scores,
                )
                links = dict(zip(LINK.names, found.columns, strict=True))
            yield table_of(
                CLUSTERS,
                len(ids),
                entity_type=entity_type.name,
                resolver=name,
                is_final=is_final,
                record_id=ids,
                cluster_id=ids.take(resolution.clusters),
                is_provisional=resolution.is_provisional,
                **links,
            )

    return graph.map_pipelines(cluster, CLUSTERS)


def _total(rows: Table) -> object:
    return rows.query(f"select {TOTAL} from this").to_arrow()[0][0].as_py()
