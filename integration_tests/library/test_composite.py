import random
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from integration_tests.library import builders
from integration_tests.library.composite_oracle import normal, pair_score
from onefold.errors import OnefoldError
from onefold.matchers import composite
from onefold.matchers.composite import formula, placement, search, sketch
from onefold.primitives.sets import Sets
from onefold.settings import CompositeMatcher, TargetField

WORDS = [
    "Ann",
    "anne",
    "Hanna",
    "Kathy",
    "cathy",
    "Inc",
    "inc",
    "12",
    "97",
    "李明",
    "Straße",
    "strasse",
    "aaaa",
]
PLAIN = TargetField("", "fuzzy", 1.0, "zero", False, False, False, 0, 0, None)
MATCHER = CompositeMatcher(
    "alike", ("a", "b"), ("a", "b"), 0.7, "composite", (), 10**9, 10**9
)


def random_text(rng):
    text = rng.choice([" ", "  "]).join(rng.choices(WORDS, k=rng.randint(1, 3)))
    return text + rng.choice(["", "", "", "s", "x"])


def random_number(rng):
    return rng.choice(["0", "-1", "0.9", "1", "1.1", "1.2", "90", "100", "111"])


def random_moment(rng):
    day = rng.choice(
        [
            "1969-12-28",
            "1969-12-29",
            "2023-12-31",
            "2024-01-01",
            "2024-01-07",
            "2024-02-01",
        ]
    )
    return f"{day} {rng.choice(['00:00:00', '00:01:00', '23:59:30'])}"


def random_field(rng, name):
    match_type = rng.choice(
        ["fuzzy"] * 5 + ["exact", "absolute", "relative", "offset", "granularity"]
    )
    field = TargetField(
        name,
        match_type,
        weight=rng.choice([0.1, 0.7, 1.0, 1.0, 3.0]),
        on_missing=rng.choice(["zero", "skip"]),
        pair_substrings=rng.random() < 0.3,
        pair_homophones=rng.random() < 0.3,
        consider_term_frequency=rng.random() < 0.3,
        offset=rng.choice([0, 0.1, 10]),
        offset_seconds=rng.choice([0, 60, 86_400]),
        granularity=rng.choice(["Day", "Week", "Month", "Year"]),
    )
    draw = {
        "fuzzy": random_text,
        "exact": lambda rng: rng.choice("xxxy"),
        "absolute": random_number,
        "relative": random_number,
    }
    return field, draw.get(match_type, random_moment)


def random_case(rng):
    size = rng.choice([2, 12, 45])
    fields, cells = [], {}
    for name in "pqr"[: rng.randint(1, 3)]:
        field, draw = random_field(rng, name)
        counts = rng.choice([[1], [0, 1, 1, 1], [0, 1, 2, 3]])
        fields.append(field)
        cells[name] = [
            [draw(rng) for _ in range(rng.choice(counts) if row else 1)]
            for row in range(size)
        ]
    matcher = replace(
        MATCHER,
        target_fields=tuple(fields),
        least_score=rng.choice([0, 0.5, 0.7, 0.85, 1]),
    )
    if rng.random() < 0.3:
        matcher = replace(matcher, left=("a",), right=("b",))
    return matcher, cells, [rng.randint(0, 1) for _ in range(size)]


def brute_force(matcher, cells, sides):
    corpora = {
        name: {normal(text) for cell in column for text in cell}
        for name, column in cells.items()
    }
    return {
        (left, right): score
        for left, right in combinations(range(len(sides)), 2)
        if matcher.left == matcher.right or len(sides[left] | sides[right]) == 2
        if (score := pair_score(matcher.target_fields, cells, left, right, corpora))
        is not None
        if score >= matcher.least_score - 1e-9
    }


