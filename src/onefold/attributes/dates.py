"""Birth dates and moments in time."""

import re
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser
from numpy.typing import NDArray

from onefold.arrays import Mask, as_mask
from onefold.attributes.base import AttributeType
from onefold.strings import Strings, matches, only_where, patch, replace

# What databases, spreadsheets and forms store when there is no date.
PLACEHOLDER = (
    r"^(0001-01-01|1753-01-01|1800-01-01|1899-12-3[01]|1900-01-01|1970-01-01"
    r"|9999-12-31)( 00:00:00)?$"
)
SHORT_YEAR = re.compile(r"^\d\d?[ ./-]+(\d\d?|[^\W\d]+)[ ./-]+\d\d?(?![\d./-])")
DAY_AND_MONTH = re.compile(r"^(\d\d?)[ ./-]+(\d\d?)[ ./-]+\d{4}")
PARTIAL_DATE = re.compile(r"^(\d{4})(?:-00(?:-00)?|(-0[1-9]|-1[0-2])(?:-00)?)?$")
# A part that the text leaves out comes from the default, and so differs between these.
DEFAULTS = [datetime(2000, 1, 1), datetime(2004, 3, 3)]


class Datetime(AttributeType):
    """Cleaned to "YYYY-MM-DD HH:MM:SS[.fraction]" in UTC, which is also assumed."""

    def read(self, text: Strings) -> Strings:
        spaced = replace(text, r"^(\d{4}-\d\d-\d\d)T", r"\1 ")
        timed = replace(spaced, r"^(\d{4}-\d\d-\d\d)$", r"\1 00:00:00")
        trimmed = replace(
            timed, r"(?:\.0+|(\.\d*[1-9])0*)?(?:Z|\+00(?::?00)?)?$", r"\1"
        )
        is_iso = _is_iso_moment(trimmed) & (not self._is_year_day_month)
        return patch(trimmed, ~is_iso, text, self._parse)

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        is_unread = as_mask(cleaned.is_null())
        is_ambiguous = np.zeros(len(text), np.bool_)
        is_ambiguous[is_unread] = [
            _is_ambiguous(value) for value in text.filter(is_unread).to_pylist()
        ]
        return {
            "placeholder": matches(cleaned, PLACEHOLDER)
            | matches(text, r"^[0 ./:-]+$"),
            "ambiguous_date": is_ambiguous,
        }

    @property
    def _is_year_day_month(self) -> bool:
        return (self.attribute.format or "").startswith("%Y-%d")

    def _parse(self, text: str) -> str | None:
        moment = self._moment(text)
        if moment is None:
            return None
        with suppress(OverflowError, ValueError):
            if moment.tzinfo:
                moment = moment.astimezone(UTC).replace(tzinfo=None)
            return moment.isoformat(" ", "microseconds").rstrip("0").rstrip(".")
        return None

    def _moment(self, text: str) -> datetime | None:
        if self.attribute.format:
            with suppress(ValueError):
                return datetime.strptime(text, self.attribute.format)
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        first, second = _readings(text)
        return first if first == second else None


class BirthDate(Datetime):
    """Cleaned to "YYYY-MM-DD", or to "YYYY-MM" or "YYYY" if no more is known."""

    def read(self, text: Strings) -> Strings:
        is_iso = _is_iso_moment(replace(text, "$", " 00:00:00"))
        return patch(text, ~is_iso | self._is_year_day_month, text, self._parse)

    def _parse(self, text: str) -> str | None:
        if partial := PARTIAL_DATE.match(text):
            return partial[1] + (partial[2] or "")
        if moment := self._moment(text):
            return moment.date().isoformat()
        first, second = (str(reading)[:7] for reading in _readings(text))
        return first if first == second else None


def as_moments(cleaned: Strings) -> NDArray[np.datetime64]:
    """Cleaned dates and times in microseconds. A partial date is not a time (NaT)."""
    whole = only_where(cleaned, matches(cleaned, r"^.{10}"))
    return np.asarray(whole.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False))


def _is_iso_moment(text: Strings) -> Mask:
    seconds = pc.utf8_slice_codeunits(text, 0, 19)
    parsed = pc.strptime(seconds, "%Y-%m-%d %H:%M:%S", "s", error_is_null=True)
    # strptime rolls 30 February over into March, which the round trip exposes.
    is_real = as_mask(pc.equal(parsed.cast(pa.string()), seconds))
    return is_real & matches(text, r"^.{19}(\.\d{1,6})?$")


def _readings(text: str) -> list[datetime]:
    """The text filled in from each default. The parts that it gives are equal."""
    if re.search(r"\d{4}", text) and not text.isdigit() and not _is_ambiguous(text):
        with suppress(ValueError, ArithmeticError):
            return [
                parser.parse(text, default=default, tzinfos=_fixed_offset)
                for default in DEFAULTS
            ]
    return DEFAULTS


def _is_ambiguous(text: str) -> bool:
    if parts := DAY_AND_MONTH.match(text):
        first, second = int(parts[1]), int(parts[2])
        return first != second and max(first, second) <= 12
    return bool(SHORT_YEAR.match(text))


def _fixed_offset(name: str | None, seconds: int | None) -> int | None:
    """Refuse zone names, which dateutil would read by the machine's own zone."""
    if name and seconds is None:
        raise ValueError(name)
    return seconds
