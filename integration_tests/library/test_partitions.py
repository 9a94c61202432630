"""Every stage in many partitions, against the same stage in one."""

import logging
import random
import re

import duckdb
import numpy as np
import pyarrow as pa
import pytest

from integration_tests.library import builders
from integration_tests.library.warehouse import Warehouse
from onefold.engines.components import components
from onefold.engines.duckdb import DuckDB
from onefold.errors import OnefoldError
from onefold.matchers.learned import priors
from onefold.primitives import hashes
from onefold.primitives.graph import closure
from onefold.primitives.rows import PairRows
from onefold.records import limits
from onefold.settings import (
    CompositeMatcher,
    EntityType,
    ExternalMatcher,
    IdentifiersMatcher,
    LearnedMatcher,
    Resolver,
    Settings,
    Source,
    TargetField,
)
from onefold.stages.drivers import compare_drivers
from onefold.stages.evaluate import evaluate_resolvers
from testbed.differences import assert_same
from testbed.people import PEOPLE_ATTRIBUTES, generate_people

BOTH = ("a", "b")
TYPES = PEOPLE_ATTRIBUTES | {
    "note": "text",
    "tags": "identifier",
    "tenant": "category",
    "tax": "identifier",
}
COMPARED = (*PEOPLE_ATTRIBUTES, "note", "tags")


def field(name, match_type="fuzzy", by_frequency=False):
    return TargetField(
        name, match_type, 1, "zero", False, False, by_frequency, 0, 0, None
    )


def learned(left=BOTH, right=BOTH, **options):
    return LearnedMatcher(
        "auto", left, right, 0.5, "learned", COMPARED, (("city",),), **options
    )


def composite(*fields, left=BOTH, right=BOTH, most_pairs=10**9, **options):
    return CompositeMatcher(
        "alike", left, right, 0.75, "composite", fields, most_pairs, 10**6, **options
    )


NAMES = field("surname"), field("address", by_frequency=True)
SHARED = IdentifiersMatcher("shared", BOTH, BOTH, 1, "identifiers", ("email", "tags"))
SCENARIOS = {
    "learned beside fuzzy": {
        "matchers": [learned(), composite(field("tenant", "exact"), *NAMES)]
    },
    "rivals": {"matchers": [learned()], "duplicate_free": True},
    "linked tenants": {"matchers": [learned(("a",), ("b",))], "group_key": "tenant"},
    "one large block": {"matchers": [composite(*NAMES)], "kind": "components"},
    "array blocks": {
        "matchers": [composite(field("tags", "exact"), *NAMES, left=("a",)), SHARED],
        "group_key": "tenant",
    },
    "identifiers": {"matchers": [SHARED], "kind": "components", "duplicate_free": True},
    "through": {
        "matchers": [
            SHARED,
            learned(through="first"),
            composite(field("tenant", "exact"), *NAMES, through="first"),
            ExternalMatcher("given", BOTH, BOTH, 0.5, "external", through="first"),
        ]
    },
}


def settings_for(
    shard_size, matchers, kind="consensus", duplicate_free=False, group_key=None
):
    attributes = {
        name: builders.attribute(type, name, unique=name == "tax")
        for name, type in TYPES.items()
    }
    sources = {"a": Source("a", False, False), "b": Source("b", duplicate_free, False)}
    every = dict.fromkeys(each.name for each in matchers)
    later = dict.fromkeys(each.name for each in matchers if each.through)
    resolvers = {"final": Resolver("final", kind, later or every, every)}
    if later:
        resolvers["first"] = Resolver(
            "first", "components", {"shared": None}, {"shared": None}
        )
    by_name = {each.name: each for each in matchers}
    person = EntityType(
        "person", attributes, sources, by_name, resolvers, "final", group_key
    )
    return Settings({"person": person}, shard_size)


@pytest.fixture(scope="module")
def people():
    generator, rows = random.Random(3), []
    for row in generate_people(600, seed=8).to_pylist():
        entity = random.Random(row["true_entity"])
        tags = [f"tag{entity.randrange(900)}" for _ in range(3)]
        rows.append(
            row
            | {
                "note": f"{row['city']} customer since {(row['dob'] or '')[:4]}",
                "tags": generator.sample(tags, generator.randrange(3)),
                "tenant": entity.choice(["north", "north", "north", "south", None]),
                "tax": generator.choice(
                    [
                        None,
                        None,
                        f"T{entity.randrange(300)}",
                        f"T{generator.randrange(300)}",
                    ]
                ),
            }
        )
    copies = generator.choices(rows[:40], k=60)
    return rows + [
        row | {"record_id": f"copy{n}", "surname": (row["surname"] or "").upper()}
        for n, row in enumerate(copies)
    ]


