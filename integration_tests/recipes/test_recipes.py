"""Follows the tutorial and each recipe from top to bottom, as a reader would.

- A block after a line that ends in "`path/to.file`:" is written to that file.
- Each line of an `sh` block is a command. It must succeed, unless it ends in "# fails".
  Those that install are left to test_install.py.
- A `text` block is part of what the last command printed.
- Any other `sql` block is a query, and the table after it is its whole result.
"""

import shlex

import pytest

from integration_tests.recipes.pages import blocks_of, check_query, write
from testbed import warm_dbt
from testbed.project import REPOSITORY

PAGES = [REPOSITORY / "docs/tutorial.md", *sorted(REPOSITORY.glob("docs/recipes/*.md"))]
PROGRAMS = {"dbt": warm_dbt.dbt, "onefold": warm_dbt.onefold}


def run(project, command):
    name, *arguments = shlex.split(command, comments=True)
    started = warm_dbt.started(project.folder, *arguments, program=PROGRAMS[name])
    with started as (process, stream):
        printed = stream.read()
    assert (process.exitcode == 0) != command.endswith("# fails"), printed
    return printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_recipe_does_what_it_says(project, page):
    printed = ""
    for block in blocks_of(page):
        code = block.code
        if block.path == "packages.yml" or code.startswith("pip install"):
            continue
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
