"""Taking values apart into words, sounds and other keys."""

import re
from collections.abc import Callable, Mapping

import jellyfish
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii

from onefold.arrays import Ints, as_ints, encode, offsets_of
from onefold.column import Column
from onefold.strings import (
    Strings,
    each,
    is_beyond_ascii,
    lengths,
    matches,
    only_where,
    patch,
    replace,
    squeeze,
)

# Latin letters would merge different Chinese names that sound alike.
IDEOGRAPHS = r"\p{Han}"


def in_latin(text: Strings) -> Strings:
    """Accents dropped and other alphabets transliterated."""
    is_foreign = is_beyond_ascii(text) & ~matches(text, IDEOGRAPHS)
    return patch(text, is_foreign, text, _transliterate)


def _transliterate(text: str) -> str:
    return anyascii(text).lower().replace("'", "").replace("`", "").strip() or text


def or_else(text: Strings, fallback: Strings) -> Strings:
    """The text, or the fallback where nothing is left of it."""
    return pc.if_else(lengths(text) > 0, text, fallback)


def extract(text: Strings, pattern: str) -> Strings:
    """The first match of a pattern's one group, or null."""
    found = pc.extract_regex(text, re.sub(r"(?<!\\)\((?!\?)", "(?P<found>", pattern))
    return found.flatten()[0]


def codes_of(text: Strings) -> Ints:
    """A code for each string, or NONE for a null or empty one."""
    return encode(only_where(text, lengths(text) > 0))


def key_of(*variants: Strings) -> Column:
    """A key that has each variant of a value, unless it is null or empty."""
    text = pa.concat_arrays(variants)
    encoded = only_where(text, lengths(text) > 0).dictionary_encode()
    size = len(variants[0])
    rows = np.tile(np.arange(size), len(variants))
    return Column.from_entries(encoded.dictionary, rows, as_ints(encoded.indices), size)


def words_of(text: Strings) -> Column:
    return Column.from_lists(pc.split_pattern(only_where(text, lengths(text) > 0), " "))


def rewrite_words(text: Strings, rewrite: Callable[[Strings], Strings]) -> Strings:
    """Change each distinct word. An empty result drops the word."""
    words = pc.split_pattern(text, " ")
    encoded = words.flatten().dictionary_encode()
    rewritten = rewrite(encoded.dictionary).take(encoded.indices)
    return squeeze(
        pc.binary_join(pa.ListArray.from_arrays(words.offsets, rewritten), " ")
    )


def substitute(text: Strings, substitutes: Mapping[str, str]) -> Strings:
    def look_up(words: Strings) -> Strings:
        places = pc.index_in(words, pa.array(list(substitutes)))
        return pc.coalesce(pa.array(list(substitutes.values())).take(places), words)

    return rewrite_words(text, look_up)


def sorted_words(text: Strings) -> Strings:
    words = pc.split_pattern(text, " ")
    table = pa.table({"row": pc.list_parent_indices(words), "word": words.flatten()})
    ordered = words.flatten().take(
        pc.sort_indices(table, [("row", "ascending"), ("word", "ascending")])
    )
    return pc.binary_join(pa.ListArray.from_arrays(words.offsets, ordered), " ")


def without_spaces(text: Strings) -> Strings:
    return pc.replace_substring(text, " ", "")


def sounds(text: Strings) -> Strings:
    """Each word's Metaphone code, or the word where a code would ignore part of it."""
    return rewrite_words(text, lambda words: each(words, _sound))


def _sound(word: str) -> str:
    is_latin = all(not letter.isalnum() or "a" <= letter <= "\u024f" for letter in word)
    return (is_latin and jellyfish.metaphone(word).replace(" ", "")) or word


def ends(text: Strings, size: int) -> Column:
    """A key of the first and the last characters, one of which survives most typos."""
    return key_of(
        replace(text, rf"^(.{{{size}}}).*", r"\1…"),
        replace(text, rf".*(.{{{size}}})$", r"…\1"),
    )


def rarest(words: Column, count: int) -> Column:
    """Each value's rarest words among those that another value has too."""
    holders = np.bincount(words.codes, minlength=len(words.values))
    shared = words.keep(holders[words.codes] > 1)
    order = np.lexsort((holders[shared.codes], shared.owners))
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order)) - offsets_of(shared.counts)[shared.owners]
    return shared.keep(ranks < count)
