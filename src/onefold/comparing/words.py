"""Taking values apart into words, sounds and other keys."""

import re
from collections.abc import Callable, Iterable, Mapping

import jellyfish
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii

from onefold.primitives import hashes
from onefold.primitives.arrays import NONE, Ints, Mask, as_ints, compacted, rank_rows
from onefold.primitives.column import Column
from onefold.primitives.counts import Counts
from onefold.primitives.sets import Sets
from onefold.primitives.strings import (
    Strings,
    bytes_of,
    is_beyond_ascii,
    lengths,
    matches,
    only_where,
    patch,
    replace,
    without,
)

# Latin letters would merge different Chinese names that sound alike.
IDEOGRAPHS = r"\p{Han}"


def in_latin(text: Strings) -> Strings:
    """Accents dropped and other alphabets transliterated."""
    is_foreign = is_beyond_ascii(text)
    is_foreign[is_foreign] = ~matches(text.filter(is_foreign), IDEOGRAPHS)
    return patch(text, is_foreign, text, _transliterate)


def _transliterate(text: str) -> str:
    return anyascii(text).lower().replace("'", "").replace("`", "").strip() or text


def or_else(text: Strings, fallback: Strings) -> Strings:
    """The text, or the fallback where nothing is left of it."""
    is_left = lengths(text) > 0
    return text if is_left.all() else pc.if_else(is_left, text, fallback)


def extract(text: Strings, pattern: str) -> Strings:
    """The first match of a pattern's one group, or null."""
    found = pc.extract_regex(text, re.sub(r"(?<!\\)\((?!\?)", "(?P<found>", pattern))
    return found.flatten()[0]


def codes_of(text: Strings) -> Ints:
    """A hash of each string, or NONE for a null or empty one."""
    return np.where(lengths(text) > 0, hashes.of_strings(text), NONE)


def key_of(*variants: Strings) -> Sets:
    """A key that has each variant of a value, unless it is null or empty."""
    codes = np.stack([codes_of(variant) for variant in variants], axis=1).ravel()
    offsets = np.arange(len(codes) + 1, step=len(variants))
    return Sets(codes, offsets).keep(codes != NONE)


def narrowed(text: Strings, left: Ints, right: Ints) -> tuple[Strings, Ints, Ints]:
    """Only the values that some pairs have, and those pairs among them."""
    used, places = compacted(np.append(left, right), len(text))
    return text.take(used), places[: len(left)], places[len(left) :]


def words_of(text: Strings) -> Column:
    return Column.from_lists(pc.split_pattern(only_where(text, lengths(text) > 0), " "))


def rewrite_words(text: Strings, rewrite: Callable[[Strings], Strings]) -> Strings:
    """Change each distinct word. An empty result drops the word."""
    words = pc.split_pattern(text, " ")
    encoded = words.flatten().dictionary_encode()
    vocabulary, codes = rewrite(encoded.dictionary), as_ints(encoded.indices)
    kept = Sets(codes, as_ints(words.offsets)).keep((lengths(vocabulary) > 0)[codes])
    lists = pa.ListArray.from_arrays(
        kept.offsets.astype(np.int32), vocabulary.take(kept.codes)
    )
    return pc.binary_join(lists, " ")


def look_up(words: Strings, substitutes: Mapping[str, str]) -> Strings:
    places = pc.index_in(words, pa.array(list(substitutes)))
    return pc.coalesce(pa.array(list(substitutes.values())).take(places), words)


def substitute(text: Strings, substitutes: Mapping[str, str]) -> Strings:
    """Change whole words, and before them phrases of several."""
    joined = substitute_phrases(text, substitutes)
    return rewrite_words(joined, lambda words: look_up(words, substitutes))


def substitute_phrases(text: Strings, substitutes: Mapping[str, str]) -> Strings:
    phrases = any_of(phrase for phrase in substitutes if " " in phrase)
    has_phrase = matches(text, f"(^| )({phrases})( |$)")
    if not has_phrase.any():
        return text
    pattern = re.compile(rf"(?<!\S)({phrases})(?!\S)")
    return patch(
        text,
        has_phrase,
        text,
        lambda each: pattern.sub(lambda found: substitutes[found[0]], each),
    )


def any_of(words: Iterable[str]) -> str:
    """A pattern for the words as they are, longest first, or one that nothing fits."""
    ordered = sorted(set(filter(None, words)), key=lambda word: (-len(word), word))
    return "|".join(map(re.escape, ordered)).replace("\\ ", " ") or r"[^\s\S]"


def rotations(text: Strings) -> Ints:
    """Hashes of the letters: as they are, with the first word last, and the reverse."""
    turned = [text]
    for is_from_end in False, True:
        parts = pc.split_pattern(text, " ", max_splits=1, reverse=is_from_end)
        offsets = as_ints(parts.offsets)
        places = np.repeat(offsets[:-1] + offsets[1:] - 1, np.diff(offsets))
        swapped = parts.flatten().take(places - np.arange(len(places)))
        turned.append(
            pc.binary_join(pa.ListArray.from_arrays(parts.offsets, swapped), "")
        )
    return np.array([hashes.of_strings(without(each, " ")) for each in turned])


def is_rotation(turned: Ints, left: Ints, right: Ints) -> Mask:
    """Whether one value has the other's letters, whatever its spaces and its first word."""
    ours, theirs = turned[:, left], turned[:, right]
    return np.asarray(((ours == theirs[0]) | (theirs == ours[0])).any(axis=0))


def sorted_words(text: Strings) -> Strings:
    words = pc.split_pattern(text, " ")
    table = pa.table({"row": pc.list_parent_indices(words), "word": words.flatten()})
    ordered = words.flatten().take(
        pc.sort_indices(table, [("row", "ascending"), ("word", "ascending")])
    )
    return pc.binary_join(pa.ListArray.from_arrays(words.offsets, ordered), " ")


def sounds(text: Strings) -> Strings:
    """Each word's Metaphone code, or the word where a code would ignore part of it."""
    return rewrite_words(text, _sounds_of_words)


def _sounds_of_words(words: Strings) -> Strings:
    is_latin = matches(words, r"^([a-\x{24f}]|[^\pL\pN])*$")
    return or_else(
        without(patch(words, is_latin, words, jellyfish.metaphone), " "), words
    )


def letters_in_any_order(text: Strings) -> Sets:
    """A key that spaces and the order of the words do not change."""
    bounds, data = bytes_of(without(text, " "))
    return Sets(hashes.summed(hashes.of_numbers(np.arange(256))[data], bounds))


def ends(text: Strings, size: int) -> Sets:
    """A key of the first and the last characters, one of which survives most typos."""
    return key_of(
        replace(text, rf"^(.{{{size}}}).*", r"\1…"),
        replace(text, rf".*(.{{{size}}})$", r"…\1"),
    )


def rarest(words: Column, word_counts: Counts, count: int) -> Sets:
    """A key of each value's rarest words among those that another value has too."""
    keys = hashes.of_strings(words.values)
    counts = word_counts[keys]
    shared = words.keep(counts[words.codes] > 1)
    rarities = rank_rows(counts, hashes.ranks(keys))
    places = rank_rows(shared.owners, rarities[shared.codes])
    return shared.keep(places - shared.offsets[shared.owners] < count).mapped(keys)
