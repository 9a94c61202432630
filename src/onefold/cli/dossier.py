from typing import TYPE_CHECKING

import click

from onefold.cli.common import Exit, entity_type_option, project_command

if TYPE_CHECKING:
    from onefold.inspection.project import Project


@click.command()
@click.argument("name", metavar="ID")
@click.option(
    "--max-chars",
    type=click.IntRange(min=1),
    metavar="N",
    default=4000,
    show_default=True,
    help="The most characters to print, as text or as JSON.",
)
@entity_type_option
@project_command(
    allows_spark=True,
    yes="printed",
    no="the id is retired and leads nowhere",
    not_found="no such entity",
)
def dossier(
    project: "Project",
    as_json: bool,
    name: str,
    max_chars: int,
    entity_type: str | None,
) -> Exit:
    """Describe an entity briefly, without local_only values.

    ID is an entity_id, or one of the entity's records as source:key. A retired id
    leads to the entity that has its records now.
    """
    from onefold.inspection.dossier.dossier import Dossier, read_dossier

    found = read_dossier(project, name, entity_type, max_chars)
    render = Dossier.as_json if as_json else Dossier.as_text
    click.echo(found.within(max_chars, render), nl=False)
    return Exit.NO if found.entity.state == "retired" else Exit.YES
