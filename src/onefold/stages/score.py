"""Cleaned records to scored pairs."""

from collections.abc import Iterator

import pyarrow as pa

from onefold import engine
from onefold.arrays import NONE
from onefold.links import Links
from onefold.matchers import composite, identifiers
from onefold.records import Records
from onefold.settings import EntityType, Matcher, Settings
from onefold.stages import tables
from onefold.stages.load import load_records


def score_pairs(
    settings: Settings,
    cleaned_records: engine.Relation,
    filtered_identifiers: engine.Relation,
) -> pa.Table:
    def scores(entity_type: EntityType) -> Iterator[pa.Table]:
        records = load_records(
            entity_type,
            cleaned_records,
            filtered_identifiers,
            entity_type.compared_attributes,
        )
        for matcher in entity_type.matchers.values():
            yield _as_table(records, matcher, _match(records, matcher))

    return tables.stack(
        tables.SCORES,
        (table for each in settings.entity_types.values() for table in scores(each)),
    )


def _match(records: Records, matcher: Matcher) -> Links:
    match matcher.kind:
        case "identifiers":
            return identifiers.match(records, matcher)
        case "composite":
            return composite.match(records, matcher)


def _as_table(records: Records, matcher: Matcher, links: Links) -> pa.Table:
    return tables.table_of(
        tables.SCORES,
        len(links),
        entity_type=records.entity_type.name,
        matcher=matcher.name,
        left_id=records.ids.take(links.left),
        right_id=records.ids.take(links.right),
        score=links.score,
        star=pa.array(links.star, mask=links.star == NONE),
    )
