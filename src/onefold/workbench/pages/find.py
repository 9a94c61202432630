"""The entities that fit a record which someone types in."""

from starlette.responses import Response
from starlette.routing import Route

from onefold.errors import OnefoldError
from onefold.inspection.find import Fit, find_entities
from onefold.inspection.reading.links import Link
from onefold.workbench.drawing.evidence import Evidence, evidence
from onefold.workbench.endpoints import PageRequest, page
from onefold.workbench.queries.evidence import read_threshold
from onefold.workbench.rendering import Context

# An attribute may be called "type" or "notice".
FIELD = "value of "


@page("find.html")
def find(request: PageRequest) -> Context | Response:
    entity_types = request.project.settings.entity_types
    if not entity_types:
        return request.redirect("/")
    warehouse = request.warehouse
    entity_type = request.entity_type(
        request.parameter("type") or next(iter(entity_types))
    )
    typed = {name: request.parameter(FIELD + name) for name in entity_type.attributes}
    values = {name: [text] for name, text in typed.items() if text}
    fits, problem = [], None
    try:
        fits = find_entities(warehouse, entity_type, values) if values else []
    except OnefoldError as error:
        problem = str(error)

    def chart(fit: Fit) -> Evidence:
        scored = fit.score, fit.weight_bits, fit.decision, fit.decision == "MATCH"
        link = Link(fit.matcher, "", fit.record.record_id, *scored)
        return evidence(
            link, fit.evidence, read_threshold(warehouse, entity_type, fit.matcher)
        )

    return {
        "entity_type": entity_type,
        "field": FIELD,
        "typed": typed,
        "problem": problem,
        "fits": [(fit, chart(fit)) for fit in fits],
        "summaries": request.summaries(*(fit.entity_id for fit in fits)),
    }


ROUTES = [Route("/find", find)]
