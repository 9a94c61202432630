"""Records of one name: when the other attributes tell them apart, and when they do not."""

from dataclasses import replace
from datetime import timedelta

import duckdb
import pytest

from testbed import generated
from testbed.generated import NAMESAKE_KINDS, Values, as_labelled, generate
from testbed.library import resolve_in_process
from testbed.scoring import Accuracy, merged_share

DISTINGUISHING = {
    generated.garments: {"colour", "size"},
    generated.invoices: {"amount", "invoice", "sent"},
    generated.departments: {"department"},
    generated.subscriptions: {"paid"},
    generated.remakes: {"year"},
    generated.fixtures: {"played"},
}


def distinguishing(table, resolved):
    roles = zip(sorted(table.attributes), resolved.fit.model.weights, strict=True)
    return {name for name, weights in roles if weights.role.is_distinguishing}


def f1(table):
    return table.score(resolve_in_process(table).clusters)


@pytest.mark.parametrize("kind", NAMESAKE_KINDS, ids=lambda kind: kind.__name__)
def test_what_tells_namesakes_apart_is_found_and_their_duplicates_too(kind):
    clean = generate(kind, 1500, duplicate_share=0)
    resolved = resolve_in_process(clean)
    assert distinguishing(clean, resolved) == DISTINGUISHING[kind]
    assert merged_share(resolved.clusters) < 0.01

    repeated = generate(kind, 1500, duplicate_share=0.1, seed=1)
    accuracy = Accuracy.of(resolve_in_process(repeated).clusters, repeated.records)
    assert accuracy.precision > 0.93
    assert accuracy.recall > 0.8


def test_a_stored_fit_finds_a_later_copy_of_one_variant():
    clean = generate(generated.garments, 1500, duplicate_share=0)
    fitted = resolve_in_process(clean)
    rows = clean.records.to_pylist()
    grown = as_labelled("grown", rows + rows[:1500:50], clean.attributes)
    resolved = resolve_in_process(grown, fitted)
    assert resolved.fit.fitted_at == fitted.fit.fitted_at
    assert grown.score(resolved.clusters) > 0.95


def test_the_parts_of_a_book_stay_apart_in_a_small_table():
    values, rows = Values(6), []
    for _ in range(100):
        title = " ".join(values.sample(values.fake.get_words_list(), 4))
        book = {"author": values.fake.name(), "year": values.randint(1990, 2015)}
        for part in values.choice([[""], [" first edition", " second edition"]]):
            rows.append(book | {"title": title + part, "true_entity": len(rows)})
    attributes = {"title": "text", "author": "text", "year": "category"}
    resolved = resolve_in_process(as_labelled("books", rows, attributes))
    assert merged_share(resolved.clusters) == 0


@pytest.mark.parametrize(
    "added",
    [
        {"batch": ("category", "hash(record_id) % 5")},
        {"system": ("category", "record_id::int < 600")},
        {
            "row_id": ("identifier", "md5(record_id)"),
            "loaded": ("datetime", "date '2024-01-01' + (hash(record_id) % 900)::int"),
        },
    ],
    ids=lambda added: "+".join(added),
)
def test_columns_that_say_whence_a_row_came_tell_nothing_apart(added):
    values = Values(2)
    names = [f"{values.word()} {values.word()}sen" for _ in range(600)]
    again = [values.mistyped(n) if values.random() < 0.2 else n for n in names]
    rows = [{"name": n, "true_entity": i % 600} for i, n in enumerate(names + again)]
    table = as_labelled("twice", rows, {"name": "organization_name"})
    columns = "".join(f", ({sql})::text as {name}" for name, (_, sql) in added.items())
    wider = replace(
        table,
        records=duckdb.from_arrow(table.records).select("*" + columns).to_arrow_table(),
        attributes=table.attributes | {name: each[0] for name, each in added.items()},
    )
    assert f1(wider) > 0.97


@pytest.mark.parametrize(
    "details",
    [{"system": "category"}, {"revenue": "number", "row": "identifier"}],
    ids="+".join,
)
def test_two_clean_lists_of_the_same_firms_are_joined(details):
    values = Values(7)
    names = [f"{values.word()} {values.word()}sen" for _ in range(300)]
    rows = [
        {"name": name, "true_entity": number, "source": source, "system": source}
        | {"revenue": values.randrange(10**6), "row": f"{values.random():.9f}"}
        for source in ("crm", "erp")
        for number, name in enumerate(names)
    ]
    assert (
        f1(as_labelled("lists", rows, {"name": "organization_name"} | details)) > 0.97
    )


@pytest.mark.parametrize("missing", ["colour", "size"])
def test_a_missing_detail_joins_no_two_titles(missing):
    table = generate(generated.garments, 800, duplicate_share=0)
    rows = table.records.to_pylist()
    rows[::10] = [row | {missing: None} for row in rows[::10]]
    clusters = resolve_in_process(as_labelled("gaps", rows, table.attributes)).clusters
    titles = {row["record_id"]: row["title"] for row in rows}
    found = {
        (row["cluster_id"], titles[row["record_id"]]) for row in clusters.to_pylist()
    }
    assert len(found) == len(dict(found))


