"""Grouping, pairing and reducing on numpy arrays, without Python loops."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Pairs = tuple[Ints, Ints]

NONE = -1
PAIR_BITS = 32


def as_mask(flags: pa.Array) -> Mask:
    """Arrow booleans as a numpy mask, with nulls false."""
    return np.asarray(flags.fill_null(False) if flags.null_count else flags, np.bool_)


def as_ints(numbers: pa.Array) -> Ints:
    """Arrow integers as numpy integers, with nulls NONE."""
    wide = numbers.cast(pa.int64())
    return np.asarray(wide.fill_null(NONE) if wide.null_count else wide, np.int64)


def join_ints(parts: Iterable[Ints]) -> Ints:
    return np.concatenate([np.empty(0, np.int64), *parts])


def join_pairs(parts: Iterable[Pairs]) -> Pairs:
    pairs = list(parts)
    return join_ints(left for left, _ in pairs), join_ints(right for _, right in pairs)


def run_starts(ordered: Ints) -> Mask:
    """Where each run of equal keys begins."""
    starts = np.ones(len(ordered), np.bool_)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts


def distinct(keys: Ints) -> Ints:
    """The sorted distinct keys. Many times faster than `np.unique` on large input."""
    ordered = np.sort(keys)
    return ordered[run_starts(ordered)]


def distinct_pairs(left: Ints, right: Ints) -> Pairs:
    """The distinct pairs of two arrays of codes, in order."""
    return unpacked(distinct(left << PAIR_BITS | right))


def packed(ours: Ints, theirs: Ints) -> Ints:
    """One number for each pair of codes, whichever way round it is."""
    return np.minimum(ours, theirs) << PAIR_BITS | np.maximum(ours, theirs)


def unpacked(pairs: Ints) -> Pairs:
    return pairs >> PAIR_BITS, pairs & ((1 << PAIR_BITS) - 1)


def is_in_sorted(keys: Ints, known: Ints) -> Mask:
    return np.asarray(np.append(known, NONE)[np.searchsorted(known, keys)] == keys)


def encode(keys: Ints | pa.Array) -> Ints:
    """Number the distinct keys from 0, in order of appearance. Nulls give NONE."""
    return as_ints(pc.dictionary_encode(keys).indices)


def encode_rows(*columns: Ints) -> Ints:
    """Number the distinct rows of several code columns. NONE is a code like others."""
    keys, size = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        width = int(column.max(initial=0)) + 2
        if size * width >= 2**63:
            keys, size = encode(keys), len(keys)
        keys, size = keys * width + column + 1, size * width
    return encode(keys)


def code_count(codes: Ints) -> int:
    return int(codes.max(initial=NONE)) + 1


def least_by(groups: Ints, values: Ints, group_count: int) -> Ints:
    """Each group's least value, or NONE for a group with no member."""
    unset = np.iinfo(np.int64).max
    least = np.full(group_count, unset)
    np.minimum.at(least, groups, values)
    return np.where(least == unset, NONE, least)


def first_greatest_by(groups: Ints, *merits: Floats, group_count: int) -> Ints:
    """Each group's first position with the greatest merit, or NONE. Later merits break ties."""
    tops = np.arange(len(groups))
    for merit in merits:
        greatest, values = np.full(group_count, -np.inf), merit[tops]
        np.maximum.at(greatest, groups, values)
        is_top = values == greatest[groups]
        tops, groups = tops[is_top], groups[is_top]
    return least_by(groups, tops, group_count)


def first_of_each(codes: Ints) -> Ints:
    """The position at which each code first appears."""
    return least_by(codes, np.arange(len(codes)), code_count(codes))


def order_by(codes: Ints) -> Ints:
    """A stable argsort of codes, by way of numpy's much faster plain sort."""
    bits = len(codes).bit_length()
    return np.sort((codes + 1) << bits | np.arange(len(codes))) & ((1 << bits) - 1)


def rank_rows(*columns: Ints) -> Ints:
    """Number the distinct rows of several code columns in sorted order."""
    size = len(columns[0])
    words, room = [np.zeros(size, np.int64)], 2**62 >> size.bit_length()
    for column in columns:
        width = code_count(column) + 1
        if code_count(words[-1]) * width > room:
            words.append(np.zeros(size, np.int64))
        words[-1] = words[-1] * width + column + 1
    order = order_by(words[-1])
    for word in reversed(words[:-1]):
        order = order[order_by(word[order])]
    is_new = np.logical_or.reduce([run_starts(word[order]) for word in words])
    ranks = np.empty(size, np.int64)
    ranks[order] = np.cumsum(is_new) - 1
    return ranks


def grouped(codes: Ints) -> Iterator[tuple[int, Ints]]:
    """Each code that occurs, with its positions. For few codes only."""
    order = order_by(codes)
    starts = np.flatnonzero(run_starts(codes[order]))
    return zip(codes[order[starts]].tolist(), np.split(order, starts[1:]), strict=False)


def inverse(order: Ints) -> Ints:
    """Each position's place in an order."""
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places


def compacted(codes: Ints, size: int) -> Pairs:
    """The distinct codes in order, and each code's place among them."""
    is_used = np.zeros(size, np.bool_)
    is_used[codes] = True
    return np.flatnonzero(is_used), offsets_of(is_used)[codes]


def offsets_of(counts: Ints | Mask) -> Ints:
    offsets = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=offsets[1:])
    return offsets


def spread(counts: Ints) -> Pairs:
    """For counts [2, 0, 1], the owners [0, 0, 2] and their ranks [0, 1, 0]."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - offsets_of(counts)[owners]


def pair_count(sizes: Ints) -> Ints:
    return sizes * (sizes - 1) // 2


def pairs_within(groups: Ints) -> Pairs:
    """Every pair of positions, lower first, that share a group."""
    order = order_by(groups)
    group_ends = np.cumsum(np.bincount(groups))[groups[order]]
    earlier, gap = spread(group_ends - np.arange(len(groups)) - 1)
    return order[earlier], order[earlier + gap + 1]


def slices(length: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, length, size))


def slices_by_cost(costs: Ints, budget: int) -> Iterator[slice]:
    """Consecutive slices that each cost about `budget`, or hold one costlier item."""
    starts = np.flatnonzero(run_starts(offsets_of(costs)[:-1] // budget)).tolist()
    return map(slice, starts, [*starts[1:], len(costs)])
