"""What holds of the learned matcher on any kind of table."""

from dataclasses import replace
from functools import cache
from itertools import islice

import duckdb
import pytest

from testbed import generated
from testbed.generated import KINDS, Values, as_labelled, generate
from testbed.library import resolve_in_process
from testbed.scoring import Accuracy, calibration, merged_share

SIZE = 700
EVERY_KIND = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
# Each is a type, and SQL on the first two attributes.
ADDED_COLUMNS = {
    "copy": (None, "{0}"),
    "copy as text": ("text", "{1}"),
    "concatenation": ("text", "concat_ws(' ', {0}, {1})"),
    "coarsening": ("category", "left({0}, 2)"),
    "constant": ("locality", "'Leeds'"),
    "noise": ("number", "('0x' || md5(record_id)[:3])::int"),
    "noise as text": ("text", "md5(record_id)[:5] || ' ' || md5(record_id)[6:11]"),
    "noise as a place": (
        "locality",
        "translate(md5(record_id)[:2], '0123456789', 'ghiklmnopr') || 'ton'",
    ),
    "row number": ("identifier", "record_id"),
}


def f1(table, **options):
    return table.score(resolve_in_process(table, **options).clusters)


@cache
def ordinary(kind):
    table = generate(kind, SIZE, duplicate_share=0.25, seed=1)
    return table, f1(table)


def only(table, *names):
    return replace(table, attributes={name: table.attributes[name] for name in names})


@EVERY_KIND
@pytest.mark.parametrize("column", ADDED_COLUMNS)
def test_saying_more_changes_little(kind, column):
    table, before = ordinary(kind)
    type, expression = ADDED_COLUMNS[column]
    added = f"*, {expression.format(*table.attributes)} as added"
    wider = replace(
        table,
        records=duckdb.from_arrow(table.records).select(added).to_arrow_table(),
        attributes=table.attributes
        | {"added": type or next(iter(table.attributes.values()))},
    )
    assert before > 0.97
    assert f1(wider) == pytest.approx(before, abs=0.02)


def test_a_repeat_counts_once_in_a_table_too_small_to_fit():
    table = generate(generated.households, 60, duplicate_share=0.2)
    rows = duckdb.from_arrow(table.records).select(
        "*, concat_ws(' ', given, family) as name"
    )
    attributes = table.attributes | {"name": "person_name"}
    wider = replace(table, records=rows.to_arrow_table(), attributes=attributes)
    ours, theirs = (
        resolve_in_process(each).scores["weight_bits"] for each in (table, wider)
    )
    assert sorted(theirs.to_pylist())[-5:] == pytest.approx(
        sorted(ours.to_pylist())[-5:], abs=0.01
    )


@EVERY_KIND
def test_a_table_with_no_duplicates_comes_back_whole(kind):
    table = generate(kind, SIZE, duplicate_share=0, seed=2)
    assert merged_share(resolve_in_process(table).clusters) < 0.005


@EVERY_KIND
@pytest.mark.parametrize("share", [0.05, 0.5, 0.9])
def test_any_share_of_duplicates_is_found(kind, share):
    assert f1(generate(kind, SIZE, share, seed=3)) > 0.95


@EVERY_KIND
def test_one_entity_may_hold_a_third_of_the_records(kind):
    table = generate(kind, SIZE, duplicate_share=0.15, seed=4, largest_share=1 / 3)
    clusters = resolve_in_process(table).clusters
    others = duckdb.from_arrow(table.records).filter("true_entity > 0").to_arrow_table()
    assert table.score(clusters) > 0.95
    assert Accuracy.of(clusters, others).f1 > 0.95


