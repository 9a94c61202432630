"""Seeded histories, in which each build that updates its tables must equal a full refresh."""

import random
import re
import shutil
import signal
from itertools import combinations

import pytest

from integration_tests.identity import histories
from integration_tests.identity.test_faults import STATEMENT, disturbed
from integration_tests.identity.test_random_histories import World
from testbed.project import Project

HISTORIES = 150
RUN = "run", "--select", "+tag:onefold_golden", "onefold__entities"
OUTPUTS = (
    "onefold__observations",
    "onefold__crosswalk",
    "onefold__entities",
    "onefold__members",
    "onefold__golden_records",
    "onefold__golden_values",
)
UPDATED = {
    "onefold__observations",
    "int_onefold__cleaned_records",
    "int_onefold__clusters",
    "int_onefold__numbered_members",
    "int_onefold__survivors",
}
# Before each build but the first, these are killed, each with changes of its own.
KILLS = [
    [],
    [("delete from", "onefold__observations"), ("delete from", "numbered_members")],
    [("int_onefold__survivors",), ("delete from", "int_onefold__clusters")],
]


class Sources:
    """Besides the worlds, now and then a town, a time, a place in the order or a score changes alone."""

    def __init__(self):
        self.worlds = {f"seed{n}": World(random.Random(n)) for n in range(HISTORIES)}
        self.chance, self.drawn = random.Random(0), {}
        for world in self.worlds.values():
            for _ in range(8):
                world.insert()

    def draw(self, options, *key):
        if key not in self.drawn or self.chance.random() < 0.02:
            self.drawn[key] = self.chance.choice(options)
        return self.drawn[key]

    def step(self, project):
        things, pairs = [], []
        for name, world in self.worlds.items():
            world.step(may_undo=world.last is not None)
            things += [self._thing(name, *record) for record in world.records.items()]
            for (left, ours), (right, theirs) in combinations(world.records.items(), 2):
                if set(ours) & set(theirs):
                    pairs.append(self._pair(name, left, right))
        judged = {name: world.judgements for name, world in self.worlds.items()}
        histories.load(project, {}, judged)
        project.load("things", things)
        project.load("pairs", pairs)

    def _thing(self, name, key, tokens):
        return {
            "id": f"{name}/{key}",
            "token": [f"{name}/{each}" for each in tokens],
            "town": self.draw(["Oslo", "OSLO", "Moss", None], name, key, "town"),
            "year": self.draw(range(2000, 2009), name, key, "year"),
            "place": self.draw(range(9), name, key, "place"),
        }

    def _pair(self, name, left, right):
        pair = {"score": self.draw([0.6, 0.7, 0.8, 0.9], name, left, right)}
        for side, key in (("left", left), ("right", right)):
            pair[f"{side}_source"] = "events" if histories.is_event(key) else "records"
            pair[f"{side}_key"] = f"{name}/{key}"
        return pair


def configure(project):
    source = {
        "relation": "source('raw', 'things')",
        "key": "id",
        "sequence": "place",
        "updated_at": "make_date(year, 1, 1)",
    }
    thing = {
        "attributes": {"token": "identifier", "town": "locality"},
        "sources": {
            "records": source | {"filter": "id not like '%/e%'"},
            "events": source | {"filter": "id like '%/e%'", "events": True},
        },
        "matchers": {
            "ours": {"kind": "external", "relation": "source('raw', 'pairs')"}
        },
        "resolvers": {"final": "components"},
        "survivorship": {"fields": {"token": "most_recent"}},
    }
    judged = "source('raw', 'judgements')"
    project.configure(
        {"entity_types": {"thing": thing}, "judgements": judged, "max_changed_share": 1}
    )


def run(project, *flags):
    finished = project.dbt(*RUN, *flags)
    assert finished.succeeded, finished.output
    return finished.output


def outputs(project):
    return {name: project.rows(f"from {name} order by all") for name in OUTPUTS}


def changed_counts(log):
    """How many rows each model says that it changed."""
    found = re.findall(r"\.(\w+) \.* ?\[(\d+) rows changed", log)
    return {name: int(count) for name, count in found if name in UPDATED}


@pytest.fixture(scope="module")
def updates(tmp_path_factory):
    """A project, and each update's log and outputs beside those of a full refresh in its place."""
    project, sources, found = Project(tmp_path_factory.mktemp("updated")), Sources(), []
    configure(project)
    sources.step(project)
    run(project)
    for kills in KILLS:
        for cues in kills:
            sources.step(project)
            exit_code, _ = disturbed(
                project, RUN, [STATEMENT, *cues], lambda process: process.kill()
            )
            assert exit_code == -signal.SIGKILL
        sources.step(project)
        pending = shutil.copy(project.database, project.folder / "pending")
        run(project, "--full-refresh")
        expected = outputs(project)
        shutil.copy(pending, project.database)
        found.append((run(project), outputs(project), expected))
    return project, found


def test_an_update_equals_a_full_refresh(updates):
    for log, updated, expected in updates[1]:
        assert changed_counts(log).keys() == UPDATED
        assert updated == expected


def test_an_update_leaves_the_other_rows_alone(updates):
    log, updated, _ = updates[1][0]
    counts = changed_counts(log)
    assert (
        0 < counts["onefold__observations"] < len(updated["onefold__observations"]) / 2
    )
    assert (
        0 < counts["int_onefold__survivors"] < len(updated["onefold__golden_records"])
    )


def test_a_build_with_no_change_only_compares_the_sources(updates):
    log = run(updates[0])
    assert not changed_counts(log)
    kept = set(re.findall(r"\.(\w+) \.* ?\[unchanged", log))
    assert UPDATED | {"int_onefold__matching", "int_onefold__driver_scores"} <= kept


def test_a_new_column_type_makes_the_tables_anew(updates):
    project = updates[0]
    project.load(
        "things", "select * replace (cast(place as double) as place) from raw.things"
    )
    assert "onefold__observations" not in changed_counts(run(project))
    assert project.rows(
        "select distinct typeof(record_sequence) from onefold__observations"
    ) == [("DOUBLE",)]
