"""Finding an entity, also as the other half of a merge."""

from starlette.routing import Route

from onefold.inspection.errors import NotFoundError
from onefold.workbench.endpoints import Visit, page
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
def search(visit: Visit) -> Context:
    warehouse, settings = visit.warehouse, visit.project.settings
    query, entity_type = visit.parameter("q"), visit.parameter("type") or None
    merging = None
    if entity_id := visit.parameter("merge"):
        merging = visit.summaries(entity_id).get(entity_id)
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
    summaries = visit.summaries(*ids[:MOST_ENTITIES])
    return {
        "query": query,
        "entity_type": entity_type,
        "merging": merging,
        "results": [summaries[each] for each in ids[:MOST_ENTITIES]],
        "hits": best,
        "has_more": len(ids) > MOST_ENTITIES or len(hits) == MOST_RECORDS,
    }


ROUTES = [Route("/search", search)]
