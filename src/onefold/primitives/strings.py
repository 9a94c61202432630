"""Operations on Arrow arrays of strings."""

import unicodedata
from collections.abc import Callable, Collection
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from rapidfuzz import process

from onefold.primitives.arrays import (
    Floats,
    Ints,
    Mask,
    as_ints,
    as_mask,
    order_by,
)

Strings: TypeAlias = pa.Array
PythonStrings = NDArray[np.object_]


def matches(text: Strings, pattern: str) -> Mask:
    """Whether each string contains the RE2 pattern."""
    # Arrow compiles a pattern at each call, which can take a millisecond.
    if not len(text):
        return np.zeros(0, np.bool_)
    return as_mask(pc.match_substring_regex(text, pattern))


def is_among(text: Strings, options: Collection[str] | Strings) -> Mask:
    if not isinstance(options, pa.Array):
        options = pa.array(list(options), pa.string())
    return as_mask(pc.is_in(text, options, skip_nulls=True))


def replace(text: Strings, pattern: str, replacement: str = "") -> Strings:
    return pc.replace_substring_regex(text, pattern, replacement) if len(text) else text


def replace_where(
    text: Strings, where: Mask, pattern: str, replacement: str = ""
) -> Strings:
    """For slow patterns, where a quick test shows that few strings can match."""
    if not where.any():
        return text
    return pc.replace_with_mask(
        text, where, replace(text.filter(where), pattern, replacement)
    )


def sort_order(text: Strings) -> Ints:
    """Arrow sorts twice as fast once the strings are in the order of their first bytes."""
    starts = pc.binary_slice(text.cast(pa.binary()), 0, 4).view(pa.string())
    _, padded = bytes_of(pc.ascii_rpad(starts, 4, "\0"))
    rough = order_by(padded.view(">u4").astype(np.int64))
    return rough[as_ints(pc.sort_indices(text.take(rough)))]


def contains(text: Strings, part: str) -> Mask:
    return as_mask(pc.match_substring(text, part))


def without(text: Strings, characters: str) -> Strings:
    """The strings with some ASCII characters taken out."""
    bounds, data = bytes_of(text)
    is_removed = np.isin(np.arange(256), list(characters.encode()))[data]
    bounds -= np.searchsorted(np.flatnonzero(is_removed), bounds)
    buffers = map(pa.py_buffer, (bounds.astype(np.int32), data[~is_removed]))
    return pa.StringArray.from_buffers(len(text), *buffers)


def character_sets(text: Strings) -> NDArray[np.uint64]:
    """For each string, a bit for each ASCII character in it. Some share a bit."""
    bounds, data = bytes_of(text)
    bits = np.array([(byte < 128) << byte % 61 for byte in range(256)], np.uint64)
    sets = np.bitwise_or.reduceat(bits[np.append(data, np.uint8(255))], bounds[:-1])
    return np.where(bounds[1:] > bounds[:-1], sets, 0)


def bytes_of(text: Strings) -> tuple[Ints, NDArray[np.uint8]]:
    """Where each string begins and the last one ends, and all their UTF-8 bytes."""
    _, offsets, data = text.cast(pa.string()).buffers()
    bounds = np.frombuffer(offsets, np.int32)[text.offset :][: len(text) + 1]
    used = np.frombuffer(data, np.uint8)[bounds[0] : bounds[-1]]
    return (bounds - bounds[0]).astype(np.int64), used


def only_where(text: Strings, is_kept: Mask) -> Strings:
    """The strings, with null in place of those not marked."""
    return pc.if_else(is_kept, text, pa.scalar(None, text.type))


def lengths(text: Strings) -> Ints:
    return as_ints(pc.utf8_length(text))


def each(text: Strings, convert: Callable[[str], str | None]) -> Strings:
    """Convert every string in Python. For vocabularies and uncommon cases only."""
    return pa.array(
        [None if value is None else convert(value) for value in text.to_pylist()],
        pa.string(),
    )


def patch(
    result: Strings, where: Mask, text: Strings, convert: Callable[[str], str | None]
) -> Strings:
    """Overwrite the marked results with what Python makes of `text` there."""
    if not where.any():
        return result
    return pc.replace_with_mask(result, where, each(text.filter(where), convert))


def is_beyond_ascii(text: Strings) -> Mask:
    return as_mask(pc.invert(pc.string_is_ascii(text)))


def squeeze(text: Strings) -> Strings:
    """Trim the strings and leave one space between words."""
    _, data = bytes_of(text)
    is_space = data <= ord(" ")
    if (data < ord(" ")).any() or (is_space[1:] & is_space[:-1]).any():
        text = replace(text, r"[\s\v]{2,}|[\t-\r]", " ")
    return pc.ascii_trim_whitespace(text)


def tidy(text: Strings) -> Strings:
    """NFKC, with white space collapsed and invisible spaces removed."""
    return patch(squeeze(text), is_beyond_ascii(text), text, _tidy_unicode)


def _tidy_unicode(text: str) -> str:
    visible = text.replace("\N{ZERO WIDTH SPACE}", "").replace("\ufeff", "")
    return " ".join(unicodedata.normalize("NFKC", visible).split())


def fold_case(text: Strings) -> Strings:
    return patch(pc.ascii_lower(text), is_beyond_ascii(text), text, str.casefold)


def as_python(text: Strings) -> PythonStrings:
    """Python strings in a numpy array, which is what rapidfuzz reads."""
    return np.asarray(text.to_numpy(zero_copy_only=False), dtype=np.object_)


def pairwise(
    scorer: Callable[..., Any], left: PythonStrings, right: PythonStrings
) -> Floats:
    """A rapidfuzz scorer's result for each pair of strings."""
    return np.asarray(
        process.cpdist(left.tolist(), right.tolist(), scorer=scorer, dtype=np.float64)
    )