@pytest.mark.parametrize("seed", range(400))
def test_matches_equal_comparing_every_pair(seed, monkeypatch):
    rng = random.Random(seed)
    # Tiny sizes send small inputs down every path that large ones take.
    monkeypatch.setattr(search, "SMALL_BLOCK", rng.choice([3, 3, 24]))
    monkeypatch.setattr(search, "TILE_HEIGHT", 7)
    monkeypatch.setattr(search, "TILE_WIDTH", 11)
    monkeypatch.setattr(search, "PAIRS_PER_BATCH", 50)
    monkeypatch.setattr(formula, "CROWDED_SHARE", rng.choice([0, 1]))
    monkeypatch.setattr(sketch, "OWN_SLOTS", rng.choice([2, sketch.OWN_SLOTS]))
    matcher, cells, sources = random_case(rng)

    records = builders.records(cells, sources)
    sides = [{source} for source in sources]
    if seed % 4 == 0:
        records, cells, sides = clustered(records, cells, sources, rng)

    links = composite.match(records, matcher)
    found = {
        (min(pair), max(pair)): score
        for *pair, score in zip(links.left, links.right, links.score, strict=True)
    }
    expected = brute_force(matcher, cells, sides)
    # Records that differ only in their other blocks form a star.
    telling = [
        cells[field.field_name]
        for field in matcher.target_fields
        if field.match_type != "exact" or max(map(len, cells[field.field_name])) == 1
    ]

    def by_values(pairs):
        return {
            frozenset(
                tuple(frozenset(column[row]) for column in telling) for row in pair
            )
            for pair in pairs
        }

    assert found == pytest.approx({pair: expected.get(pair) for pair in found})
    assert by_values(found) == by_values(expected)
    assert components_of(found) == components_of(expected)


def clustered(records, cells, sources, rng):
    """Random clusters of the records, with each one's pooled cells and sources."""
    labels = [rng.randrange(len(sources)) for _ in sources]
    firsts = [labels.index(label) for label in labels]
    groups = [
        [row for row, first in enumerate(firsts) if first == each]
        for each in sorted(set(firsts))
    ]
    pooled = {
        name: [[value for row in rows for value in column[row]] for rows in groups]
        for name, column in cells.items()
    }
    sides = [{sources[row] for row in rows} for rows in groups]
    entries = np.array([(row, side) for row, own in enumerate(sides) for side in own])
    clusters = builders.records(pooled, [0] * len(groups))
    held = Sets.of_entries(*entries.T, len(groups))
    return (
        replace(clusters, entity_type=records.entity_type, sources=held),
        pooled,
        sides,
    )


def components_of(pairs):
    return set(map(frozenset, nx.connected_components(nx.Graph(list(pairs)))))


def test_equal_records_are_a_star_and_not_every_pair():
    records = builders.records({"name": ["Ann"] * 1000}, [0] * 1000)
    matcher = replace(MATCHER, target_fields=(replace(PLAIN, field_name="name"),))
    assert len(composite.match(records, matcher)) == 999


@pytest.mark.parametrize(("limit", "message"), [(1000, "about"), (40_000, "or more")])
def test_too_many_matches_are_refused(limit, message):
    records = builders.records(
        {"name": [f"customer number {n}" for n in range(300)]}, [0] * 300
    )
    matcher = replace(
        MATCHER,
        target_fields=(replace(PLAIN, field_name="name"),),
        max_block_matches=limit,
    )
    with pytest.raises(
        OnefoldError, match=f"300 records and .*{message}.*max_block_matches"
    ):
        composite.match(records, matcher)


def test_too_many_combinations_of_exact_values_are_refused(monkeypatch):
    monkeypatch.setattr(placement, "MOST_EXTRA_PLACES", 10)
    records = builders.records({"p": [list("abcd")], "q": [list("wxyz")]}, [0])
    fields = [replace(PLAIN, field_name=name, match_type="exact") for name in "pq"]
    with pytest.raises(OnefoldError, match="several values of p, q"):
        composite.match(records, replace(MATCHER, target_fields=tuple(fields)))
