"""Series of incremental builds, each against a full build with the same fit."""

import logging
import random
import re

import duckdb
import pyarrow as pa
import pytest

from benchmarks.people import PEOPLE_ATTRIBUTES, generate_people
from integration_tests.library import builders
from onefold.matchers.learned import planning
from onefold.settings import EntityType, LearnedMatcher, Resolver, Settings, Source
from onefold.stages import tables
from onefold.stages.clean import clean_records
from onefold.stages.cluster import ResolverInputs, cluster_records
from onefold.stages.earlier import Earlier
from onefold.stages.score import MatcherInputs, match_records

CAP, HUB_THRESHOLD = 6, 8
TYPES = PEOPLE_ATTRIBUTES | {"note": "text"}
PEOPLE = generate_people(900, seed=5).drop_columns("true_entity").to_pylist()
SCORE_COLUMNS = ", ".join(name for name in tables.SCORES.names)


def settings_for(duplicate_free):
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
    return Settings({"person": person})


class Warehouse:
    """The Python models, with the least SQL that can stand between them."""

    def __init__(self, settings):
        self.settings, self.session = settings, duckdb.connect()
        self.session.execute(
            """
            create table pairs (
                entity_type text, matcher text, left_id text, right_id text,
                score double, verdict text, description text
            )
            """
        )

    def build(self, rows, reuse, fits):
        sql, table = self.session.sql, self.session.table
        self.session.register("given", pa.Table.from_pylist(rows))
        observations = sql(
            """
            select
                * exclude (record_id),
                'person' as entity_type,
                if(hash(given.record_id) % 3 = 0, 'b', 'a') as source_name,
                given.record_id as record_key,
                md5(given.record_id) as record_id,
                md5(given::text) as observation_id,
                null::text[] as reported_by
            from given
            """
        )

        def earlier(name):
            return Earlier(
                self.session, name if reuse else None, fits, is_refit_wanted=False
            )

        self._store(
            "cleaned", clean_records(self.settings, observations, earlier("cleaned"))
        )
        hubs = sql(
            f"""
            select entity_type, 'email' as identifier_type, cleaned__email[1] as identifier_value
            from cleaned where len(cleaned__email) > 0 group by all having count(*) > {HUB_THRESHOLD}
            """
        )
        inputs = MatcherInputs(table("cleaned"), hubs, table("pairs"), table("pairs"))
        self._store(
            "matching", match_records(self.settings, inputs, earlier("matching"))
        )
        self._store("fits", sql("from matching where format_version is not null"))
        scores = sql(
            f"select {SCORE_COLUMNS} from matching where score is not null order by all"
        )
        inputs = ResolverInputs(table("cleaned"), hubs, scores, table("pairs"))
        clusters = cluster_records(self.settings, inputs)
        return scores.to_arrow_table(), clusters, len(hubs)

    def _store(self, name, rows):
        self.session.register("made", rows)
        self.session.execute(f"create or replace table {name} as from made")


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
    monkeypatch.setattr(planning, "LARGEST_BLOCK", CAP)
    monkeypatch.setattr(planning, "PAIRS_AT_ANY_SIZE", 0)
    caplog.set_level(logging.INFO, "onefold")
    return caplog


@pytest.mark.parametrize("seed", range(4))
def test_incremental_builds_equal_a_full_build_with_the_same_fit(seed, messages):
    generator, settings = (
        random.Random(seed),
        settings_for(duplicate_free=seed % 2 == 1),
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
        found = daily.build(rows, reuse=True, fits="fits")

        assert found == expected
        assert "keeps its fit" in messages.text
        assert 0 < int(re.search(r"compared (\d+)", messages.text)[1]) < all_pairs / 4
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
