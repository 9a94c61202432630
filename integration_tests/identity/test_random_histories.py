"""Hundreds of seeded histories, every step of which goes through dbt."""

import random
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import combinations

import networkx as nx
import pytest

from integration_tests.identity import histories
from integration_tests.identity.histories import Judgement, Naming, State, is_event

HISTORIES = 500
# The names and keys of each build. One that differs from the last declares it.
NAMINGS = [
    *[Naming()] * 2,
    Naming(source="rows"),
    *[Naming("item", "rows")] * 2,
    *[Naming("item", "rows", "/new")] * 2,
    Naming("thing", "entries", "/new"),
]
UNDONE_SHARE = 0.25
TOKENS = "abcdefgh"
VERDICTS = ("same", "different", "related")


def must_links(judgements):
    return [(left, right) for left, right, verdict in judgements if verdict == "same"]


def is_judged_apart(keys, judgements):
    return any(
        verdict != "same" and {left, right} <= keys
        for left, right, verdict in judgements
    )


@dataclass
class World:
    """What one history's user has in the warehouse."""

    chance: random.Random
    records: dict[str, list[str]] = field(default_factory=dict)
    deleted: dict[str, list[str]] = field(default_factory=dict)
    judgements: set[Judgement] = field(default_factory=set)
    last: tuple | None = None
    is_undone: bool = False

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

    def judge(self):
        keys = self.chance.sample(sorted(self.records | self.deleted), 2)
        judgements = self.judgements | {Judgement(*keys, self.chance.choice(VERDICTS))}
        bundles = nx.connected_components(nx.Graph(must_links(judgements)))
        if not any(is_judged_apart(bundle, judgements) for bundle in bundles):
            self.judgements = judgements

    def unjudge(self):
        self.judgements.difference_update(self._one_of(self.judgements))

    def step(self, may_undo):
        today = dict(self.records), set(self.judgements)
        self.is_undone = may_undo and self.chance.random() < UNDONE_SHARE
        if self.is_undone:
            known, (self.records, self.judgements) = (
                self.deleted | self.records,
                self.last,
            )
            self.deleted = {
                key: known[key] for key in known.keys() - self.records.keys()
            }
        else:
            self._change()
        self.last = today

    def _change(self):
        moves = [
            self.insert,
            self.edit,
            self.delete,
            self.bring_back,
            self.judge,
            self.unjudge,
        ]
        for move in self.chance.choices(moves, k=self.chance.randint(0, 6)):
            move()

    def groups(self):
        """The entities that a first build would give, if no records were judged apart."""
        graph = nx.Graph(must_links(self.applied_judgements()))
        graph.add_nodes_from(self._placed())
        for key, tokens in self.records.items():
            graph.add_edges_from((key, ("token", token)) for token in tokens)
        return {
            frozenset(component & self.records.keys())
            for component in nx.connected_components(graph)
        }

    def tokens_of(self, keys):
        return {token for key in keys for token in self.records[key]}

    def applied_judgements(self):
        placed = self._placed()
        return {each for each in self.judgements if {each.left, each.right} <= placed}

    def _placed(self):
        return {
            key for key, tokens in self.records.items() if tokens or not is_event(key)
        }

    def _tokens(self):
        return self.chance.sample(TOKENS, self.chance.choice([0, 1, 1, 1, 1, 2, 2]))

    def _one_of(self, keys):
        return self.chance.sample(sorted(keys), min(len(keys), 1))


@dataclass(frozen=True)
class Step:
    """One history across one build."""

    name: str
    world: World
    before: dict[str, frozenset[str]]
    after: dict[str, frozenset[str]]
    earlier: list[dict[str, frozenset[str]]]
    leads: dict[str, str | None]
    relatives: dict[str, list[str]]

    def id_of(self, key):
        return next(entity_id for entity_id, keys in self.after.items() if key in keys)

    def holders(self, entity_id):
        """The keys that had this id at any earlier build."""
        return frozenset().union(*(each.get(entity_id, ()) for each in self.earlier))

    def has_returns(self, keys):
        return bool((keys & self._known()).difference(*self.before.values()))

    def is_as_it_was(self, entity_id):
        """Whether the id has again just the records that it had before its last change."""
        now = self.before.get(entity_id)
        pasts = (each.get(entity_id) for each in reversed(self.earlier))
        former = next((keys for keys in pasts if keys != now), None)
        return self.after[entity_id] & self._known() == former

    def _known(self):
        return {key for each in self.earlier for old in each.values() for key in old}


