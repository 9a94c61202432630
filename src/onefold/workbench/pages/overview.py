"""The state of one entity type at a glance."""

import math

from starlette.routing import Route

from onefold.inspection.warehouse import Row
from onefold.settings import EntityType
from onefold.workbench.drawing.histogram import Histogram, histogram
from onefold.workbench.endpoints import PageRequest, page
from onefold.workbench.queries import overview as queries
from onefold.workbench.queries.evidence import read_threshold
from onefold.workbench.queries.search import largest_entities
from onefold.workbench.rendering import Context

# Pairs beyond these are drawn in the outermost bins.
LEAST_BITS, MOST_BITS = -20, 60
MOST_LARGEST = 6


@page("overview.html")
def overview(request: PageRequest) -> Context:
    name = request.parameter("type") or next(
        iter(request.project.settings.entity_types), ""
    )
    if not name:
        return {"entity_type": None}
    warehouse, entity_type = request.warehouse, request.entity_type(name)
    weights = queries.read_weights(warehouse, name)
    bins = queries.read_score_bins(warehouse, name, LEAST_BITS, MOST_BITS)
    largest = largest_entities(warehouse, name, MOST_LARGEST)
    summaries = request.summaries(*largest)
    return {
        "entity_type": entity_type,
        "sources": queries.read_sources(warehouse, name),
        "sizes": queries.read_sizes(warehouse, name),
        "largest": [summaries[entity_id] for entity_id in largest],
        "weights": weights,
        "histograms": {
            matcher: _histogram(
                request, entity_type, matcher, bins[matcher], weights[matcher]
            )
            for matcher in entity_type.matchers
            if matcher in bins
        },
        "identifiers": request.workbench.identifiers.of(name),
    }


def _histogram(
    request: PageRequest,
    entity_type: EntityType,
    name: str,
    bins: list[Row],
    weights: list[Row],
) -> Histogram:
    matcher = entity_type.matchers[name]
    per_bin = 1 if matcher.kind == "learned" else 100
    own = weights[0]["decision_bits"] if weights else matcher.least_score
    marks = {"match": own * per_bin}
    taken = read_threshold(request.warehouse, entity_type, name)
    if taken is not None and not math.isclose(taken, own, abs_tol=1e-6):
        marks["resolver"] = taken * per_bin
    if possible := [row for row in bins if row["decision"] == "POSSIBLE_MATCH"]:
        marks["possible"] = possible[0]["least_bits"]
    return histogram(bins, marks, None if matcher.kind == "learned" else per_bin)


ROUTES = [Route("/", overview)]
