"""Measures for strings."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import LCSseq, Levenshtein

from onefold.comparing.wording import Rarity
from onefold.comparing.words import sounds, words_of
from onefold.matchers.composite.measure import Measure, Tile, reduce_runs
from onefold.matchers.composite.sketch import sketches
from onefold.primitives import hashes
from onefold.primitives.arrays import Floats, Ints, encode
from onefold.primitives.strings import (
    Strings,
    as_python,
    fold_case,
    lengths,
    tidy,
)
from onefold.settings import TargetField


def spellings(written: Strings) -> Strings:
    return fold_case(tidy(written))


def word_rarity(distinct_spellings: Strings) -> Rarity:
    return Rarity(len(distinct_spellings), words_of(distinct_spellings).count_rows())


def fuzzy_measure(
    written: Strings, field: TargetField, rarity: Rarity | None, least: float
) -> Measure:
    """Words are as rare as they are in `written`, unless a `rarity` is given."""
    text = Spelling(spellings(written), least)
    measures: list[Measure] = [
        WeightedWords(text, rarity or word_rarity(text.text.unique()))
        if field.consider_term_frequency
        else text
    ]
    if field.pair_substrings:
        measures.append(Containment(text))
    if field.pair_homophones:
        measures.append(Sound(text))
    return BestOf(measures) if len(measures) > 1 else measures[0]


class Spelling(Measure):
    """1 - Levenshtein distance / longer length."""

    def __init__(self, text: Strings, least: float = 0) -> None:
        """A score below `least` may be given as 0, which is much quicker for long texts."""
        self.text, self._least = text, least
        self.strings = as_python(text)
        self.lengths = lengths(text)

    @cached_property
    def _sketches(self) -> NDArray[np.uint16]:
        return sketches(self.strings, self.lengths)

    def sketch(self, codes: Ints, over_length_to: float = 0) -> Tile:
        """Sketches, each divided by a power of its string's length."""
        scales = self.lengths[codes, np.newaxis].astype(np.float32) ** -over_length_to
        return np.asarray(self._sketches[codes] * scales, np.float32)

    def score(self, left: Ints, right: Ints) -> Floats:
        ours, theirs = self.strings[left].tolist(), self.strings[right].tolist()
        scores = process.cpdist(
            ours,
            theirs,
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=self._least,
            dtype=np.float64,
        )
        return np.asarray(scores)

    def rough_tile(self, rows: Ints, columns: Ints) -> Tile:
        # The geometric mean of two lengths is at most the longer one.
        return self.sketch(rows, 0.5) @ self.sketch(columns, 0.5).T

    def close_tile(self, rows: Ints, columns: Ints) -> Tile:
        return self.tile_of(Levenshtein.normalized_similarity, rows, columns)

    def tile_of(self, scorer: Callable[..., float], rows: Ints, columns: Ints) -> Tile:
        ours, theirs = self.strings[rows].tolist(), self.strings[columns].tolist()
        return process.cdist(ours, theirs, scorer=scorer, dtype=np.float32)


class Containment(Measure):
    """1 if one string contains the other."""

    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling

    def score(self, left: Ints, right: Ints) -> Floats:
        strings, sizes = self._spelling.strings, self._spelling.lengths
        is_left_shorter = sizes[left] <= sizes[right]
        shorter = np.where(is_left_shorter, left, right)
        longer = np.where(is_left_shorter, right, left)
        contains = np.frompyfunc(str.__contains__, 2, 1)
        return np.asarray(contains(strings[longer], strings[shorter]), np.float64)

    def rough_tile(self, rows: Ints, columns: Ints) -> Tile:
        shared = self._spelling.sketch(rows) @ self._spelling.sketch(columns).T
        return self._covers_shorter(shared, rows, columns)

    def close_tile(self, rows: Ints, columns: Ints) -> Tile:
        shared = self._spelling.tile_of(LCSseq.similarity, rows, columns)
        return self._covers_shorter(shared, rows, columns)

    def _covers_shorter(self, shared: Tile, rows: Ints, columns: Ints) -> Tile:
        sizes = self._spelling.lengths
        shorter = np.minimum.outer(sizes[rows], sizes[columns], dtype=np.float32)
        return np.asarray(shared >= shorter, np.float32)


