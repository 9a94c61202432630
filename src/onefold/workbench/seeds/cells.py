"""Text that survives a spreadsheet and dbt's seed loader.

Both guess at what a cell means: 007 becomes 7, Null goes missing, and =A1 runs.
An apostrophe in front keeps it text. The macro `seed_text` takes it off again in
the warehouse, as `unguard` does here.
"""

import re

# A spreadsheet that expects another separator starts a new cell after these.
_SEPARATORS = ";\t\n\r"

_SAFE_START = re.compile(r"[^\W\d_]|[1-9][0-9]{0,8}\Z|\Z")
_MISREAD_WORD = re.compile(
    r"(null|true|false|s?nan\d*|inf(inity)?"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\W\d]*\d)\s*",
    re.IGNORECASE,
)
_INNER_FORMULA = re.compile(rf"""(?<=[{_SEPARATORS}])(?=['"]| *[=+\-@])""")
_GUARD = re.compile(rf"(?:\A|(?<=[{_SEPARATORS}]))'")


def guard(text: str) -> str:
    is_safe = _SAFE_START.match(text) and not _MISREAD_WORD.fullmatch(text)
    return ("" if is_safe else "'") + _INNER_FORMULA.sub("'", text)


def unguard(cell: str) -> str:
    return _GUARD.sub("", cell.lstrip(" "))
