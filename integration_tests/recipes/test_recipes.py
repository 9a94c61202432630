"""Follows each page of docs/recipes from top to bottom, as a reader would.

- A block after a line that ends in "`path/to.file`:" is written to that file. Keys of
  `dbt_project.yml` and `profiles.yml` are merged into those of the scratch project.
- Each line of an `sh` block is a dbt command. It must succeed, unless it ends in
  "# fails".
- A `text` block is part of what the last command printed.
- Any other `sql` block is a query, and the table after it is its whole result.
"""

import shlex

import pytest
import yaml

from integration_tests.project import REPOSITORY
from integration_tests.recipes.pages import blocks_of, extend

PAGES = sorted((REPOSITORY / "docs" / "recipes").glob("*.md"))


def write(project, path, code):
    if path in ("dbt_project.yml", "profiles.yml"):
        extend(project, path, yaml.safe_load(code))
    else:
        project.write(path, code)


def run(project, command):
    program, *arguments = shlex.split(command, comments=True)
    assert program == "dbt"
    result = project.dbt(*arguments)
    assert result.succeeded != command.endswith("# fails"), result.output
    return result.output


def check_query(project, query, table):
    header, _, *rows = (
        [cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()
    )
    found = project.table(f"select cast(columns(*) as string) from ({query})")
    assert found.column_names == header
    assert [[cell or "" for cell in row.values()] for row in found.to_pylist()] == rows


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_recipe_does_what_it_says(project, page):
    printed = ""
    for block in blocks_of(page):
        code = block.code
        if block.path:
            write(project, block.path, code)
        elif block.language == "sh":
            for command in code.splitlines():
                printed = run(project, command)
        elif block.language == "text":
            assert " ".join(code.split()) in " ".join(printed.split())
        else:
            assert block.language == "sql", f"No file is named for:\n{code}"
            check_query(project, code, block.table)
    assert printed, "The recipe runs no command"
