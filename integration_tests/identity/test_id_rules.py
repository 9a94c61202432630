import json

import pytest

from integration_tests.identity import histories
from integration_tests.identity.histories import RELATION, State, judgements, records
from integration_tests.package.scenarios import assert_refused

# For each build: the records, the ids that they must have, and any judgements. "A=1,2"
# says that records 1 and 2 are entity A, and "B>A" that B is retired and leads to A. A
# letter that is new must be an id that is new.
SCENARIOS = {
    "join_then_bridge": [
        ("5:a 6:a 8:b", "A=5,6 B=8"),
        ("5:a 6:a 8:b 1:a", "A=1,5,6 B=8"),
        ("5:a 6:a 8:b 1:a 9:ab", "A=1,5,6,8,9 B>A"),
    ],
    "leave_and_edit": [
        ("1:a 2:a 3:a", "A=1,2,3"),
        ("2:a 3:a", "A=2,3"),
        ("2:z 3:z", "A=2,3"),
    ],
    "the_oldest_survives_a_tie": [
        ("2:b", "A=2"),
        ("1:a 2:b", "A=2 B=1"),
        ("1:b 2:b", "A=1,2 B>A"),
        ("1:a 2:b", "A=2 B=1"),
        ("1:a 2:a", "A=1,2 B>A"),
    ],
    "the_largest_survives_though_younger": [
        ("1:a", "A=1"),
        ("1:a 2:b 3:b", "A=1 B=2,3"),
        ("1:b 2:b 3:b", "B=1,2,3 A>B"),
    ],
    "bridge_deleted": [
        ("1:a 2:a 3:abq 4:b", "A=1,2,3,4"),
        ("1:a 2:a 4:b", "A=1,2 B=4"),
    ],
    "late_event": [
        ("1:a 2:a 3:b", "A=1,2 B=3"),
        ("1:a 2:a 3:b e1:ab", "A=1,2,3,e1 B>A"),
    ],
    "events_do_not_vote": [
        ("1:a 2:a 3:b e1:b e2:b e3:b", "A=1,2 B=3,e1,e2,e3"),
        ("1:b 2:b 3:b e1:b e2:b e3:b", "A=1,2,3,e1,e2,e3 B>A"),
        ("1:a 2:a 3:b e1:b e2:b e3:b", "A=1,2 B=3,e1,e2,e3"),
    ],
    "events_alone": [
        ("e1:a e2:a e3:a", "A=e1,e2,e3"),
        ("e1:z e2:a e3:a", "A=e2,e3 B=e1"),
        ("e1:z e2:a e3:a 1:a", "A=1,e2,e3 B=e1"),
        ("e1:z e2:a e3:a 1:z", "A=1,e1 B>A C=e2,e3"),
    ],
    "undo_after_growth": [
        ("1:a 2:a 3:b", "A=1,2 B=3"),
        ("1:a 2:a 3:b 4:ab", "A=1,2,3,4 B>A"),
        ("1:a 2:a 3:b 4:ab 5:b 6:b", "A=1,2,3,4,5,6 B>A"),
        ("1:a 2:a 3:b 5:b 6:b", "A=1,2 B=3,5,6"),
    ],
    "chain_of_merges": [
        ("1:a 2:b 3:b 4:c 5:c 6:c 7:c", "A=1 B=2,3 C=4,5,6,7"),
        ("1:b 2:b 3:b 4:c 5:c 6:c 7:c", "B=1,2,3 C=4,5,6,7 A>B"),
        ("1:c 2:c 3:c 4:c 5:c 6:c 7:c", "C=1,2,3,4,5,6,7 A>C B>C"),
        ("1:b 2:b 3:b 4:c 5:c 6:c 7:c", "B=1,2,3 C=4,5,6,7 A>B"),
        ("1:a 2:b 3:b 4:c 5:c 6:c 7:c", "A=1 B=2,3 C=4,5,6,7"),
    ],
    "chain_without_the_first_records": [
        ("1:a 2:b 3:b 4:c 5:c 6:c", "A=1 B=2,3 C=4,5,6"),
        ("1:b 2:b 3:b 4:c 5:c 6:c", "B=1,2,3 C=4,5,6 A>B"),
        ("2:c 3:c 4:c 5:c 6:c", "C=2,3,4,5,6 A>C B>C"),
        ("", "A> B> C>"),
        ("4:c", "C=4 A>C B>C"),
    ],
    "a_stray_does_not_take_a_merged_id": [
        ("1:a 2:a 3:a 4:a 5:b 6:b 7:b", "A=1,2,3,4 B=5,6,7"),
        ("1:a 2:a 3:a 4:a 5:a 6:a 7:a", "A=1,2,3,4,5,6,7 B>A"),
        ("1:a 2:a 3:a 4:a 5:a 6:a 7:z", "A=1,2,3,4,5,6 C=7 B>A"),
    ],
    "a_record_moves": [
        ("1:a 2:a 3:b 4:b 5:c 6:c", "A=1,2 B=3,4 C=5,6"),
        ("1:b 2:a 3:b 4:b 5:c 6:b", "A=2 B=1,3,4,6 C=5"),
    ],
    "vanish_and_return": [
        ("1:a 2:a", "A=1,2"),
        ("2:a", "A=2"),
        ("3:z", "B=3 A>"),
        ("1:a 3:z", "A=1 B=3"),
    ],
    "return_to_a_stand_in": [
        ("1:a 2:a", "A=1,2"),
        ("3:a", "B=3 A>"),
        ("1:a 2:a 3:a", "A=1,2,3 B>A"),
    ],
    "return_as_strangers": [
        ("1:a 2:a 3:a", "A=1,2,3"),
        ("1:a", "A=1"),
        ("1:a 2:z 3:z", "A=1 B=2,3"),
    ],
    "judged_same": [
        ("1:a 2:a 3:b 4:b 5:a", "A=1,2,5 B=3,4"),
        ("1:a 2:a 3:b 4:b 5:a", "A=1,2,3,4,5 B>A", "1 3 same"),
        ("1:a 2:a 3:b 4:b 5:a", "A=1,2,5 B=3,4"),
    ],
    "judged_related": [
        ("1:a 2:b 3:c 4:c", "A=1 B=2 C=3,4", "1 2 related"),
        ("1:a 2:b 3:c 4:c 5:a", "A=1,5 B=2 C=3,4", "1 2 related", "1 2 Related"),
        ("1:a 2:c 3:c 4:c 5:a", "A=1,5 C=2,3,4 B>C", "1 2 related"),
        ("1:a 2:c 3:c 4:c 5:a", "A=1,5 C=2,3,4 B>C"),
    ],
    "torn_between_two": [
        ("1:a 2:z 3:b", "A=1 B=2 C=3", "1 3 different"),
        ("1:a 2:ab 3:b", "A=1 B=2 C=3", "1 3 different"),
        ("1:a 2:z 3:b", "A=1 B=2 C=3", "1 3 different"),
    ],
}
BUILDS = max(map(len, SCENARIOS.values()))


