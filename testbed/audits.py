"""An audit that is answered from a table's labels."""

from onefold.inspection.audit.store import (
    USUAL_SIZE,
    Estimate,
    read_estimates,
    start_audit,
)
from onefold.inspection.project import Project
from testbed.labelled import Labelled
from testbed.scoring import Accuracy

MOST_DRAWS = 8000

# Where few records are labelled, more pairs are drawn, and the first that can be are
# answered. Going by the left record weighs them as `Accuracy` does.
ANSWERING = """
    with labels as (
        select crosswalk.record_id, true_entity from $onefold__crosswalk as crosswalk
        inner join truth on record_key = truth.record_id
    ),

    answers as (
        select rowid as place, if(lefts.true_entity = rights.true_entity, 'same', 'different') as verdict
        from (select rowid, * from $onefold__audit_pairs) as pairs
        inner join labels as lefts on left_id = lefts.record_id
        inner join labels as rights on right_id = rights.record_id
        where lefts.true_entity is not null
        qualify audit_number = max(audit_number) over ()
        order by pair_number limit $size
    )

    update $onefold__audit_pairs set verdict = answers.verdict from answers where rowid = place
"""


def audited(project: Project, table: Labelled) -> Estimate:
    (entity_type,) = project.settings.entity_types.values()
    size = MOST_DRAWS if table.records["true_entity"].null_count else USUAL_SIZE
    with project.connect(writes=True) as warehouse:
        start_audit(warehouse, entity_type, size)
        warehouse.connection.register("truth", table.records)
        warehouse.connection.execute(
            warehouse.resolved(ANSWERING), {"size": USUAL_SIZE}
        )
        return read_estimates(warehouse)[entity_type.name]


def covers(found: Estimate, true: Accuracy) -> bool:
    return (found.precision_low or 0) <= true.precision <= (
        found.precision_high or 0
    ) and (found.recall_low or 0) <= true.recall <= (found.recall_high or 0)
