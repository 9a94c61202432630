"""A seed's text: read as spreadsheets save it, written as dbt loads it."""

import codecs
import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from onefold.errors import OnefoldError
from onefold.workbench.seeds.cells import guard, unguard

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}

Cells = Mapping[str, str]


@dataclass(frozen=True)
class Schema:
    """The columns that a seed must have, and the only values that some may hold."""

    columns: tuple[str, ...]
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    """`load_problems` says what about the text would keep dbt from loading it."""

    columns: Sequence[str]
    rows: Sequence[Cells] = ()
    load_problems: Sequence[str] = ()


def parse(content: bytes, schema: Schema, delimiter: str) -> Table:
    """Read a seed that dbt expects to have this delimiter."""
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = _decode(content, "utf-16" if is_utf16 else "utf-8-sig")
    if not text.strip():
        return Table(schema.columns)

    lines = io.StringIO(text, newline="").readlines()
    start, found, columns = _find_header(lines, schema, delimiter)
    rows = list(_rows(lines, start + 1, found))
    problems = {
        "is saved as UTF-16": is_utf16,
        f"has {DELIMITERS.get(found)} between its columns": found != delimiter,
        "has lines above its header": start > 0,
        "has rows of uneven length": any(
            len(cells) not in (0, len(columns)) for _, cells in rows
        ),
    }
    return Table(
        list(filter(None, columns)),
        [
            _named(cells, columns, schema, line_number)
            for line_number, cells in rows
            if any(cell.strip() for cell in cells)
        ],
        [problem for problem, applies in problems.items() if applies],
    )


def render(table: Table, delimiter: str) -> bytes:
    """A column that only the rows have comes last."""
    added = (name for row in table.rows for name, text in row.items() if text)
    columns = list(dict.fromkeys([*table.columns, *added]))
    text = io.StringIO()
    writer = partial(csv.writer, text, delimiter=delimiter, lineterminator="\n")
    plain, quoted = writer(), writer(quoting=csv.QUOTE_ALL)
    for row in (
        columns,
        *([row.get(name, "") for name in columns] for row in table.rows),
    ):
        cells = list(map(guard, row))
        # DuckDB would take a bare apostrophe for the quote, and csv leaves \r bare.
        needs_quotes = any("'" in cell or "\r" in cell for cell in cells)
        (quoted if needs_quotes else plain).writerow(cells)
    return text.getvalue().encode()


def _decode(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line_number = content.count(b"\n", 0, error.start) + 1
        raise OnefoldError(
            f"line {line_number} is not UTF-8. Save the file as 'CSV UTF-8'."
        ) from None


def _find_header(
    lines: list[str], schema: Schema, delimiter: str
) -> tuple[int, str, list[str]]:
    """The header's position, delimiter and column names."""
    for position, line in enumerate(lines):
        for candidate in (delimiter, *DELIMITERS):
            cells = next(csv.reader([line], delimiter=candidate, skipinitialspace=True))
            columns = [_column_name(cell, schema) for cell in cells]
            if len(set(columns) & set(schema.columns)) > len(schema.columns) / 2:
                _require_columns(columns, schema)
                return position, candidate, columns
    header = delimiter.join(schema.columns)
    raise OnefoldError(f"it has no header. Begin it with {header}")


def _column_name(cell: str, schema: Schema) -> str:
    name = cell.strip().lower().replace(" ", "_")
    return name if name in schema.columns else unguard(cell).strip()


def _require_columns(columns: list[str], schema: Schema) -> None:
    if missing := [name for name in schema.columns if name not in columns]:
        raise OnefoldError(f"its header lacks {', '.join(missing)}. Add the column.")
    if repeated := [name for name in columns if name and columns.count(name) > 1]:
        raise OnefoldError(f"its header has {repeated[0]} twice. Rename one.")


def _rows(
    lines: list[str], start: int, delimiter: str
) -> Iterator[tuple[int, list[str]]]:
    """Each row's cells, with the number of the line on which it begins."""
    reader = csv.reader(lines[start:], delimiter=delimiter, strict=True)
    line_number = start + 1
    try:
        for cells in reader:
            yield line_number, cells
            line_number = start + 1 + reader.line_num
    except csv.Error as error:
        raise OnefoldError(
            f"line {line_number} is not valid CSV ({error}). Check its quotes."
        ) from None


def _named(
    cells: list[str], columns: list[str], schema: Schema, line_number: int
) -> Cells:
    if cells[0].startswith("<<<<<<<"):
        raise OnefoldError(f"line {line_number} begins a merge conflict. Resolve it.")
    named = dict.fromkeys(filter(None, columns), "")
    for position, cell in enumerate(cells):
        if position < len(columns) and columns[position]:
            named[columns[position]] = unguard(cell)
        elif cell.strip():
            raise OnefoldError(
                f"line {line_number} has a cell under no column. Put quotes around "
                "text that holds the separator, or name the column."
            )
    for name, choices in schema.choices.items():
        if named[name].strip().lower() not in choices:
            raise OnefoldError(
                f"line {line_number} has the {name} '{named[name]}'. "
                f"Make it one of {', '.join(choices)}."
            )
    return named
