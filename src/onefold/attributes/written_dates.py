"""One date as a person or a program wrote it, read without a guess."""

import re
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from dateutil import parser

GAP = r"(?:ST|ND|RD|TH)?[ .,/\\_年月년월-]+"
YEAR_FIRST = re.compile(
    rf"(?<![\d:-])(\d{{4}}){GAP}(\d\d?){GAP}(\d\d?)(?![\d:])[日일]?"
)
YEAR_LAST = re.compile(rf"(?<![\d:])(\d\d?){GAP}(\d\d?){GAP}(\d{{4}}|\d\d?)(?![\d:])")
# No month is 19 or 20, so these digits do not begin with the year.
PACKED_YEAR_LAST = re.compile(r"([0-3]\d)([0-3]\d)((?:19|20)\d\d)")
PACKED_MOMENT = re.compile(r"^(\d{8})(\d{6})$")
MONTH_AND_YEAR = re.compile(rf"\d\d?{GAP}\d{{4}}|\d{{4}}{GAP}\d\d?")
MONTH_NAME = re.compile("JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC")
# dateutil takes GMT+1 for an hour behind, as POSIX does and nobody else.
ZONE_BEFORE_OFFSET = re.compile(r"(GMT|UTC) ?(?=[+-]\d)")
# A part that the text leaves out comes from the default, and so differs between these.
DEFAULTS = [datetime(2000, 1, 1), datetime(2004, 3, 3)]


class AmbiguousDateError(ValueError):
    """The order of day and month, or the century, could be read in two ways."""


class Reading(NamedTuple):
    moment: datetime
    has_day: bool = True
    has_century: bool = True


def read_date(text: str, format: str) -> Reading:
    """Raises ValueError for text that names no month of a year. `format` may be empty."""
    text = text.upper().lstrip("'")
    if format:
        with suppress(ValueError):
            has_day = re.search("%[dj]", format) is not None
            return Reading(datetime.strptime(text, format), has_day, "%y" not in format)
    text = PACKED_MOMENT.sub(r"\1T\2", text.removesuffix(".0"))
    is_day_before_month = re.search("%Y.*%d.*%m", format) is not None
    with suppress(ValueError):
        if not is_day_before_month:
            return Reading(datetime.fromisoformat(text))

    text = ZONE_BEFORE_OFFSET.sub(" ", text).replace(".M.", "M")
    if MONTH_NAME.search(text) or MONTH_AND_YEAR.fullmatch(text):
        return _parsed(text)
    if found := YEAR_FIRST.search(text):
        year, month, day = found.groups()
        if is_day_before_month and int(day) <= 12:
            month, day = day, month
    elif found := YEAR_LAST.search(text) or PACKED_YEAR_LAST.fullmatch(text):
        year, month, day = _in_order(found, format)
    else:
        raise ValueError(text)
    if int(day) == 0:
        return Reading(datetime(int(year), int(month), 1), has_day=False)
    date = datetime(int(year), int(month), int(day)).date()
    return _parsed(f"{text[: found.start()]}{date}{text[found.end() :]}")


def _in_order(found: re.Match[str], format: str) -> tuple[str, str, str]:
    """The year, month and day. Where both orders give a date, the format's holds."""
    first, second, year = found.groups()
    is_day_first = re.search("%d.*%m.*%[Yy]", format) is not None
    has_order = is_day_first or re.search("%m.*%d.*%[Yy]", format) is not None
    low, high = sorted((int(first), int(second)))
    is_plain = low == high or high > 12 or low == 0
    if len(year) < 4 or not (has_order or (is_plain and not found[0].isdigit())):
        raise AmbiguousDateError(found[0])
    if is_plain:
        return (year, str(low), str(high)) if low else (year, str(high), "0")
    return (year, second, first) if is_day_first else (year, first, second)


def _parsed(text: str) -> Reading:
    """Only for text in which the month cannot be mistaken."""
    try:
        first, second = (
            parser.parse(text, default=default, tzinfos=_fixed_offset)
            for default in DEFAULTS
        )
    except ArithmeticError:
        raise ValueError(text) from None
    if (first.year, first.month) != (second.year, second.month):
        raise ValueError(text)
    if f"{first.year:04}" not in text:
        raise AmbiguousDateError(text)
    return Reading(first, has_day=first == second)


def _fixed_offset(name: str | None, seconds: int | None) -> int | None:
    """Refuse zone names, which dateutil would read by the machine's own zone."""
    if name and seconds is None:
        raise ValueError(name)
    return seconds