@pytest.fixture(autouse=True)
def small_limits_and_any_order(monkeypatch):
    monkeypatch.setattr(priors, "LARGEST_BLOCK", 6)
    monkeypatch.setattr(priors, "PAIRS_AT_ANY_SIZE", 0)
    monkeypatch.setattr(priors, "ANCHORS", 300)
    monkeypatch.setattr(priors, "SAMPLED_PROFILES", 400)
    monkeypatch.setattr(priors, "RANDOM_PAIRS", 3000)
    to_arrow, generator = DuckDB.to_arrow, np.random.default_rng(0)

    def shuffling(self, table):
        rows = to_arrow(self, table)
        return rows.take(generator.permutation(len(rows)))

    monkeypatch.setattr(DuckDB, "to_arrow", shuffling)


def results_of(settings, people):
    warehouse = Warehouse(settings)
    ids = [row["record_id"] for row in people if row["tenant"] == "north"]
    for number, (left, right) in enumerate(zip(ids[:80:2], ids[1:80:2], strict=True)):
        warehouse.session.execute(
            "insert into judgements values ('person', md5($1), md5($2), $3, '');",
            [left, right, "same" if number % 2 else "different"],
        )
    warehouse.session.execute(
        "insert into external select 'person', 'given', md5(unnest($1)), md5(unnest($2)), unnest($3)",
        [ids[100:200], ids[150:250], [number / 100 for number in range(100)]],
    )
    warehouse.build(people, reuse=False, fits=None)
    warehouse.store(
        "labels",
        "select entity_type, record_id, true_entity::text as true_entity from observations",
    )
    warehouse.store("evaluation", evaluate_resolvers(warehouse.inputs()))
    warehouse.store(
        "members",
        f"""
        select *, cluster_id as unscored_driver_id,
            unnest({list(settings.entity_types["person"].matchers)}) as link_matcher
        from clusters where is_final and record_id != cluster_id
        """,
    )
    warehouse.store("drivers", compare_drivers(warehouse.inputs()))
    queries = {
        "fit": "select columns(* exclude (fitted_at)) from fits where fitted_at is not null",
        "frequencies": "select attribute_number, form, frequency from fits where form is not null",
        "scores": "from scores",
        "clusters": "select * exclude (digest) from clusters",
        "evaluation": "from evaluation",
        "drivers": "select * exclude (inputs_digest) from drivers",
    }
    return {
        name: warehouse.read(f"({query})").to_pylist()
        for name, query in queries.items()
    }


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_many_partitions_give_the_results_of_one(people, scenario):
    expected = results_of(settings_for(None, **SCENARIOS[scenario]), people)
    shard_size = 600 if scenario in ("one large block", "array blocks") else 250
    found = results_of(settings_for(shard_size, **SCENARIOS[scenario]), people)
    assert all(expected[name] for name in ("scores", "evaluation", "drivers"))
    assert_same(found, expected)


def test_a_block_that_is_split_is_refused_as_a_whole_one_is(people):
    matcher, messages = (
        composite(field("tenant", "exact"), *NAMES, most_pairs=20_000),
        [],
    )
    for shard_size in (None, 150):
        with pytest.raises(OnefoldError, match="tenant = 'north'") as refusal:
            Warehouse(settings_for(shard_size, [matcher])).build(
                people, reuse=False, fits=None
            )
        messages.append(str(refusal.value))
    assert messages[0] == messages[1]


@pytest.mark.parametrize("shape", ["chain", "star", "random"])
def test_components_take_few_rounds(shape, caplog):
    size, generator = 20_000, np.random.default_rng(0)
    left = np.arange(1, size)
    right = {
        "chain": left - 1,
        "star": left * 0,
        "random": generator.integers(size, size=size - 1),
    }[shape]
    ties = PairRows(left, right)[
        generator.random(size - 1) < (0.7 if shape == "random" else 1)
    ]
    nodes = hashes.of_numbers(np.arange(size))
    caplog.set_level(logging.INFO, "onefold")

    edges = pa.table({"left_node": nodes[ties.left], "right_node": nodes[ties.right]})
    found = components(DuckDB(duckdb.connect(), 50).from_arrow(edges)).to_arrow()
    by_node = dict(zip(*found.to_pydict().values(), strict=True))
    labels = [by_node.get(node, node) for node in nodes.tolist()]

    _, firsts, groups = np.unique(labels, return_index=True, return_inverse=True)
    assert (firsts[groups] == closure(size, ties.left, ties.right)).all()
    assert 0 < len(re.findall("round", caplog.text)) <= np.log2(size)


@pytest.mark.parametrize(
    ("limit", "remedy"),
    [
        ("MOST_ENTITY_RECORDS", "edge_distributions"),
        ("MOST_COLUMN_BYTES", "shard_size"),
    ],
)
def test_what_one_partition_cannot_hold_is_refused(people, monkeypatch, limit, remedy):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(OnefoldError, match=remedy):
        Warehouse(settings_for(None, [SHARED])).build(people, reuse=False, fits=None)