@pytest.mark.parametrize("type", ["organization_name", "text"])
@pytest.mark.parametrize("place", ["town", "point"])
def test_things_of_one_name_in_other_places_stay_apart(type, place):
    values, rows = Values(9), []
    names = [f"{values.word()} {kind}" for kind in ["School", "Park"] * 1500]
    for number in range(2000):
        point = f"{values.uniform(30, 48):.4f},{values.uniform(-120, -75):.4f}"
        row = {"name": values.choice(names), "town": values.word(), "point": point}
        rows.append(row | {"true_entity": number})
    attributes = {"name": type, place: {"town": "locality"}.get(place, "coordinates")}
    clean = resolve_in_process(as_labelled("clean", rows, attributes))
    assert merged_share(clean.clusters) < 0.01
    rows += [row | {"name": values.mistyped(row["name"])} for row in rows[:200]]
    assert f1(as_labelled("repeated", rows, attributes)) > 0.95


def test_a_fit_on_clean_people_finds_their_later_duplicates():
    values, attributes = Values(5), KINDS[generated.households]
    people = [
        row | {"true_entity": number}
        for number, row in enumerate(islice(generated.households(values), 1500))
    ]
    clean = resolve_in_process(as_labelled("clean", people, attributes))
    later = []
    for row in values.sample([row for row in people if len(row["family"]) > 4], 150):
        other = values.choice(["born", "email", "street", "postcode", "town"])
        stranger = next(generated.households(values))
        changed = values.choice([None, stranger[other]])
        later.append(row | {"family": values.mistyped(row["family"]), other: changed})
    table = as_labelled("grown", people + later, attributes)
    accuracy = Accuracy.of(resolve_in_process(table, clean).clusters, table.records)
    assert accuracy.recall >= 140 / 150
    assert accuracy.precision > 0.99


@pytest.mark.parametrize("is_duplicate_free", [False, True])
@pytest.mark.parametrize("type", ["person_name", "text"])
def test_a_name_alone_finds_typos_of_rare_values_and_leaves_common_ones(
    type, is_duplicate_free
):
    values = Values(6)
    rare = [f"{values.word()} {values.word()}sen" for _ in range(1200)]
    common = [row["name"] for row in islice(generated.namesakes(values), 600)]
    rows = [
        {"name": name, "true_entity": number, "source": "ab"[number % 6 == 5]}
        for number, name in enumerate(rare + common)
    ]
    rows += [
        row | {"name": values.mistyped(row["name"]), "source": "b"}
        for row in rows[:1200:6]
    ]
    table = as_labelled("names", rows, {"name": type})
    table = replace(table, duplicate_free=("a", "b") * is_duplicate_free)
    accuracy = Accuracy.of(resolve_in_process(table).clusters, table.records)
    assert accuracy.recall > 0.9
    assert accuracy.precision > 0.9


def test_duplicate_free_sources_overrule_the_prior_that_a_birth_date_agrees():
    values, attributes = Values(7), KINDS[generated.households]
    rows = []
    for number, row in enumerate(islice(generated.households(values), 400)):
        wrong = str(values.day(1940, 2010)) if number % 3 else row["born"]
        rows.append(row | {"true_entity": number, "source": "a"})
        rows.append(rows[-1] | {"source": "b", "born": wrong})
    table = replace(as_labelled("two", rows, attributes), duplicate_free=("a", "b"))
    assert f1(only(table, "given", "family", "born", "town")) > 0.95


def test_scores_mean_what_they_say_and_reach_certainty():
    table = generate(generated.households, 6000, duplicate_share=0.5, seed=8)
    thin = only(table, "given", "family", "town")
    ranges = calibration(thin.records, resolve_in_process(thin).scores).values()
    well_filled = [each for each in ranges if each[0] >= 100]
    assert len(well_filled) >= 3
    for count, score, share in well_filled:
        standard_error = (score * (1 - score) / count) ** 0.5
        assert abs(score - share) < 0.05 + 2 * standard_error

    scores = resolve_in_process(table).scores["score"].to_numpy()
    assert (scores >= 0.999).sum() > 0.9 * (scores >= 0.5).sum()
