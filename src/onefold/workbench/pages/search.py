"""Finding an entity, also as the other half of a merge."""

from starlette.routing import Route

from onefold.inspection.errors import NotFoundError
from onefold.workbench.endpoints import PageRequest, page
from onefold.workbench.queries.search import (
    Hit,
    find_entities_by_id,
    largest_entities,
    search_records,
)
from onefold.workbench.rendering import Context

MOST_ENTITIES = 40
MOST_RECORDS = 400


@page("search.html")
def search(request: PageRequest) -> Context:
    warehouse, settings = request.warehouse, request.project.settings
    query, entity_type = request.parameter("q"), request.parameter("type") or None
    merging = None
    if entity_id := request.parameter("merge"):
        merging = request.summaries(entity_id).get(entity_id)
        if merging is None:
            raise NotFoundError(f"No entity has the id {entity_id}.")
        entity_type = merging.entity_type

    hits = search_records(warehouse, settings, query, MOST_RECORDS, entity_type)
    best: dict[str, Hit] = {}
    for hit in hits:
        best.setdefault(hit.entity_id, hit)
    if query:
        ids = [*find_entities_by_id(warehouse, query, MOST_ENTITIES), *best]
    else:
        ids = largest_entities(warehouse, entity_type, MOST_ENTITIES)
    ids = [each for each in dict.fromkeys(ids) if each != entity_id]
    summaries = request.summaries(*ids[:MOST_ENTITIES])
    retired = [each for each in summaries.values() if each.state == "retired"]
    return {
        "query": query,
        "entity_type": entity_type,
        "merging": merging,
        "results": [summaries[each] for each in ids[:MOST_ENTITIES]],
        "successors": request.summaries(*(each.current_entity_id for each in retired)),
        "hits": best,
        "has_more": len(ids) > MOST_ENTITIES or len(hits) == MOST_RECORDS,
    }


ROUTES = [Route("/search", search)]