class Sound(Measure):
    """1 if two strings sound alike word by word."""

    def __init__(self, spelling: Spelling) -> None:
        self._sounds = encode(sounds(spelling.text))

    def score(self, left: Ints, right: Ints) -> Floats:
        return np.asarray(self._sounds[left] == self._sounds[right], np.float64)

    def close_tile(self, rows: Ints, columns: Ints) -> Tile:
        is_alike = np.equal.outer(self._sounds[rows], self._sounds[columns])
        return np.asarray(is_alike, np.float32)


class WeightedWords(Measure):
    """Each word's best spelling score in the other string, weighted by its rarity.

    A word weighs ln((n + 1) / k) when k of the n distinct strings have it. The score
    is the weighted mean over the words of both strings.
    """

    def __init__(self, spelling: Spelling, rarity: Rarity) -> None:
        self._words = words_of(spelling.text)
        self._vocabulary = Spelling(self._words.values)
        counts = rarity.counts[hashes.of_strings(self._words.values)].clip(min=1)
        self._weights = np.log((rarity.text_count + 1) / counts)[self._words.codes]
        self._totals = np.bincount(self._words.owners, self._weights)

    def score(self, left: Ints, right: Ints) -> Floats:
        found = self._found(left, right) + self._found(right, left)
        return found / (self._totals[left] + self._totals[right])

    def _found(self, ours: Ints, theirs: Ints) -> Floats:
        words = self._words
        pairs, entries = words.entries(ours)
        askers, others = words.entries(theirs[pairs])
        scores = self._vocabulary.score(
            words.codes[entries[askers]], words.codes[others]
        )
        best = np.zeros(len(entries))
        np.maximum.at(best, askers, scores)
        found = np.bincount(pairs, best * self._weights[entries], len(ours))
        return found.astype(np.float64)

    def rough_tile(self, rows: Ints, columns: Ints) -> Tile:
        # A word scores at most the share of its characters that the other string has.
        (row_needs, row_stock), (column_needs, column_stock) = map(
            self._needs_and_stock, (rows, columns)
        )
        found = row_needs @ column_stock.T + row_stock @ column_needs.T
        return self._over_totals(found, rows, columns)

    def _needs_and_stock(self, codes: Ints) -> tuple[Tile, Tile]:
        owners, entries = self._words.entries(codes)
        words = self._words.codes[entries]
        weights = self._weights[entries, np.newaxis].astype(np.float32)
        return (
            reduce_runs(np.add, self._vocabulary.sketch(words, 1) * weights, owners, 0),
            reduce_runs(np.maximum, self._vocabulary.sketch(words), owners, 0),
        )

    def close_tile(self, rows: Ints, columns: Ints) -> Tile:
        (down, ours), (across, theirs) = map(self._words.entries, (rows, columns))
        codes, weights = self._words.codes, self._weights.astype(np.float32)
        scores = self._vocabulary.close_tile(codes[ours], codes[theirs])
        our_best = (
            reduce_runs(np.maximum, scores, across, 1) * weights[ours, np.newaxis]
        )
        their_best = reduce_runs(np.maximum, scores, down, 0) * weights[theirs]
        found = reduce_runs(np.add, our_best, down, 0)
        found += reduce_runs(np.add, their_best, across, 1)
        return self._over_totals(found, rows, columns)

    def _over_totals(self, found: Tile, rows: Ints, columns: Ints) -> Tile:
        totals = np.add.outer(
            self._totals[rows], self._totals[columns], dtype=np.float32
        )
        return np.asarray(found / totals, np.float32)


class BestOf(Measure):
    def __init__(self, measures: list[Measure]) -> None:
        self._measures = measures

    def score(self, left: Ints, right: Ints) -> Floats:
        scores = [measure.score(left, right) for measure in self._measures]
        return np.asarray(np.maximum.reduce(scores))

    def rough_tile(self, rows: Ints, columns: Ints) -> Tile:
        tiles = [measure.rough_tile(rows, columns) for measure in self._measures]
        return np.asarray(np.maximum.reduce(tiles))

    def close_tile(self, rows: Ints, columns: Ints) -> Tile:
        tiles = [measure.close_tile(rows, columns) for measure in self._measures]
        return np.asarray(np.maximum.reduce(tiles))
