"""Small parts of text for people."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def printable(text: str) -> str:
    """One line, in which a value's control characters cannot steer the terminal."""
    return "".join(
        ascii(each)[1:-1] if unicodedata.category(each) in ("Cc", "Zl", "Zp") else each
        for each in text
    )


def aligned(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Indented lines whose cells stand in columns. An empty column is left out."""
    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip_longest(*cells, fillvalue="")]
    for row in cells:
        padded = (
            cell.ljust(width) for cell, width in zip(row, widths, strict=False) if width
        )
        yield f"  {'  '.join(padded)}".rstrip()
