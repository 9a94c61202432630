"""Scored pairs to clusters."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold import engine, record_ids
from onefold.arrays import NONE, as_ints
from onefold.errors import OnefoldError
from onefold.links import TOLERANCE, Links
from onefold.parallel import in_parallel
from onefold.records import Records
from onefold.resolvers import components
from onefold.resolvers.claims import Claims
from onefold.settings import EntityType, Resolver, Settings
from onefold.stages import tables
from onefold.stages.load import load_records


def cluster_records(
    settings: Settings,
    cleaned_records: engine.Relation,
    filtered_identifiers: engine.Relation,
    scores: engine.Relation,
) -> pa.Table:
    def clusterings(entity_type: EntityType) -> Iterator[pa.Table]:
        unique = [a.name for a in entity_type.attributes.values() if a.unique]
        records = load_records(
            entity_type, cleaned_records, filtered_identifiers, unique
        )
        links = _load_links(records, scores)
        for resolver in entity_type.resolvers.values():
            yield _resolve(records, resolver, links)

    return tables.stack(
        tables.CLUSTERS,
        (
            table
            for each in settings.entity_types.values()
            for table in clusterings(each)
        ),
    )


def _load_links(records: Records, scores: engine.Relation) -> dict[str, Links]:
    table = engine.read(scores, records.entity_type.name, tables.SCORES.names[1:])
    left, right = in_parallel(
        lambda side: record_ids.positions(table[side].combine_chunks(), records.ids),
        ("left_id", "right_id"),
    )
    if (left == NONE).any() or (right == NONE).any():
        raise OnefoldError(
            "The scores name records that no longer exist. Build the package from "
            "the start: dbt build --select package:onefold"
        )
    links = Links(left, right, np.asarray(table["score"]), as_ints(table["star"]))
    return {
        name: links[np.asarray(pc.equal(table["matcher"], name))]
        for name in records.entity_type.matchers
    }


def _resolve(records: Records, resolver: Resolver, links: dict[str, Links]) -> pa.Table:
    accepted = Links.join(
        links[name][links[name].score >= (least or 0) - TOLERANCE]
        for name, least in sorted(resolver.matchers.items())
    )
    clusters = components.resolve(len(records), accepted, Claims.of(records))
    return tables.table_of(
        tables.CLUSTERS,
        len(records),
        entity_type=records.entity_type.name,
        resolver=resolver.name,
        is_final=resolver.name == records.entity_type.final_resolver,
        record_id=records.ids,
        cluster_id=records.ids.take(clusters),
        is_provisional=False,
    )
