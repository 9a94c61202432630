"""An audit's results, and its pairs one by one.

A pair's page shows neither evidence nor what the build decided, which would sway the answer.
"""

from collections.abc import Collection
from dataclasses import replace

from starlette.responses import Response
from starlette.routing import Route

from onefold.errors import OnefoldError
from onefold.inspection.audit import store
from onefold.inspection.errors import NotFoundError
from onefold.inspection.reading.lookup import require_entity_type
from onefold.inspection.reading.records import read_records
from onefold.inspection.warehouse import Warehouse
from onefold.workbench.endpoints import Form, Outcome, PageRequest, action, page
from onefold.workbench.judgements.question import require_signed
from onefold.workbench.rendering import Context, url
from onefold.workbench.state import Workbench


@page("audit.html")
def audit(request: PageRequest) -> Context | Response:
    entity_types = request.project.settings.entity_types
    if not entity_types:
        return request.redirect("/")
    name = request.parameter("type") or next(iter(entity_types))
    warehouse, entity_type = request.warehouse, request.entity_type(name)
    pairs = store.read_pairs(warehouse, name)
    mistakes = [each for each in pairs if each.is_mistake]
    ids = {id_ for each in mistakes for id_ in (each.left_id, each.right_id)}
    records = read_records(warehouse, entity_type, ids)
    return {
        "entity_type": entity_type,
        "estimate": store.read_estimates(warehouse).get(name),
        "size": store.USUAL_SIZE,
        "next_page": _next_page(name, pairs, 0),
        "mistakes": [
            (each, records[each.left_id], records[each.right_id])
            for each in mistakes
            if each.left_id in records and each.right_id in records
        ],
    }


@page("audit_pair.html")
def pair(request: PageRequest, number: int) -> Context:
    entity_type = request.entity_type(request.parameter("type"))
    pairs = store.read_pairs(request.warehouse, entity_type.name)
    for place, each in enumerate(pairs):
        if each.pair_number == number:
            ids = each.left_id, each.right_id
            records = read_records(request.warehouse, entity_type, ids)
            if len(records) == 2:
                return {
                    "entity_type": entity_type,
                    "pairs": pairs,
                    "place": place,
                    "records": [records[id_] for id_ in ids],
                }
    raise NotFoundError("The audit has no such pair, or one of its records is gone.")


@action
def draw(workbench: Workbench, form: Form) -> Outcome:
    settings, name = workbench.project.settings, form.text("type")
    require_entity_type(settings, name)
    with workbench.connect_to_write() as warehouse:
        store.start_audit(warehouse, settings.entity_types[name], store.USUAL_SIZE)
        pairs = store.read_pairs(warehouse, name)
    notice = "The sample is drawn." if pairs else "No two records are merged or alike."
    return Outcome(_next_page(name, pairs, 0), notice)


@action
def answer(workbench: Workbench, form: Form) -> Outcome:
    require_signed(form.author, "")
    name, verdict = form.text("type"), form.text("verdict")
    if verdict not in store.VERDICTS:
        raise OnefoldError("Choose same, different or cannot tell.")

    def read(warehouse: Warehouse) -> store.AuditPair | None:
        pairs = store.read_pairs(warehouse, name)
        by_name = {f"{each.audit_number}-{each.pair_number}": each for each in pairs}
        return by_name.get(form.text("pair"))

    with workbench.connect_to_write() as warehouse:
        before = read(warehouse)
        if before is None:
            raise OnefoldError("This pair is no longer in the audit. Open Audit again.")
        after = replace(before, verdict=verdict, author=form.author)
        store.store_verdict(warehouse, after)
        next_page = _next_page(
            name, store.read_pairs(warehouse, name), after.pair_number
        )

    def revert(_: Collection[str]) -> bool:
        with workbench.connect_to_write() as warehouse:
            if stands := read(warehouse) == after:
                store.store_verdict(warehouse, before)
            return stands

    form.allow_undo(f"the answer to pair {after.pair_number}", revert)
    return Outcome(next_page, f"Pair {after.pair_number} is saved as {verdict}.")


def _next_page(name: str, pairs: list[store.AuditPair], after: int) -> str:
    """The next open pair, or else the first open one, or else the results."""
    numbers = [each.pair_number for each in pairs if each.verdict is None]
    number = min(numbers, key=lambda each: (each <= after, each), default=None)
    return url(f"/audit/{number}" if number else "/audit", type=name)


ROUTES = [
    Route("/audit", audit),
    Route("/audit/{number:int}", pair),
    Route("/audit/draw", draw, methods=["POST"]),
    Route("/audit/answer", answer, methods=["POST"]),
]