@pytest.fixture(scope="module")
def states(shared_project):
    histories.configure(shared_project, resolver="consensus")
    found = []
    for build in range(BUILDS):
        things, judged = {}, {}
        for name, steps in SCENARIOS.items():
            notation, _, *verdicts = steps[min(build, len(steps) - 1)]
            things[name], judged[name] = records(notation), judgements(verdicts)
        histories.load(shared_project, things, judged)
        shared_project.build("--select", "package:onefold")
        found.append(State.of(shared_project))
    return found


def events(project, event_type, entity_id):
    query = "from onefold__ledger where event_type = ? and entity_id = ?"
    return [
        row | {"decision": json.loads(row["decision"])}
        for row in project.table(query, event_type, entity_id).to_pylist()
    ]


def record_id(project, key):
    query = "select record_id from onefold__crosswalk where record_key = ?"
    return project.rows(query, key)[0][0]


def shown(project, analysis, *arguments):
    run = project.dbt(
        "show", "--select", analysis, "--output", "json", "--limit", "-1", *arguments
    )
    return json.loads(run.output[run.output.index("{") :])["show"]


@pytest.mark.parametrize("name", SCENARIOS)
def test_ids(states, name):
    named = {}
    for (_, expected, *_), state in zip(SCENARIOS[name], states, strict=False):
        live = dict(each.split("=") for each in expected.split() if "=" in each)
        for letter, keys in live.items():
            named.setdefault(letter, state.ids[name][keys.split(",")[0]])
        assert len(set(named.values())) == len(named)
        assert state.entities(name) == {
            named[letter]: set(keys.split(",")) for letter, keys in live.items()
        }
        for letter, lead in (e.split(">") for e in expected.split() if ">" in e):
            assert state.leads[named[letter]] == named.get(lead)


def test_a_merge_cites_its_bridge_after_the_bridge_is_gone(states, shared_project):
    ids = states[0].ids["undo_after_growth"]
    (merge,) = events(shared_project, "ENTITY_MERGED", ids["3"])
    decision = merge["decision"]
    assert merge["related_entity_id"] == ids["1"]
    assert (decision["record_count"], decision["successor_record_count"]) == (1, 2)
    assert (merge["link_matcher"], merge["link_score"]) == ("shared", 1)
    fate = "select event_type, observation_id from onefold__ledger where record_id = ? order by seq"
    assert shared_project.rows(fate, merge["link_record_id"]) == [
        ("MEMBERSHIP_ACCEPTED", merge["link_observation_id"]),
        ("MEMBERSHIP_ENDED", merge["link_observation_id"]),
    ]


