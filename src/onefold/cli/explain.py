from typing import TYPE_CHECKING

import click

from onefold.cli.common import Exit, entity_type_option, project_command, show

if TYPE_CHECKING:
    from onefold.inspection.project import Project


@click.command()
@click.argument("left")
@click.argument("right")
@entity_type_option
@project_command(
    allows_spark=True, yes="one entity", no="not one entity", not_found="no such record"
)
def explain(
    project: "Project", as_json: bool, left: str, right: str, entity_type: str | None
) -> Exit:
    """Say why two records are, or are not, one entity.

    Name each record as source:key, such as crm:1042, or by its record_id.
    """
    from onefold.inspection.explain import explanation, text

    found = explanation.explain(project, left, right, entity_type)
    show(found, text.lines_of(found), as_json)
    return Exit.YES if found.is_one_entity else Exit.NO
