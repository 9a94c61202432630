"""The seed's text: read as spreadsheets save it, written as dbt loads it."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from onefold.errors import OnefoldError
from onefold.workbench.judgements.cells import guard, unguard
from onefold.workbench.judgements.judgement import COLUMNS, VERDICTS, Judgement

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}


@dataclass(frozen=True)
class Sheet:
    """`quirks` says what about the text would keep dbt from loading it."""

    columns: tuple[str, ...] = COLUMNS
    judgements: tuple[Judgement, ...] = ()
    quirks: tuple[str, ...] = ()


def parse(content: bytes, delimiter: str) -> Sheet:
    """Read a seed that dbt expects to have this delimiter."""
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = _decode(content, "utf-16" if is_utf16 else "utf-8-sig")
    if not text.strip():
        return Sheet()

    lines = io.StringIO(text, newline="").readlines()
    start, found, columns = _find_header(lines, delimiter)
    rows = list(_rows(lines, start + 1, found))
    judgements = [
        _judgement(columns, cells, line_number)
        for line_number, cells in rows
        if any(cell.strip() for cell in cells)
    ]
    quirks = {
        "is saved as UTF-16": is_utf16,
        f"has {DELIMITERS.get(found)} between its columns": found != delimiter,
        "has lines above its header": start > 0,
        "has rows of uneven length": any(
            len(cells) not in (0, len(columns)) for _, cells in rows
        ),
    }
    return Sheet(
        tuple(filter(None, columns)),
        tuple(judgements),
        tuple(quirk for quirk, applies in quirks.items() if applies),
    )


def render(sheet: Sheet, delimiter: str) -> bytes:
    rows: list[Iterable[str]] = [sheet.columns]
    for cells in (judgement.cells for judgement in sheet.judgements):
        rows.append([cells.get(name, "") for name in sheet.columns])
    return "".join(
        delimiter.join(_quoted(guard(text), delimiter) for text in row) + "\n"
        for row in rows
    ).encode()


def _quoted(cell: str, delimiter: str) -> str:
    """DuckDB guesses the quote character, and must not take the apostrophe for it."""
    if delimiter in cell or re.search(r"""['"\r\n]""", cell):
        return '"' + cell.replace('"', '""') + '"'
    return cell


def _decode(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line_number = content.count(b"\n", 0, error.start) + 1
        raise OnefoldError(
            f"line {line_number} is not UTF-8. Save the file as 'CSV UTF-8'."
        ) from None


def _find_header(lines: list[str], delimiter: str) -> tuple[int, str, list[str]]:
    """The header's position, delimiter and column names."""
    for position, line in enumerate(lines):
        for candidate in (delimiter, *DELIMITERS):
            names = [_column_name(cell) for cell in line.split(candidate)]
            if len(set(names) & set(COLUMNS)) > len(COLUMNS) / 2:
                header = next(csv.reader([line], delimiter=candidate))
                return position, candidate, _columns(header)
    raise OnefoldError(f"it has no header. Begin it with {delimiter.join(COLUMNS)}")


def _column_name(cell: str) -> str:
    return cell.strip().strip('"').lower().replace(" ", "_")


def _columns(header: list[str]) -> list[str]:
    columns = [
        _column_name(cell) if _column_name(cell) in COLUMNS else unguard(cell).strip()
        for cell in header
    ]
    if missing := [name for name in COLUMNS if name not in columns]:
        raise OnefoldError(f"its header lacks {', '.join(missing)}. Add the column.")
    if repeated := [name for name in columns if name and columns.count(name) > 1]:
        raise OnefoldError(f"its header has {repeated[0]} twice. Rename one.")
    return columns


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


def _judgement(columns: list[str], cells: list[str], line_number: int) -> Judgement:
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
    judgement = Judgement.from_cells(named)
    if judgement.verdict not in VERDICTS:
        raise OnefoldError(
            f"line {line_number} has the verdict '{judgement.verdict}'. "
            "Make it same, different or related."
        )
    return judgement