def test_the_first_commit_cites_a_link_for_all_but_lone_records(states, shared_project):
    ids = states[0].ids["join_then_bridge"]
    first = """
        select own.record_key, other.record_key, link_matcher from onefold__ledger as events
        join onefold__crosswalk as own using (record_id)
        left join onefold__crosswalk as other on link_record_id = other.record_id
        where events.entity_id in (?, ?) order by seq limit 3
    """
    five, six, eight = (f"join_then_bridge/{key}" for key in "568")
    assert set(shared_project.rows(first, ids["5"], ids["8"])) == {
        (five, six, "shared"),
        (six, five, "shared"),
        (eight, None, None),
    }


def test_a_split_names_its_part_and_a_deleted_value_is_in_no_table(
    states, shared_project
):
    ids = states[1].ids["bridge_deleted"]
    (split,) = events(shared_project, "ENTITY_SPLIT", ids["1"])
    assert (split["related_entity_id"], split["link_record_id"]) == (ids["4"], None)
    assert split["decision"]["member_count"] == 1
    everything = {
        name: str(shared_project.rows(f"from {schema}.{name}"))
        for schema, name in shared_project.rows(
            "select table_schema, table_name from information_schema.tables"
        )
    }
    assert "bridge_deleted/token-b" in everything["onefold__observations"]
    assert "bridge_deleted/token-q" not in str(everything)
    assert "bridge_deleted" not in everything["onefold__ledger"]


def test_a_judgement_is_cited_before_any_score(states, shared_project):
    ids = states[0].ids["judged_same"]
    (merge,) = events(shared_project, "ENTITY_MERGED", ids["3"])
    judged = [record_id(shared_project, f"judged_same/{key}") for key in "31"]
    assert [merge["decision"]["record_id"], merge["link_record_id"]] == judged
    assert (merge["link_decision"], merge["link_matcher"]) == ("JUDGED_SAME", None)
    cited = {
        (each["link_decision"] == "JUDGED_SAME", each["link_record_id"])
        for each in events(shared_project, "MEMBERSHIP_ACCEPTED", ids["1"])
        if each["related_entity_id"] == ids["3"]
    }
    assert cited == {(True, judged[1]), (False, judged[0])}


def test_a_relationship_follows_its_entities_until_it_is_removed(
    states, shared_project
):
    ids = states[0].ids["judged_related"]
    seqs, kinds, others, superseded, decisions = zip(
        *shared_project.rows(
            """
            select seq, event_type, related_entity_id, supersedes_seq, decision
            from onefold__ledger
            where event_type like 'RELATIONSHIP%' and entity_id = ? order by seq
            """,
            ids["1"],
        ),
        strict=True,
    )
    assert kinds == ("RELATIONSHIP_CREATED", "RELATIONSHIP_REVOKED") * 2
    assert others == (ids["2"], ids["2"], ids["3"], ids["3"])
    assert superseded == (None, seqs[0], None, seqs[2])
    (decision,) = set(decisions)
    assert json.loads(decision) == {
        "relation": RELATION,
        "record_id": record_id(shared_project, "judged_related/1"),
        "other_record_id": record_id(shared_project, "judged_related/2"),
    }
    assert "judged_" not in str(histories.ledger(shared_project))


def test_an_entity_is_provisional_while_it_is_contested(states, shared_project):
    changes = """
        select event_type, entity_state from onefold__ledger
        where entity_state is not null and entity_id = ? order by seq
    """
    assert shared_project.rows(changes, states[0].ids["torn_between_two"]["2"]) == [
        ("ENTITY_CREATED", "active"),
        ("ENTITY_DEMOTED", "provisional"),
        ("ENTITY_PROMOTED", "active"),
    ]


def test_the_analyses_show_a_past_state_and_the_last_changes(states, shared_project):
    ((first,),) = shared_project.rows(
        "select commit_id from onefold__ledger where seq = 1"
    )
    past = shown(
        shared_project, "onefold__state_at_commit", "--vars", f"onefold_commit: {first}"
    )
    assert sorted(row["entity_id"] for row in past) == sorted(
        each for ids in states[0].ids.values() for each in ids.values()
    )
    unknown = ("--select", "onefold__state_at_commit", "--vars", "onefold_commit: x")
    assert_refused(shared_project.dbt("show", *unknown), "has no commit 'x'")
    changes = shown(shared_project, "onefold__last_changes")
    assert {row["record_key"] for row in changes} == {
        None,
        "the_oldest_survives_a_tie/1",
        "chain_of_merges/1",
        "chain_without_the_first_records/4",
    }
