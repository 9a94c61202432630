"""Correcting a golden value."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from starlette.routing import Route

from onefold.errors import OnefoldError
from onefold.inspection.errors import NotFoundError
from onefold.inspection.reading.entity import read_entity
from onefold.inspection.reading.records import RecordName, locate
from onefold.inspection.warehouse import Warehouse
from onefold.workbench.endpoints import Form, Outcome, PageRequest, action, page, parsed
from onefold.workbench.judgements.question import require_signed
from onefold.workbench.overrides import Override
from onefold.workbench.queries.overrides import (
    OverrideStatus,
    misfit_type,
    read_overrides,
)
from onefold.workbench.rendering import Context
from onefold.workbench.state import Workbench

MOST_MEMBERS = 100


def overrides_of(
    workbench: Workbench, warehouse: Warehouse, entity_id: str
) -> list[OverrideStatus]:
    in_file = None
    # A file that cannot be read is named on the page, which still opens.
    with suppress(OnefoldError):
        in_file = workbench.overrides.read()
    return read_overrides(warehouse, entity_id, in_file)


@page("override.html")
def override(request: PageRequest, entity_id: str) -> Context:
    warehouse, attribute = request.warehouse, request.http.query_params.get("attribute")
    entity = read_entity(warehouse, request.project.settings, entity_id, MOST_MEMBERS)
    entity_type = request.entity_type(entity.entity_type)
    if attribute not in entity_type.attributes or not entity.members:
        raise NotFoundError("Only an attribute of a live entity can be corrected.")
    return {
        "entity": entity,
        "entity_type": entity_type,
        "attribute": attribute,
        "summary": request.summaries(entity_id)[entity_id],
        "overrides": overrides_of(request.workbench, warehouse, entity_id),
    }


@action
def save(workbench: Workbench, form: Form) -> Outcome:
    """It replaces the entity's other overrides of the attribute, which might outrank it."""
    record, attribute = parsed(RecordName, form.text("record")), form.text("attribute")
    value, reason = form.text("value").strip(), form.text("reason")
    require_signed(form.author, reason)
    with workbench.connect() as warehouse:
        place = locate(warehouse, {record}).get(record)
        if place is None:
            raise OnefoldError(f"The record {record} is gone. Open the entity again.")
        if kind := value and misfit_type(warehouse, attribute, value):
            raise OnefoldError(
                f"“{value}” does not fit {attribute}, whose type is {kind}. Write a date "
                "as 1981-04-29, and a number as 1234.5."
            )
        earlier = [
            each.override.override_id
            for each in overrides_of(workbench, warehouse, place.entity_id)
            if each.override.cells["attribute"] == attribute
        ]
    given = Override.of(record, attribute, value, reason, form.author)
    _apply(workbench, form, [given], earlier, f"the correction of {attribute}")
    notice = f"Saved. The next build sets {attribute}."
    if properties := workbench.require_seed("overrides").describe():
        notice += f" {properties} now tells dbt how to load the seed."
    return Outcome(form.page("next"), notice)


@action
def withdraw(workbench: Workbench, form: Form) -> Outcome:
    ids = form.texts("override")
    if _apply(workbench, form, [], ids, "the withdrawal of a correction"):
        return Outcome(form.page("back"), "Withdrew the correction.")
    return Outcome(form.page("back"), "That correction was already withdrawn.")


def _apply(
    workbench: Workbench,
    form: Form,
    added: Sequence[Override],
    removed_ids: Collection[str],
    description: str,
) -> list[Override]:
    file = workbench.overrides
    gone = file.apply(added, removed_ids)

    def revert(_: Collection[str]) -> bool:
        added_ids = {each.override_id for each in added}
        if not added_ids <= {each.override_id for each in file.read()}:
            return False
        file.apply(gone, added_ids)
        return True

    if added or gone:
        form.allow_undo(description, revert)
    return gone


ROUTES = [
    Route("/entities/{entity_id}/override", override),
    Route("/overrides", save, methods=["POST"]),
    Route("/overrides/withdraw", withdraw, methods=["POST"]),
]
