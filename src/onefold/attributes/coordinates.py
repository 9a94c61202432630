"""Points on the globe, written "latitude,longitude"."""

import re
from decimal import Decimal
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.attributes.base import AttributeType, Topic, reread
from onefold.comparing.comparison import (
    Comparison,
    differs,
    exact,
    graded,
)
from onefold.comparing.grids import cells_of
from onefold.primitives.arrays import Floats, Ints, Mask, as_mask
from onefold.primitives.sets import Sets
from onefold.primitives.strings import Strings, each, is_among, only_where

EARTH_DIAMETER_KM = 12_742
DEGREES = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
POINT = rf"^[(\[]? ?(?P<lat>{DEGREES}) ?[,; ] ?(?P<lon>{DEGREES}) ?[)\]]?$"
# NFKC turns the ordinal sign, which is often typed for degrees, into an "o".
ANGLE = r"""(\d+\.?\d*) ?(?:[°o] ?(?:(\d+\.?\d*) ?' ?(?:(\d+\.?\d*) ?(?:"|'') ?)?)?)?"""
GAP = " ?[,;/| ] ?"
SPELLINGS = [
    re.compile(rf"([ns+-]?) ?{ANGLE}(){GAP}([ew+-]?) ?{ANGLE}()"),
    re.compile(rf"(){ANGLE}([ns])(?:{GAP})?(){ANGLE}([ew])"),
]
LABELLED = re.compile(r"^lat(?:itude)?[:= ]+(.*?)l(?:on|ng|ong|ongitude)[:= ]+")
WELL_KNOWN_TEXT = re.compile(r"^(?:srid=4326;)?point ?\( ?(\S+) (\S+) ?\)$")


class Points(Comparison):
    levels = (
        exact(0.4, 1e-4),
        *graded(
            within_100_m=(0.15, 1e-4),
            about_500_m=(0.15, 5e-4),
            about_2_km=(0.12, 2e-3),
            about_10_km=(0.07, 1e-2),
            about_50_km=(0.03, 3e-2),
            about_250_km=(0.02, 1e-1),
        ),
        differs(0.06),
    )
    KILOMETRES = (0.1, 0.5, 2, 10, 50, 250, 1250)

    @cached_property
    def _points(self) -> tuple[Floats, Floats]:
        return _degrees(self.cleaned)

    def keys(self) -> dict[str, Sets]:
        points = np.array(self._points)
        return {"near": cells_of(*points / 0.01), "area": cells_of(*points / 0.3)}

    def compare(self, left: Ints, right: Ints) -> Floats:
        ours, theirs = (
            np.radians([part[side] for part in self._points]) for side in (left, right)
        )
        along, across = np.sin((ours - theirs) / 2) ** 2
        haversine = along + np.cos(ours[0]) * np.cos(theirs[0]) * across
        kilometres = EARTH_DIAMETER_KM * np.arcsin(np.sqrt(haversine.clip(1e-18, 1)))
        return self.first_of(
            exact=self.same(left, right),
            otherwise=self.on_scale(
                np.log(kilometres), np.log(self.KILOMETRES).tolist()
            ),
        )


class Coordinates(AttributeType):
    name = "coordinates"
    comparison = Points
    longest = 100
    topic = Topic.PLACE
    shared_by_relatives = 0.95

    def read(self, text: Strings) -> Strings:
        points = _points(text)
        return reread(
            points,
            as_mask(points.is_null()),
            text,
            lambda unread: _points(each(unread, _in_decimal_degrees)),
        )

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        return {"placeholder": is_among(cleaned, ["0,0"])}


def _points(text: Strings) -> Strings:
    latitude, longitude = _degrees(text)
    # Adding zero turns -0.0 into 0.0.
    parts = (pa.array(part + 0.0).cast(pa.string()) for part in (latitude, longitude))
    is_on_globe = (np.abs(latitude) <= 90) & (np.abs(longitude) <= 180)
    return only_where(pc.binary_join_element_wise(*parts, ","), is_on_globe)


def _in_decimal_degrees(text: str) -> str | None:
    """From hemispheres, minutes and seconds, decimal commas, labels or a WKT point."""
    text = WELL_KNOWN_TEXT.sub(r"\2 \1", LABELLED.sub(r"\1", text))
    text = text.removeprefix("geo:").strip("()[]{} ")
    if "." not in text and re.search("[; ]", text):
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    for spelling in SPELLINGS:
        if found := spelling.fullmatch(text):
            return f"{_angle(*found.groups('0')[:5])},{_angle(*found.groups('0')[5:])}"
    return None


def _angle(before: str, degrees: str, minutes: str, seconds: str, after: str) -> float:
    fraction = round(float(minutes) / 60 + float(seconds) / 3600, 7)
    size = float(Decimal(degrees) + Decimal(str(fraction)))
    return -size if before + after in ("-", "s", "w") else size


def _degrees(text: Strings) -> tuple[Floats, Floats]:
    latitude, longitude = (
        part.cast(pa.float64()).to_numpy(zero_copy_only=False)
        for part in pc.extract_regex(text, POINT).flatten()
    )
    return latitude, longitude
