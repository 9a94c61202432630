"""Points on the globe, written "latitude,longitude"."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.arrays import Floats, Mask
from onefold.attributes.base import AttributeType
from onefold.strings import Strings, is_among, only_where

DEGREES = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE]-?\d+)?"
POINT = rf"^[(\[]? ?(?P<lat>{DEGREES}) ?[,; ] ?(?P<lon>{DEGREES}) ?[)\]]?$"


class Coordinates(AttributeType):
    def read(self, text: Strings) -> Strings:
        latitude, longitude = _degrees(text)
        # Adding zero turns -0.0 into 0.0.
        parts = (
            pa.array(part + 0.0).cast(pa.string()) for part in (latitude, longitude)
        )
        is_on_globe = (np.abs(latitude) <= 90) & (np.abs(longitude) <= 180)
        return only_where(pc.binary_join_element_wise(*parts, ","), is_on_globe)

    def refusals(self, text: Strings, cleaned: Strings) -> dict[str, Mask]:
        return {"placeholder": is_among(cleaned, ["0,0"])}


def _degrees(text: Strings) -> tuple[Floats, Floats]:
    latitude, longitude = (
        part.cast(pa.float64()).to_numpy(zero_copy_only=False)
        for part in pc.extract_regex(text, POINT).flatten()
    )
    return latitude, longitude