def relatives_in_ledger(project):
    query = """
        select entity_id, list(related_entity_id) from onefold__ledger as created
        anti join onefold__ledger as later on created.seq = later.supersedes_seq
        where event_type = 'RELATIONSHIP_CREATED' group by entity_id
    """
    return dict(project.rows(query))


@pytest.fixture(scope="module")
def steps(shared_project):
    """Each build also replays the ledger, in test_ledger_rebuilds_state."""
    worlds = {f"seed{seed}": World(random.Random(seed)) for seed in range(HISTORIES)}
    for world in worlds.values():
        for _ in range(6):
            world.insert()
    found, pasts, written = [], {name: [{}] for name in worlds}, []
    written_under = {}
    for build, naming in enumerate(NAMINGS):
        last = NAMINGS[max(build - 1, 0)]
        formerly = last if last != naming else None
        histories.configure(
            shared_project, naming=naming, formerly=formerly, max_changed_share=1
        )
        for name, world in worlds.items():
            world.step(may_undo=build >= 2)
            for judgement in world.judgements:
                written_under.setdefault((name, judgement), naming)
        histories.load(
            shared_project,
            {name: world.records for name, world in worlds.items()},
            {name: world.judgements for name, world in worlds.items()},
            lambda *judgement: written_under[judgement],
        )
        shared_project.build()
        ledger, state = histories.ledger(shared_project), State.of(shared_project)
        assert ledger[: len(written)] == written
        written, relatives = ledger, relatives_in_ledger(shared_project)
        for name, world in worlds.items():
            past, now = pasts[name], state.entities(name)
            found.append(
                Step(name, deepcopy(world), past[-1], now, past, state.leads, relatives)
            )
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
    assert counts["RELATIONSHIP_REVOKED"] > 20


def test_the_groups_are_those_of_a_first_build(steps):
    """Where a group is cut is the resolver's choice, but every cut needs a judgement."""
    for step in steps:
        world, entities = step.world, nx.Graph()
        entities.add_nodes_from(step.after.values())
        for one, other in combinations(step.after.values(), 2):
            if world.tokens_of(one) & world.tokens_of(other):
                assert is_judged_apart(one | other, world.judgements), step.name
                entities.add_edge(one, other)
        rejoined = {
            frozenset().union(*parts) for parts in nx.connected_components(entities)
        }
        assert rejoined == world.groups(), step.name


def test_every_judgement_holds(steps):
    for step in steps:
        for left, right, verdict in step.world.applied_judgements():
            is_together = step.id_of(left) == step.id_of(right)
            assert is_together == (verdict == "same"), step.name


def test_a_judgement_shows_as_applied_if_both_records_have_an_entity(
    steps, shared_project
):
    last = steps[-HISTORIES:]
    expected = {
        (f"{step.name}/{left}", f"{step.name}/{right}", verdict)
        for step in last
        for left, right, verdict in step.world.applied_judgements()
    }
    query = """
        select replace(left_key, '/new', ''), replace(right_key, '/new', ''), verdict
        from onefold__judgements where is_applied
    """
    assert set(shared_project.rows(query)) == expected
    assert any(
        {each.left, each.right} <= step.world.records.keys()
        for step in last
        for each in step.world.judgements - step.world.applied_judgements()
    )


def test_the_ledger_relates_the_entities_that_are_judged_related(steps):
    for step in steps:
        judged = [
            (step.id_of(left), step.id_of(right))
            for left, right, verdict in step.world.applied_judgements()
            if verdict == "related"
        ]
        recorded = [
            (entity_id, relative)
            for entity_id in set(step.after).union(*step.earlier)
            for relative in step.relatives.get(entity_id, ())
        ]
        assert sorted(recorded) == sorted(judged), step.name


def test_undoing_a_build_brings_every_id_back(steps):
    undone = [step for step in steps if step.world.is_undone]
    assert sum(step.before.keys() != step.after.keys() for step in undone) > 200
    for step in undone:
        assert step.after == step.earlier[-2], step.name


def test_an_entity_that_neither_merges_nor_splits_keeps_its_id(steps):
    for step in steps:
        for entity_id, old in step.before.items():
            parts = [new for new in step.after.values() if new & old]
            if len(parts) == 1 and not step.has_returns(parts[0]):
                merged = [each for each in step.before.values() if each & parts[0]]
                if merged == [old] and not step.is_as_it_was(step.id_of(min(parts[0]))):
                    assert step.after.get(entity_id) == parts[0], step.name


def test_the_id_with_most_records_survives_a_merge(steps):
    for step in steps:
        for entity_id, new in step.after.items():
            if step.is_as_it_was(entity_id):
                continue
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
