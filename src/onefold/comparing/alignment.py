"""Telling a misspelt word from another word."""

import numpy as np
from rapidfuzz.distance import OSA, Prefix

from onefold.comparing.wording import Rarity
from onefold.primitives import hashes
from onefold.primitives.arrays import PAIR_BITS, Ints, Mask, is_in_sorted
from onefold.primitives.column import Column
from onefold.primitives.strings import as_python, lengths, matches, pairwise

# Texts that have more words of their own than this are not aligned.
MOST_UNSHARED = 5
MOST_OTHER_WORDS = 3
# A word that loses fewer letters than this is as likely another word: planet and plan.
LEAST_CUT = 3
# Among enough texts, a word that only so many have may be a typo.
LEAST_TEXTS, MOST_TEXTS_WITH_A_TYPO = 100, 2


def align(words: Column, rarity: Rarity, left: Ints, right: Ints) -> tuple[Mask, Mask]:
    """Whether two texts are equal but for typos, and whether but for a few other words.

    They are neither if all their other words could be two spellings of one.
    """
    others, surely_others = _count_other_words(words, rarity, left, right)
    most = np.minimum(MOST_OTHER_WORDS, words.counts[[left, right]] / 2)
    is_variant = np.all((others > 0) & (others <= most), axis=0) & surely_others.any(
        axis=0
    )
    return np.all(others == 0, axis=0), is_variant


def _count_other_words(words: Column, rarity: Rarity, left: Ints, right: Ints) -> Ints:
    """For each side and pair, the words that the other side has in no spelling.

    They are counted twice, as `_are_spellings` has it.
    """
    size = len(left)
    pairs, codes = words.shared(left, right)
    shared, rows = pairs << PAIR_BITS | codes, np.append(left, right)
    unshared = words.counts[rows] - np.tile(np.bincount(pairs, minlength=size), 2)
    aligned = np.flatnonzero(unshared.reshape(2, -1).max(axis=0) <= MOST_UNSHARED)

    both = words.take(np.append(left[aligned], right[aligned]))
    own = both.keep(
        ~is_in_sorted(
            np.tile(aligned, 2)[both.owners] << PAIR_BITS | both.codes, shared
        )
    )
    ours, theirs = own.across_halves()
    counts = np.array([unshared, unshared])
    for count, is_spelling in zip(
        counts,
        _are_spellings(words, rarity, own.codes[ours], own.codes[theirs]),
        strict=True,
    ):
        others = own.without(ours[is_spelling], theirs[is_spelling])
        count[np.append(aligned, aligned + size)] = others.counts
    return counts.reshape(2, 2, -1)


def _are_spellings(words: Column, rarity: Rarity, ours: Ints, theirs: Ints) -> Mask:
    """A word of four or more letters, with one edit.

    A code has no typos. The second answer also takes what may be one word: a word cut
    short, and two edits between words that are long or hardly occur. Two edits are not
    enough for the first, since they part Winchester from Manchester.
    """
    vocabulary, sizes = as_python(words.values), lengths(words.values)
    pair = (vocabulary[ours], vocabulary[theirs])
    has_digit = matches(words.values, r"\d")
    shorter, longer = np.sort(sizes[[ours, theirs]], axis=0)
    is_rare = rarity.counts[hashes.of_strings(words.values)] <= MOST_TEXTS_WITH_A_TYPO
    is_rare &= rarity.text_count >= LEAST_TEXTS
    is_cut_short = (
        (longer - shorter >= LEAST_CUT) & ~has_digit[ours] & ~has_digit[theirs]
    )
    is_cut_short &= pairwise(Prefix.similarity, *pair) == shorter
    edits = pairwise(OSA.distance, *pair)
    is_word = (longer >= 4) & ~(has_digit[ours] & has_digit[theirs])
    may_have_two = (longer >= 8) | (is_rare[ours] & is_rare[theirs])
    return np.array(
        [is_word & (edits <= 1), is_word & (edits <= 1 + may_have_two) | is_cut_short]
    )
