"""Composite scores by the manual's definitions, one pair at a time."""

import math
import unicodedata
from datetime import datetime
from fractions import Fraction
from functools import cache

import jellyfish


def normal(text):
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@cache
def distance(a, b):
    if not a or not b:
        return len(a) + len(b)
    return min(
        distance(a[1:], b) + 1,
        distance(a, b[1:]) + 1,
        distance(a[1:], b[1:]) + (a[0] != b[0]),
    )


def spelling(a, b):
    return 1 - distance(a, b) / max(len(a), len(b))


def weighted_words(a, b, corpus):
    def weight(word):
        return math.log(
            (len(corpus) + 1) / sum(word in text.split() for text in corpus)
        )

    scored = [
        (weight(word), max(spelling(word, other) for other in theirs.split()))
        for ours, theirs in ((a, b), (b, a))
        for word in set(ours.split())
    ]
    return sum(weight * score for weight, score in scored) / sum(
        weight for weight, _ in scored
    )


def sounds(text):
    return [
        (word.isalpha() and word.isascii() and jellyfish.metaphone(word)) or word
        for word in text.split()
    ]


def bucket(text, granularity):
    day = datetime.fromisoformat(text).date()
    return {
        "Day": day,
        "Week": day.isocalendar()[:2],
        "Month": (day.year, day.month),
        "Year": day.year,
    }[granularity]


def value_score(field, a, b, corpus):
    match field.match_type:
        case "fuzzy":
            a, b = normal(a), normal(b)
            return max(
                weighted_words(a, b, corpus)
                if field.consider_term_frequency
                else spelling(a, b),
                field.pair_substrings and (a in b or b in a),
                field.pair_homophones and sounds(a) == sounds(b),
            )
        case "absolute" | "relative":
            a, b = Fraction(a), Fraction(b)
            scale = max(abs(a), abs(b)) if field.match_type == "relative" else 1
            return abs(a - b) <= Fraction(str(field.offset)) * scale
        case "offset":
            gap = datetime.fromisoformat(a) - datetime.fromisoformat(b)
            return abs(gap.total_seconds()) <= field.offset_seconds
        case "granularity":
            return bucket(a, field.granularity) == bucket(b, field.granularity)


def pair_score(fields, cells, left, right, corpora):
    """The composite score, or None if an exact field keeps the two apart."""
    total = weights = 0
    for field in fields:
        ours, theirs = cells[field.field_name][left], cells[field.field_name][right]
        if field.match_type == "exact":
            if set(ours).isdisjoint(theirs):
                return None
        elif (ours and theirs) or field.on_missing == "zero":
            scores = [
                value_score(field, a, b, corpora[field.field_name])
                for a in ours
                for b in theirs
            ]
            total += field.weight * max(scores, default=0)
            weights += field.weight
    if all(field.match_type == "exact" for field in fields):
        return 1
    return total / weights if weights else 0
