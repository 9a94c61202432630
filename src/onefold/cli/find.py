from collections import defaultdict
from typing import TYPE_CHECKING

import click

from onefold.cli.common import Exit, entity_type_option, project_command, show

if TYPE_CHECKING:
    from onefold.inspection.project import Project


def _by_attribute(
    _: click.Context, __: click.Parameter, given: tuple[str, ...]
) -> dict[str, list[str]]:
    values = defaultdict(list)
    for each in given:
        name, _equals, text = each.partition("=")
        if not text.strip():
            raise click.BadParameter(
                f'expected attribute=value, as in name="Ann Lee", but found {each!r}.'
            )
        values[name].append(text)
    return dict(values)


@click.command()
@click.argument(
    "values",
    nargs=-1,
    required=True,
    metavar="ATTRIBUTE=VALUE...",
    callback=_by_attribute,
)
@click.option(
    "--limit",
    type=click.IntRange(1),
    default=5,
    show_default=True,
    help="The most entities to show.",
)
@entity_type_option
@project_command(yes="an entity matches", no="none does")
def find(
    project: "Project",
    as_json: bool,
    values: dict[str, list[str]],
    limit: int,
    entity_type: str | None,
) -> Exit:
    """Show the entities that fit one record, best first.

    Give what you know of it, such as: name="Ann Lee" born=1981-04-29
    """
    from onefold.inspection.find import entity_type_with, find_entities, lines_of

    chosen = entity_type_with(project.settings, values, entity_type)
    with project.connect() as warehouse:
        fits = find_entities(warehouse, chosen, values, limit)
    show(fits, lines_of(fits), as_json)
    return Exit.YES if any(each.decision == "MATCH" for each in fits) else Exit.NO
