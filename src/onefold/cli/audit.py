from typing import TYPE_CHECKING

import click

from onefold.cli.common import Exit, entity_type_option, project_command, show
from onefold.errors import OnefoldError

if TYPE_CHECKING:
    from onefold.inspection.project import Project


@click.command()
@click.option(
    "--size",
    type=click.IntRange(20, 5000),
    metavar="N",
    help="The pairs to draw for each entity type. The default is 100.",
)
@click.option("--again", is_flag=True, help="Draw a new sample in place of the last.")
@entity_type_option
@project_command(yes="every pair is answered", no="some are still to be answered")
def audit(
    project: "Project",
    as_json: bool,
    size: int | None,
    again: bool,
    entity_type: str | None,
) -> Exit:
    """Estimate precision and recall, with no labels.

    The first run draws a sample of merged and unmerged pairs, to be answered in the
    workbench. Later runs print the estimates, which onefold__evaluation has too.
    """
    from onefold.inspection.audit.report import estimate_lines
    from onefold.inspection.audit.store import USUAL_SIZE, read_estimates, start_audit
    from onefold.inspection.reading.lookup import require_entity_type

    require_entity_type(project.settings, entity_type)
    names = [entity_type] if entity_type else list(project.settings.entity_types)
    if not names:
        raise OnefoldError("The settings have no entity type to audit.")
    with project.connect() as warehouse:
        estimates = read_estimates(warehouse)
    if new := [name for name in names if again or name not in estimates]:
        with project.connect(writes=True) as warehouse:
            for name in new:
                start_audit(
                    warehouse, project.settings.entity_types[name], size or USUAL_SIZE
                )
            estimates = read_estimates(warehouse)
    elif size:
        raise OnefoldError("A sample is drawn already. Add --again to draw another.")
    asked = {name: estimates.get(name) for name in names}
    show(asked, estimate_lines(asked), as_json)
    return (
        Exit.NO
        if any(each and each.open_count for each in asked.values())
        else Exit.YES
    )
