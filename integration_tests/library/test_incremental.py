"""Series of incremental builds, each against a full build with the same fit."""

import logging
import random
import re

import pytest

from integration_tests.library import builders
from integration_tests.library.warehouse import HUB_THRESHOLD, Warehouse
from onefold.engines import Table, components
from onefold.matchers.learned import priors
from onefold.settings import EntityType, LearnedMatcher, Resolver, Settings, Source
from testbed.people import PEOPLE_ATTRIBUTES, generate_people

CAP = 6
TYPES = PEOPLE_ATTRIBUTES | {"note": "text"}
PEOPLE = generate_people(900, seed=5).drop_columns("true_entity").to_pylist()


def settings_for(duplicate_free, shard_size=None):
    attributes = {name: builders.attribute(type, name) for name, type in TYPES.items()}
    sources = {"a": Source("a", False, False), "b": Source("b", duplicate_free, False)}
    matcher = LearnedMatcher(
        "auto", ("a", "b"), ("a", "b"), 0.5, "learned", tuple(TYPES), (("email",),)
    )
    resolver = Resolver("final", "consensus", {"auto": None}, {"auto": None})
    person = EntityType(
        "person",
        attributes,
        sources,
        {"auto": matcher},
        {"final": resolver},
        "final",
        None,
    )
    return Settings({"person": person}, shard_size)


def person(row):
    return row | {"note": f"{row['city']} customer since {(row['dob'] or '')[:4]}"}


def change(rows, spare, step, generator):
    """Edits, deletes and inserts, and an email that swells past both limits and ebbs."""
    for place in generator.sample(range(len(rows)), 6):
        name = generator.choice(list(TYPES))
        rows[place] = rows[place] | {name: generator.choice(rows)[name]}
    for place in sorted(generator.sample(range(len(rows)), 4), reverse=True):
        spare.insert(generator.randrange(10), rows.pop(place))
    rows.extend(spare.pop(0) for _ in range(6))
    holders = (CAP, CAP + 1, HUB_THRESHOLD + 1, HUB_THRESHOLD, CAP - 1)[step]
    rows[:] = [row for row in rows if row["email"] != "desk@shop.example"]
    rows.extend(
        person(PEOPLE[number])
        | {"record_id": f"desk{number}", "email": "desk@shop.example"}
        for number in range(holders)
    )
    generator.shuffle(rows)


@pytest.fixture
def messages(caplog, monkeypatch):
    monkeypatch.setattr(priors, "LARGEST_BLOCK", CAP)
    monkeypatch.setattr(priors, "PAIRS_AT_ANY_SIZE", 0)
    caplog.set_level(logging.INFO, "onefold")
    return caplog


@pytest.mark.parametrize("seed", range(4))
def test_incremental_builds_equal_a_full_build_with_the_same_fit(
    seed, messages, monkeypatch
):
    if seed == 2:
        # The whole graph's components then take several rounds, and a few changed ones do not.
        monkeypatch.setattr(components, "EDGES_PER_RECORD", 1)
    if seed == 3:
        monkeypatch.setattr(Table, "task_count", lambda table: 3)
    generator, settings = (
        random.Random(seed),
        settings_for(
            duplicate_free=seed % 2 == 1, shard_size=400 if seed == 2 else None
        ),
    )
    people = list(map(person, generator.sample(PEOPLE, len(PEOPLE))))
    rows, spare = people[:800], people[800:]
    daily, hub_counts = Warehouse(settings), []
    daily.build(rows, reuse=False, fits=None)
    all_pairs = int(re.search(r"compared (\d+)", messages.text)[1])

    for step in range(5):
        change(rows, spare, step, generator)
        full = Warehouse(settings)
        full.session.register("stored", daily.session.table("fits").to_arrow_table())
        expected = full.build(rows[::-1], reuse=False, fits="stored")
        messages.clear()
        daily.change_counts.clear()
        found = daily.build(rows, reuse=True, fits="fits")

        assert found == expected
        assert "keeps its fit" in messages.text
        assert 0 < int(re.search(r"compared (\d+)", messages.text)[1]) < all_pairs / 4
        assert 0 < daily.change_counts["records"] < len(rows) / 10
        assert 0 < daily.change_counts["clusters"] < len(rows) / 2
        hub_counts.append(found[2])
    assert hub_counts[1] < hub_counts[2] > hub_counts[3]


def test_a_value_that_surges_after_the_fit_stops_counting_as_rare(messages):
    warehouse, rows = (
        Warehouse(settings_for(duplicate_free=False)),
        list(map(person, PEOPLE)),
    )
    warehouse.build(rows, reuse=False, fits=None)

    def bits_of_office(holders):
        twins = [rows[0] | {"record_id": f"twin{n}", "note": str(n)} for n in range(2)]
        moved = [
            row | {"address": "1 New Office Way"} for row in [*twins, *rows[1:holders]]
        ]
        warehouse.build([*moved, *rows[holders:]], reuse=True, fits="fits")
        return warehouse.session.sql(
            """
            select attribute_bits[1] from matching
            where list_has_all([left_id, right_id], [md5('twin0'), md5('twin1')])
            """
        ).fetchall()[0][0]

    assert bits_of_office(1) > bits_of_office(130) + 1
    assert messages.text.count("keeps its fit") == 2


def test_a_plan_made_on_no_duplicates_finds_later_ones(messages):
    people = generate_people(1500, seed=6)
    singles = {row["true_entity"]: row for row in people.to_pylist()}
    rows = [person(row) for row in singles.values()]
    warehouse = Warehouse(settings_for(duplicate_free=False))
    warehouse.build(rows, reuse=False, fits=None)
    complete = [row for row in rows if all(row.values())][:60]
    copies = [
        row | {"record_id": f"copy{row['record_id']}", name: None}
        for row, name in zip(complete, [*TYPES] * 8, strict=False)
    ]
    _, clusters, _ = warehouse.build(rows + copies, reuse=True, fits="fits")
    assert "keeps its fit" in messages.text
    assert len(clusters["cluster_id"].unique()) <= len(rows) + 1
