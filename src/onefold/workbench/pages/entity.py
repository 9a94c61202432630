"""One entity, and the page on which it is split."""

from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from onefold.inspection.reading.entity import Entity, read_entity
from onefold.inspection.reading.links import Link, read_links
from onefold.inspection.reading.members import read_member_ids
from onefold.inspection.reading.records import (
    Record,
    read_named_records,
    read_records,
)
from onefold.settings import EntityType
from onefold.workbench.drawing.graph import lay_out
from onefold.workbench.endpoints import Visit, page
from onefold.workbench.queries.evidence import read_waterfall
from onefold.workbench.queries.search import search_records
from onefold.workbench.rendering import Context

MOST_MEMBERS = 40
MOST_TO_SPLIT = 100
MOST_LISTED = 25


@page("entity.html")
def entity(visit: Visit, entity_id: str) -> Context:
    settings = visit.project.settings
    found = read_entity(visit.warehouse, settings, entity_id, MOST_MEMBERS)
    entity_type = visit.entity_type(found.entity_type)
    records, scored = _graph_of(visit, entity_type, found)
    bonds = [
        each
        for each in found.judgements
        if each.left_id in records and each.right_id in records
    ]
    links = {_name_of(link): link for link in scored}
    # The weakest link that holds is the likeliest to be wrong.
    weakest = next((link for link in scored[::-1] if link.is_match), None)
    link = links.get(visit.parameter("link"), weakest or next(iter(scored), None))
    edges = [(each.left_id, each.right_id) for each in scored if each.is_match]
    edges += [(each.left_id, each.right_id) for each in bonds]
    relationships, reviews = found.relationships, found.reviews
    return {
        "entity": found,
        "entity_type": entity_type,
        "records": records,
        "links": links,
        "bonds": bonds,
        "layout": records and lay_out(list(records), edges),
        "waterfall": link and read_waterfall(visit.warehouse, entity_type, link),
        "most_listed": MOST_LISTED,
        "summaries": visit.summaries(
            entity_id,
            found.current_entity_id,
            *(each.entity_id for each in relationships[:MOST_LISTED]),
            *(each.related_entity_id for each in relationships[:MOST_LISTED]),
            *(each.left_entity_id for each in reviews[:MOST_LISTED]),
            *(each.right_entity_id for each in reviews[:MOST_LISTED]),
        ),
    }


@page("split.html")
def split(visit: Visit, entity_id: str) -> Context | Response:
    summary = visit.summaries(entity_id).get(entity_id)
    if summary is None or summary.record_count < 2:
        return RedirectResponse(visit.request.url_for("entity", entity_id=entity_id))
    query, entity_type = visit.parameter("q"), visit.entity_type(summary.entity_type)
    hits = search_records(
        visit.warehouse,
        visit.project.settings,
        query,
        MOST_TO_SPLIT,
        entity_id=entity_id,
    )
    found = [hit.record_id for hit in hits]
    first = read_member_ids(visit.warehouse, entity_type, entity_id, MOST_TO_SPLIT)
    ids = dict.fromkeys([*found, *first])
    records = read_records(visit.warehouse, entity_type, ids)
    return {
        "summary": summary,
        "entity_type": entity_type,
        "query": query,
        "found": found,
        "records": [records[each] for each in ids if each in records],
    }


def _graph_of(
    visit: Visit, entity_type: EntityType, entity: Entity
) -> tuple[dict[str, Record], list[Link]]:
    """The members shown, and those that their best links lead to."""
    records = {member.record.record_id: member.record for member in entity.members}
    if len(records) == entity.record_count:
        return records, entity.links
    names = {member.link for member in entity.members if member.link}
    records |= read_named_records(visit.warehouse, entity_type, names)
    return records, read_links(visit.warehouse, entity_type, records)


def _name_of(link: Link) -> str:
    return f"{link.matcher}-{link.left_id[:12]}-{link.right_id[:12]}"


ROUTES = [
    Route("/entities/{entity_id}", entity),
    Route("/entities/{entity_id}/split", split),
]
