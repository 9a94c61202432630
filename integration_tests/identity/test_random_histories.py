"""Hundreds of seeded histories, every step of which goes through dbt."""

import random
from collections import Counter
from dataclasses import dataclass, field

import networkx as nx
import pytest

from integration_tests.identity import histories
from integration_tests.identity.histories import State, is_event

HISTORIES = 500
BUILDS = 8
TOKENS = "abcdefgh"


@dataclass
class World:
    """What one history's user has in the warehouse."""

    chance: random.Random
    records: dict[str, list[str]] = field(default_factory=dict)
    deleted: dict[str, list[str]] = field(default_factory=dict)

    def insert(self):
        number = len(self.records) + len(self.deleted)
        self.records[f"{self.chance.choice('rrre')}{number}"] = self._tokens()

    def edit(self):
        for key in self._one_of(self.records):
            self.records[key] = self._tokens()

    def delete(self):
        for key in self._one_of(self.records):
            self.deleted[key] = self.records.pop(key)

    def bring_back(self):
        for key in self._one_of(self.deleted):
            self.records[key] = self.deleted.pop(key)

    def step(self):
        moves = [self.insert, self.edit, self.delete, self.bring_back]
        for move in self.chance.choices(moves, k=self.chance.randint(0, 4)):
            move()

    def groups(self):
        """The entities that a first build would give."""
        graph = nx.Graph()
        graph.add_nodes_from(key for key in self.records if not is_event(key))
        for key, tokens in self.records.items():
            graph.add_edges_from((key, ("token", token)) for token in tokens)
        return {
            frozenset(component & self.records.keys())
            for component in nx.connected_components(graph)
        }

    def _tokens(self):
        return self.chance.sample(TOKENS, self.chance.choice([0, 1, 1, 1, 1, 2, 2]))

    def _one_of(self, keys):
        return self.chance.sample(sorted(keys), min(len(keys), 1))


@dataclass(frozen=True)
class Step:
    """One history across one build."""

    name: str
    groups: set[frozenset[str]]
    before: dict[str, frozenset[str]]
    after: dict[str, frozenset[str]]
    earlier: list[dict[str, frozenset[str]]]
    leads: dict[str, str | None]

    def holders(self, entity_id):
        """The keys that had this id at any earlier build."""
        return frozenset().union(*(each.get(entity_id, ()) for each in self.earlier))

    def has_returns(self, keys):
        known = {key for each in self.earlier for old in each.values() for key in old}
        return bool((keys & known).difference(*self.before.values()))


@pytest.fixture(scope="module")
def steps(shared_project):
    """Each build also replays the ledger, in test_ledger_rebuilds_state."""
    worlds = {f"seed{seed}": World(random.Random(seed)) for seed in range(HISTORIES)}
    for world in worlds.values():
        for _ in range(6):
            world.insert()
    histories.configure(shared_project, max_changed_share=1)
    found, pasts, written = [], {name: [{}] for name in worlds}, []
    for _ in range(BUILDS):
        for world in worlds.values():
            world.step()
        histories.load(shared_project, {n: w.records for n, w in worlds.items()})
        shared_project.build()
        ledger, state = histories.ledger(shared_project), State.of(shared_project)
        assert ledger[: len(written)] == written
        written = ledger
        for name, world in worlds.items():
            past, now = pasts[name], state.entities(name)
            found.append(Step(name, world.groups(), past[-1], now, past, state.leads))
            pasts[name] = [*past, now]
    return found


def votes(keys):
    return sum(not is_event(key) for key in keys)


def test_the_histories_hold_every_kind_of_change(steps, shared_project):
    counts = Counter(
        shared_project.table("from onefold__ledger")["event_type"].to_pylist()
    )
    for kind in ("MERGED", "SPLIT", "RETIRED", "RESTORED", "REDIRECTED"):
        assert counts[f"ENTITY_{kind}"] > 20


def test_the_groups_are_those_of_a_first_build(steps):
    for step in steps:
        assert set(step.after.values()) == step.groups, step.name


def test_an_entity_that_neither_merges_nor_splits_keeps_its_id(steps):
    for step in steps:
        for entity_id, old in step.before.items():
            parts = [new for new in step.after.values() if new & old]
            if len(parts) == 1 and not step.has_returns(parts[0]):
                merged = [each for each in step.before.values() if each & parts[0]]
                if merged == [old]:
                    assert step.after.get(entity_id) == parts[0], step.name


def test_the_id_with_most_records_survives_a_merge(steps):
    for step in steps:
        for entity_id, new in step.after.items():
            for lost in step.before.keys() - step.after.keys():
                if step.leads[lost] == entity_id and not step.has_returns(new):
                    kept = step.before[entity_id] & new
                    assert votes(kept) >= votes(step.before[lost] & new), step.name


def test_a_larger_part_loses_the_id_only_to_take_an_older_one(steps):
    for step in steps:
        for entity_id in step.before.keys() & step.after.keys():
            old = step.before[entity_id]
            for other_id, part in step.after.items():
                is_larger = votes(part & old) > votes(step.after[entity_id] & old)
                if is_larger and not step.has_returns(step.after[entity_id]):
                    assert step.holders(other_id), step.name


def test_an_id_never_passes_to_strangers(steps):
    for step in steps:
        for entity_id, keys in step.after.items():
            holders = step.holders(entity_id)
            assert not holders or holders & keys, step.name


def test_a_retired_id_leads_to_an_entity_with_one_of_its_records(steps):
    for step in steps:
        present = frozenset().union(*step.after.values())
        last_members = {k: v for each in step.earlier for k, v in each.items()}
        for entity_id in last_members.keys() - step.after.keys():
            if last_members[entity_id] & present:
                heirs = step.after[step.leads[entity_id]]
                assert heirs & step.holders(entity_id), step.name
