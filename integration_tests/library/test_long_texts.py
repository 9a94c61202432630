"""Composite fields on long texts, whose pairs cost the product of their lengths."""

import random
from dataclasses import replace
from itertools import combinations

import pytest
from rapidfuzz.distance import Levenshtein

from integration_tests.library import builders
from integration_tests.library.test_composite import MATCHER, PLAIN
from onefold.errors import OnefoldError
from onefold.matchers import composite

FIELD = replace(PLAIN, field_name="body", weight=1)
BY_BODY = replace(
    MATCHER, left=("a",), right=("a",), least_score=0.7, max_block_pairs=50 * 10**9
)


def texts(count, length):
    """Each is an earlier one with up to half of its characters changed."""
    generator, found = random.Random(0), ["ab" * (length // 2)]
    while len(found) < count:
        share = generator.random() / 2
        found.append(
            "".join(
                generator.choice("abcdefghij") if generator.random() < share else c
                for c in generator.choice(found)
            )
        )
    return found


def match(bodies, field):
    records = builders.records({"body": bodies}, [0] * len(bodies))
    return composite.match(records, replace(BY_BODY, target_fields=(field,)))


def test_the_matches_are_those_of_comparing_every_pair():
    bodies = texts(40, 1200)
    links = match(bodies, FIELD)
    scores = {
        pair: Levenshtein.normalized_similarity(*(bodies[n] for n in pair))
        for pair in combinations(range(40), 2)
    }
    found = {
        tuple(sorted(pair)): score
        for *pair, score in zip(links.left, links.right, links.score, strict=True)
    }
    assert found == pytest.approx(
        {pair: score for pair, score in scores.items() if score >= 0.7}
    )
    assert 0 < len(found) < len(scores)


def test_more_work_than_the_limit_allows_is_refused():
    with pytest.raises(
        OnefoldError,
        match=r"texts so long that they cost .* raise the matcher's max_block_pairs",
    ):
        match(texts(60, 10_000), replace(FIELD, consider_term_frequency=True))
