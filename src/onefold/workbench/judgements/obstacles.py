"""Settings under which a build would refuse a merge."""

from collections.abc import Iterable

from onefold.errors import OnefoldError
from onefold.inspection.project import Project
from onefold.inspection.reading.records import Record, read_named_records
from onefold.inspection.warehouse import Warehouse
from onefold.settings import EntityType
from onefold.workbench.judgements.judgement import Answer


def group_obstacle(entity_type: EntityType, records: Iterable[Record]) -> str | None:
    """Why a build would refuse to join these records, if it would."""
    key = entity_type.group_key
    groups = {frozenset(record.cleaned(key)) for record in records} if key else set()
    if len(groups) > 1 or frozenset() in groups:
        return f"Records can be one entity only if they have one {key}."
    return None


def failed_distinction(
    project: Project, entity_type: EntityType, records: Iterable[Record]
) -> str | None:
    """The distinction field, if as one entity the records would fail its test."""
    name = project.distinction_field(entity_type.name)
    values = {value for record in records if name for value in record.cleaned(name)}
    return name if len(values) > 1 else None


def require_one_group(
    warehouse: Warehouse, entity_type: EntityType, answer: Answer
) -> None:
    found = read_named_records(warehouse, entity_type, answer.records).values()
    records = {record.name: record for record in found}
    for each in answer.judgements:
        known = [records[name] for name in each.pair if name in records]
        if each.is_same and (obstacle := group_obstacle(entity_type, known)):
            raise OnefoldError(obstacle)
