"""The code blocks of the manual, and what a reader does with them."""

import re
from dataclasses import dataclass

import yaml

BLOCK = re.compile(
    r"(?:`(?P<path>[\w/]+\.\w+)`:\n\n)?"
    r"^```(?P<language>\w+)\n(?P<code>.*?)^```\n"
    r"(?:\n(?P<table>(?:\|[^\n]*\n)+))?",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Block:
    """`path` is a file named just before the block, and `table` follows it."""

    name: str
    path: str | None
    language: str
    code: str
    table: str | None


def blocks_of(page):
    found = BLOCK.finditer(page.read_text(encoding="utf-8"))
    return [
        Block(f"{page.stem.replace('-', '_').lower()}_{number}", **block.groupdict())
        for number, block in enumerate(found, start=1)
    ]


def merged(base, addition):
    if not (isinstance(base, dict) and isinstance(addition, dict)):
        return addition
    return base | {key: merged(base.get(key), each) for key, each in addition.items()}


def extend(project, path, addition):
    """Merge keys into one of the project's YAML files."""
    present = yaml.safe_load((project.folder / path).read_text())
    project.write(path, merged(present, addition))


def write(project, path, code):
    """Save a block as its reader would, who keeps what the project's settings have."""
    if path in ("dbt_project.yml", "profiles.yml"):
        extend(project, path, yaml.safe_load(code))
    else:
        project.write(path, code)


def check_query(project, query, table):
    header, _, *rows = (
        [cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()
    )
    found = project.table(f"select cast(columns(*) as string) from ({query})")
    assert found.column_names == header
    assert [[cell or "" for cell in row.values()] for row in found.to_pylist()] == rows
