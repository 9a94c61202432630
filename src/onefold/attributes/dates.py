"""Birth dates and moments in time."""

import re
from contextlib import suppress
from datetime import UTC
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from onefold.attributes.base import AttributeType
from onefold.attributes.written_dates import AmbiguousDateError, read_date
from onefold.comparing.comparison import (
    Comparison,
    Level,
    Meaning,
    differs,
    exact,
    graded,
)
from onefold.comparing.grids import cells_of
from onefold.comparing.words import key_of
from onefold.primitives.arrays import Floats, Ints, Mask, as_ints, as_mask
from onefold.primitives.sets import Sets
from onefold.primitives.strings import Strings, matches, only_where, patch, replace

# What databases, spreadsheets and forms store when there is no date.
PLACEHOLDER = (
    r"^(0001-01-01|1753-01-01|1800-01-01|1899-12-3[01]|1900-01-01|1970-01-01"
    r"|9999-12-31)( 00:00:00)?$"
)
YEAR_ALONE = re.compile(r"(\d{4})(?:-00(?:-00)?|\.0)?|00[./-]00[./-](\d{4})")
# Spreadsheets' rule for two digits of a year. By strptime's, 55 is born in 2055.
LAST_SHORT_BIRTH_YEAR = 2029


class Moments(Comparison):
    levels = (
        exact(0.5, 1e-3),
        *graded(
            within_a_minute=(0.08, 2e-4),
            about_an_hour=(0.08, 1e-3),
            about_a_day=(0.12, 8e-3),
            about_a_week=(0.08, 4e-2),
            about_a_month=(0.04, 0.15),
        ),
        differs(0.1),
    )
    SECONDS = (60, 3_600, 86_400, 7 * 86_400, 30 * 86_400, 180 * 86_400)

    @cached_property
    def _moments(self) -> NDArray[np.datetime64]:
        return as_moments(self.cleaned)

    def keys(self) -> dict[str, Sets]:
        days = self._moments.astype("datetime64[D]").astype(np.float64)
        return {"day": cells_of(days / 2), "week": cells_of(days / 14)}

    def compare(self, left: Ints, right: Ints) -> Floats:
        gaps = np.abs(self._moments[left] - self._moments[right]) / np.timedelta64(
            1, "s"
        )
        return self.first_of(
            exact=self.same(left, right),
            otherwise=self.on_scale(np.log1p(gaps), np.log1p(self.SECONDS).tolist()),
        )


class Datetime(AttributeType):
    """Cleaned to "YYYY-MM-DD HH:MM:SS[.fraction]" in UTC, which is also assumed."""

    name = "datetime"
    is_detail = True
    compared_as = "datetime"
    keeps = ("date", "timestamp", "instant")
    options = ("format",)
    comparison: type[Comparison] = Moments
    longest = 100

    def read(self, text: Strings) -> Strings:
        spaced = replace(text, r"^(\d{4}-\d\d-\d\d)t", r"\1 ")
        timed = replace(spaced, r"^(\d{4}-\d\d-\d\d)$", r"\1 00:00:00")
        trimmed = replace(
            timed, r"(?:\.0+|(\.\d*[1-9])0*)?(?:z|\+00(?::?00)?)?$", r"\1"
        )
        is_iso = _is_iso_moment(trimmed) & (not self._is_year_day_month)
        return patch(trimmed, ~is_iso, text, self._parse)

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        is_unread = as_mask(cleaned.is_null())
        is_ambiguous = np.zeros(len(text), np.bool_)
        is_ambiguous[is_unread] = [
            self._is_ambiguous(value) for value in text.filter(is_unread).to_pylist()
        ]
        return {
            "placeholder": matches(cleaned, PLACEHOLDER)
            | matches(text, r"^[0 ./:-]+$"),
            "ambiguous_date": is_ambiguous,
        }

    @property
    def _format(self) -> str:
        return self.attribute.format or ""

    @property
    def _is_year_day_month(self) -> bool:
        return re.search("%Y.*%d.*%m", self._format) is not None

    def _parse(self, text: str) -> str | None:
        with suppress(OverflowError, ValueError):
            moment, has_day, _ = read_date(text, self._format)
            if moment.tzinfo:
                moment = moment.astimezone(UTC).replace(tzinfo=None)
            if has_day:
                return moment.isoformat(" ", "microseconds").rstrip("0").rstrip(".")
        return None

    def _is_ambiguous(self, text: str) -> bool:
        try:
            read_date(text, self._format)
        except ValueError as error:
            return isinstance(error, AmbiguousDateError)
        return False


class BirthDates(Comparison):
    levels = (
        exact(0.85, 5e-5),
        Level("day_month_swapped", 0.02, 2e-5),
        Level("partial", 0.03, 5e-4),
        Level("typo", 0.05, 2e-3),
        Level("one_part_differs", 0.02, 4e-3, Meaning.APART),
        Level("near", 0.015, 4e-2, Meaning.APART),
        Level("age_differs", 0.004, 1, Meaning.DESCENT),
        differs(0.015),
    )
    PARENTS_AGES = range(16, 56)

    @cached_property
    def _parts(self) -> NDArray[np.int16]:
        """Years, months and days, with 0 where they are not known."""
        padded = pc.utf8_rpad(pc.replace_substring(self.text, "-", ""), 8, "0")
        digits = as_ints(padded.cast(pa.int64()))
        return np.array([digits // 10_000, digits // 100 % 100, digits % 100], np.int16)

    def keys(self) -> dict[str, Sets]:
        return {"year": key_of(pc.utf8_slice_codeunits(self.text, 0, 4))}

    def compare(self, left: Ints, right: Ints) -> Floats:
        ours, theirs = self._parts.take(left, 1), self._parts.take(right, 1)
        agrees = ours == theirs
        # The first of January often stands in for a year alone.
        is_new_year = (ours[1:] == 1).all(axis=0) | (theirs[1:] == 1).all(axis=0)
        is_compatible = (agrees | (ours == 0) | (theirs == 0)).all(axis=0)
        has_two_parts = agrees.sum(axis=0) == 2
        is_typo = has_two_parts.copy()
        is_typo[is_typo] = self.edits(left[is_typo], right[is_typo], 1) == 1
        years = np.abs(ours[0] - theirs[0])
        return self.first_of(
            exact=self.same(left, right),
            day_month_swapped=agrees[0]
            & (ours[1] == theirs[2])
            & (ours[2] == theirs[1]),
            partial=is_compatible | (agrees[0] & is_new_year),
            typo=is_typo,
            one_part_differs=has_two_parts & (ours[1] > 0),
            near=years <= 1,
            age_differs=np.isin(years, self.PARENTS_AGES),
        )


class BirthDate(Datetime):
    """Cleaned to "YYYY-MM-DD", or to "YYYY-MM" or "YYYY" if no more is known."""

    name = "birth_date"
    is_personal, is_detail = True, False
    comparison = BirthDates
    shared_by_relatives = 0.01

    def read(self, text: Strings) -> Strings:
        is_iso = _is_iso_moment(replace(text, "$", " 00:00:00"))
        return patch(text, ~is_iso | self._is_year_day_month, text, self._parse)

    def _parse(self, text: str) -> str | None:
        if year := YEAR_ALONE.fullmatch(text):
            return year[1] or year[2]
        with suppress(ValueError):
            moment, has_day, has_century = read_date(text, self._format)
            if not has_century and moment.year > LAST_SHORT_BIRTH_YEAR:
                moment = moment.replace(year=moment.year - 100)
            return moment.date().isoformat()[: 10 if has_day else 7]
        return None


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
