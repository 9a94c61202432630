import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from integration_tests.library import builders
from onefold.attributes import TYPES, comparison_of
from onefold.comparing.comparison import Comparison
from onefold.matchers.learned.comparisons.features import Feature
from onefold.matchers.learned.values.frequencies import Statistics
from onefold.primitives.counts import Counts
from onefold.records.cleaning import clean


def feature_of(type, values):
    attribute = builders.attribute(type)
    cleaned = clean(attribute, pa.array(values, pa.string())).values.to_pylist()
    column = builders.column(cleaned)
    statistics = Statistics.of(
        len(column.values), len(column), comparison_of(attribute)(column.values)
    )
    return Feature.of(attribute, column, statistics, Counts.none())


@pytest.mark.parametrize(
    ("type", "one", "other", "level"),
    [
        ("given_name", "Dr José", "Jose", "exact"),
        ("given_name", "William", "Bill", "nickname"),
        ("given_name", "W.", "William", "initial"),
        ("given_name", "Marguerite", "Margeurite", "typo"),
        ("family_name", "Odel Jr", "Odel Senior", "generation_differs"),
        ("family_name", "Verne-Lund", "Lund", "shared_word"),
        ("given_name", "Yu-Yen", "Yu-Hsiang", "similar"),
        ("person_name", "Verne, Ann", "Ann Verne", "exact"),
        ("person_name", "Ann M Verne", "Ann Verne", "middle_name_added"),
        ("person_name", "Ann M Verne", "Ann Marie Verne", "middle_name_added"),
        ("person_name", "Ana Sol Gil Ruiz", "Ana Gil Ruiz", "middle_name_added"),
        ("person_name", "Ana Gil Ruiz", "Ana Gómez Ruiz", "middle_name_differs"),
        ("person_name", "Ann M Verne", "Ann K Verne", "middle_name_differs"),
        ("person_name", "Ana Gil Ortega", "Ana Paz Ortgea", "similar"),
        ("person_name", "Verne Bob", "Robert Verne", "nickname"),
        ("person_name", "Ann Verne", "Piet Verne", "given_name_differs"),
        ("person_name", "李明", "王芳", "differs"),
        ("organization_name", "The Norvik Company Ltd", "NORVIK", "exact"),
        ("organization_name", "Norvik Ltd", "Norvik GmbH", "legal_form_differs"),
        ("organization_name", "Norvik Marine Supply", "NMS Inc.", "acronym"),
        ("organization_name", "Norvik Marine", "Norvik Marnie", "token_typo"),
        ("text", "Norden", "Nordenham", "similar_65"),
        ("organization_name", "Norvik Finance", "Norvik Capital", "qualifier_differs"),
        (
            "organization_name",
            "Norvik Growth Fund 12",
            "Norvik Growth Fund 13",
            "number_differs",
        ),
        (
            "organization_name",
            "Norvik Growth Fund II",
            "Norvik Growth Fund III",
            "number_differs",
        ),
        (
            "organization_name",
            "Norvik Marine Supply",
            "Norvik Dental Care",
            "qualifier_differs",
        ),
        ("organization_name", "Odel Air Hldgs Ltd", "Odel Air Ltd", "qualifier_added"),
        ("organization_name", "Odel Bau Verwaltung", "Odel Bau", "qualifier_added"),
        ("organization_name", "Odel Air Bidco", "Odel Air Midco", "qualifier_differs"),
        ("organization_name", "Odel Air Trustees", "Odel Air Trustee", "token_typo"),
        ("organization_name", "Norvik Fund A", "Norvik Fund B", "number_differs"),
        ("organization_name", "Norvik Europe", "Odel Europe", "brand_differs"),
        ("text", "Item 12", "Item 4078", "number_differs"),
        ("email", "ann+shop@x.example", "ann@x.example", "same_mailbox"),
        ("email", "ann81@x.example", "ann82@x.example", "number_differs"),
        ("email", "annverne@x.example", "annverne@x.exmaple", "host_typo"),
        ("phone", "+44 20 7946 0123", "020 7946 0123", "prefix_added"),
        ("phone", "415 555 0142 x1", "415 555 0142 x2", "extension_differs"),
        ("domain", "shop.norvik.co.uk", "norvik.co.uk", "same_site"),
        ("domain", "ann.github.io", "piet.github.io", "differs"),
        ("identifier", "123-45-678", "12345678", "punctuation_differs"),
        ("identifier", "aB3", "Ab3", "differs"),
        ("address", "12 North First Street", "12 N 1st St.", "exact"),
        ("address", "12 Elm Street Apt 4", "12 Elm St #5", "unit_differs"),
        ("address", "12 Elm Street", "14 Elm Street", "number_differs"),
        ("postcode", "02134-1001", "2134", "exact"),
        ("locality", "Hanover (Germany)", "Hanover", "part_of"),
        ("coordinates", "52.0,9.0", "52.018,9.0", "about_2_km"),
        ("coordinates", "0.5,179.9998", "0.5,-179.9998", "within_100_m"),
        ("birth_date", "1981-04-03", "1981-03-04", "day_month_swapped"),
        ("birth_date", "1981", "1981-03-04", "partial"),
        ("birth_date", "1954-11-20", "1981-03-04", "age_differs"),
        ("birth_date", "1954-03-04", "1981-03-04", "one_part_differs"),
        ("birth_date", "1954", "1981", "age_differs"),
        ("birth_date", "1974", "1981", "differs"),
        ("datetime", "2024-03-01 12:00", "2024-03-02 11:00", "about_a_day"),
        ("number", "100", "104", "about_4_percent"),
        ("category", "Baker", "baker", "exact"),
        ("text", "Sony PS-LX350H turntable", "sony PSLX350H Turntable", "exact"),
        (
            "text",
            "Sony turntable model 350",
            "Sony turntable model 410",
            "number_differs",
        ),
    ],
)
def test_levels_know_the_domain(type, one, other, level):
    feature = feature_of(type, [one, other])
    levels = feature.outcomes.levels[
        feature.compare(np.array([0, 1]), np.array([1, 0]))
    ]
    assert [feature.levels[each].name for each in levels] == [level, level]


SAMPLES = [
    "1981-04-03",
    "1981",
    "52.1,9",
    "7",
    "a@b.example",
    "b.example",
    "415 555 0142",
    "the",
    "Jr",
    "Ltd",
    "apt",
    "+",
    "李",
]


@pytest.mark.parametrize("type", TYPES)
@given(st.lists(st.sampled_from(SAMPLES) | st.text(max_size=8), max_size=6))
def test_any_values_have_keys_and_a_level(type, values):
    feature = feature_of(type, values)
    left, right = np.triu_indices(len(values))
    outcomes = feature.compare(left, right)
    has_both = feature.column.is_present[left] & feature.column.is_present[right]
    assert ((outcomes >= 0) == has_both).all()
    assert (outcomes < len(feature.outcomes) - 1).all()
    for key in feature.comparison.keys().values():
        assert len(key) == len(feature.column.values)


@given(st.lists(st.text("abé1 ", max_size=6), min_size=1), st.integers(0, 3))
def test_edits_are_exact_up_to_the_limit_and_for_insertions(values, most):
    left, right = np.triu_indices(len(values))
    found = Comparison(pa.array(values)).edits(left, right, most)
    for ours, theirs, edits in zip(left, right, found, strict=True):
        one, other = values[ours], values[theirs]
        true = OSA.distance(one, other)
        may_be_skipped = true > max(most, abs(len(one) - len(other)))
        assert edits == true or (may_be_skipped and edits == np.inf)
