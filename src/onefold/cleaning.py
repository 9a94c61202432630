"""From values as sources have them to values that can be compared."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from onefold.attributes import type_of
from onefold.primitives.arrays import Mask, as_mask
from onefold.primitives.strings import (
    Strings,
    fold_case,
    is_among,
    lengths,
    matches,
    only_where,
    tidy,
)
from onefold.settings import Attribute


@dataclass(frozen=True)
class Cleaned:
    """For each input, either a cleaned value or the reason why it has none."""

    values: Strings
    reasons: Strings

    def take(self, indices: pa.Array) -> "Cleaned":
        return Cleaned(self.values.take(indices), self.reasons.take(indices))


def clean(attribute: Attribute, written: Strings) -> Cleaned:
    """Clean distinct, non-null values of one attribute."""
    kind = type_of(attribute)
    text = tidy(written)
    cleaned = kind.read(text)
    refusals = [
        ("blank", lengths(text) == 0),
        ("placeholder", is_among(fold_case(text), kind.placeholders)),
        ("excluded", _is_listed(attribute, text, cleaned)),
        *kind.refusals(text, cleaned).items(),
        ("unreadable", lengths(cleaned) <= 0),
    ]
    reasons, masks = zip(*refusals, strict=True)
    first_reason = np.select(masks, range(len(reasons)), default=len(reasons))
    reason = pa.array([*reasons, None]).take(first_reason)
    return Cleaned(only_where(cleaned, as_mask(reason.is_null())), reason)


def clean_listed(attribute: Attribute, listed: Sequence[str]) -> Strings:
    """The cleaned form of values that the settings list."""
    return type_of(attribute).read(tidy(pa.array(listed, pa.string()))).drop_null()


def as_text(values: pa.Array) -> Strings:
    """Text, numbers or times as text. Times are given in UTC."""
    if pa.types.is_timestamp(values.type):
        values = values.cast(pa.timestamp("us"), safe=False)
    return pc.cast(values, pa.string())


def _is_listed(attribute: Attribute, text: Strings, cleaned: Strings) -> Mask:
    whole = [value for value in attribute.exclude if "*" not in value]
    is_listed = is_among(cleaned, clean_listed(attribute, whole))
    flags = "" if type_of(attribute).is_case_sensitive else "(?i)"
    for wildcard in set(attribute.exclude) - set(whole):
        pattern = f"{flags}^{'.*'.join(map(re.escape, wildcard.split('*')))}$"
        is_listed |= matches(cleaned, pattern) | matches(text, pattern)
    return is_listed