def test_a_frequent_customer_is_one_person_whatever_each_order_adds():
    values = Values(3)
    customers = [
        {"name": (name := values.fake.name()), "true_entity": number}
        | {"email": f"{name.replace(' ', '.')}{number}@mail.example"}
        for number in range(100)
    ]
    rows = [
        values.skewed(customers) | {"ordered": str(values.day(2020, 2024))}
        for _ in range(2000)
    ]
    attributes = {"name": "person_name", "email": "email", "ordered": "datetime"}
    assert f1(as_labelled("orders", rows, attributes)) > 0.99


def test_titles_with_one_more_word_stay_apart_where_no_two_are_equal():
    values, rows = Values(4), []
    for _ in range(500):
        title, maker = f"{values.word()} {values.word()}", values.word()
        for ending in values.choice([[""], ["", " data", " tools"], ["", " manual"]]):
            rows.append(
                {"title": title + ending, "maker": maker, "true_entity": len(rows)}
            )
    table = as_labelled("family", rows, {"title": "text", "maker": "organization_name"})
    assert merged_share(resolve_in_process(table).clusters) < 0.01


@pytest.mark.parametrize("years_later", [0, 2], ids=["reworded", "sequel"])
def test_the_year_decides_what_a_title_with_words_added_is(years_later):
    values, rows = Values(6), []
    directors = [values.fake.name() for _ in range(400)]
    for number in range(1200):
        title, year = f"{values.word()} {values.word()}", values.randint(1950, 2020)
        film = {"title": title, "director": values.choice(directors), "year": year}
        rows.append(film | {"true_entity": number})
        if number % 8 == 0:
            rows.append(rows[-1] | {"title": values.mistyped(title)})
        if number % 10 == 1:
            other = {"title": f"{title} Returns", "year": year + years_later}
            rows.append(
                film | other | {"true_entity": -number if years_later else number}
            )
    attributes = {"title": "text", "director": "person_name", "year": "number"}
    assert f1(as_labelled("films", rows, attributes)) > 0.95


def test_payments_are_linked_by_a_near_amount_and_a_near_date():
    values, rows = Values(5), []
    for number in range(800):
        amount, day = 10 ** values.uniform(1, 4), values.day(2022, 2023)
        rows.append(
            {
                "source": "sent",
                "amount": round(amount, 2),
                "day": str(day),
                "true_entity": number,
            }
        )
        amount *= values.gauss(1, 0.005)
        day += timedelta(values.randrange(5))
        rows.append(
            rows[-1] | {"source": "booked", "amount": round(amount, 2), "day": str(day)}
        )
    table = as_labelled("payments", rows, {"amount": "number", "day": "datetime"})
    assert f1(replace(table, duplicate_free=("sent", "booked"))) > 0.9


PEOPLE = {"name": "person_name", "born": "birth_date", "street": "address"}


def people_living_alone(values, count):
    return [
        {
            "name": f"{values.fake.first_name()} {values.fake.last_name()}",
            "born": values.day(1935, 1980),
            "street": values.street(),
            "true_entity": number,
        }
        for number in range(count)
    ]


@pytest.mark.parametrize(
    ("count", "child_count", "duplicate_count"),
    [(1500, 200, 0), (1500, 15, 300), (60, 5, 10)],
)
def test_parents_and_children_of_one_name_and_home_stay_apart(
    count, child_count, duplicate_count
):
    values = Values(11)
    rows = people_living_alone(values, count)
    for parent in rows[:child_count]:
        born = parent["born"] + timedelta(values.randint(20 * 365, 40 * 365))
        rows.append(parent | {"born": born, "true_entity": len(rows)})
    rows += [
        row | {"street": values.mistyped(row["street"])}
        for row in values.sample(rows, duplicate_count)
    ]
    resolved = resolve_in_process(as_labelled("people", rows, PEOPLE))
    entity_count = len(set(resolved.clusters["cluster_id"].to_pylist()))
    assert abs(entity_count - count - child_count) <= 0.02 * child_count
    # A missed duplicate could hide a wrong merge in that count.
    clusters = resolved.clusters.sort_by("record_id")["cluster_id"].to_pylist()
    merged = sum(clusters[n] == clusters[count + n] for n in range(child_count))
    assert merged <= 0.02 * child_count


def test_wrong_birth_dates_are_not_taken_for_those_of_children():
    values = Values(12)
    rows = people_living_alone(values, 1500)
    for number, row in enumerate(rows[:600]):
        born = row["born"] if number % 8 else values.day(1935, 2005)
        rows.append(row | {"born": born, "street": values.mistyped(row["street"])})
    assert f1(as_labelled("people", rows, PEOPLE)) > 0.99


def test_a_unique_identifier_outweighs_a_birth_date_a_generation_apart():
    values = Values(13)
    rows = people_living_alone(values, 600)
    for row in rows[:200]:
        born = row["born"] + timedelta(values.randint(20 * 365, 40 * 365))
        rows.append(row | {"born": born, "true_entity": len(rows)})
    rows[-1]["true_entity"] = 199
    rows = [
        row | {"account": "A7919" if row["true_entity"] == 199 else None}
        for row in rows
    ]
    attributes = PEOPLE | {"account": {"type": "identifier", "unique": True}}
    table = as_labelled("people", rows, attributes)
    assert Accuracy.of(resolve_in_process(table).clusters, table.records).recall == 1
