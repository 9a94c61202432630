"""One entity, and the page on which it is split."""

from starlette.responses import Response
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
from onefold.workbench.drawing.graph import MOST_IN_A_RING, ring, spanning_tree
from onefold.workbench.endpoints import PageRequest, page
from onefold.workbench.pages.overrides import overrides_of
from onefold.workbench.queries.evidence import read_bars
from onefold.workbench.queries.questions import read_question
from onefold.workbench.queries.search import search_records
from onefold.workbench.rendering import Context

MOST_MEMBERS = 40
MOST_TO_SPLIT = 100
MOST_LISTED = 25


@page("entity.html")
def entity(request: PageRequest, entity_id: str) -> Context:
    settings = request.project.settings
    found = read_entity(request.warehouse, settings, entity_id, MOST_MEMBERS)
    entity_type = request.entity_type(found.entity_type)
    records, scored = _graph_of(request, entity_type, found)
    must_links = [
        each
        for each in found.judgements
        if each.verdict == "same" and {each.left_id, each.right_id} <= set(records)
    ]
    tree, is_ring = spanning_tree(scored), len(records) <= MOST_IN_A_RING
    # The weakest link that holds is the likeliest to be wrong, so it comes first.
    ordered = [each.link for each in tree] + (scored[::-1] if is_ring else [])
    links = {link: _name_of(link) for link in ordered}
    asked = [link for link in links if links[link] == request.parameter("link")]
    link = next(iter([*asked, *links]), None)
    edges = [(each.left_id, each.right_id) for each in scored if each.is_match]
    edges += [(each.left_id, each.right_id) for each in must_links]
    relationships, reviews = found.relationships, found.reviews
    return {
        "entity": found,
        "entity_type": entity_type,
        "overrides": overrides_of(request.workbench, request.warehouse, entity_id),
        "records": records,
        "links": links,
        "must_links": must_links,
        "ring": records and is_ring and ring(list(records), edges),
        "tree": tree,
        "evidence": link and read_bars(request.warehouse, entity_type, link),
        "most_listed": MOST_LISTED,
        "summaries": request.summaries(
            entity_id,
            found.current_entity_id,
            *(each.entity_id for each in relationships[:MOST_LISTED]),
            *(each.related_entity_id for each in relationships[:MOST_LISTED]),
            *(each.left_entity_id for each in reviews[:MOST_LISTED]),
            *(each.right_entity_id for each in reviews[:MOST_LISTED]),
        ),
    }


@page("split.html")
def split(request: PageRequest, entity_id: str) -> Context | Response:
    summary = request.summaries(entity_id).get(entity_id)
    if summary is None or summary.record_count < 2:
        return request.redirect(f"/entities/{entity_id}")
    query = request.parameter("q")
    entity_type = request.entity_type(summary.entity_type)
    hits = search_records(
        request.warehouse,
        request.project.settings,
        query,
        MOST_TO_SPLIT,
        entity_id=entity_id,
    )
    found = [hit.record_id for hit in hits]
    first = read_member_ids(request.warehouse, entity_type, entity_id, MOST_TO_SPLIT)
    ids = dict.fromkeys([*found, *first])
    records = read_records(request.warehouse, entity_type, ids)
    return {
        "summary": summary,
        "entity_type": entity_type,
        "question": read_question(request.warehouse, entity_type, [entity_id]),
        "query": query,
        "found": found,
        "records": [records[each] for each in ids if each in records],
    }


def _graph_of(
    request: PageRequest, entity_type: EntityType, entity: Entity
) -> tuple[dict[str, Record], list[Link]]:
    """The members shown, and those that their best links lead to."""
    records = {member.record.record_id: member.record for member in entity.members}
    if len(records) == entity.record_count:
        return records, entity.links
    names = {member.link for member in entity.members if member.link}
    records |= read_named_records(request.warehouse, entity_type, names)
    return records, read_links(request.warehouse, entity_type, records)


def _name_of(link: Link) -> str:
    return f"{link.matcher}-{link.left_id[:12]}-{link.right_id[:12]}"


ROUTES = [
    Route("/entities/{entity_id}", entity),
    Route("/entities/{entity_id}/split", split),
]
