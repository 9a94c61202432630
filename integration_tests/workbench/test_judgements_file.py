import csv
import io
import os
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from onefold.errors import OnefoldError
from onefold.inspection.reading.records import RecordName
from onefold.workbench.judgements.conflicts import contradicting, displaced
from onefold.workbench.judgements.file import Change, ConsentError, JudgementsFile
from onefold.workbench.judgements.judgement import (
    COLUMNS,
    SCHEMA,
    Answer,
    Judgement,
    judgements_of,
)
from onefold.workbench.judgements.question import Question, Reply
from onefold.workbench.seeds.file import SeedFile
from onefold.workbench.seeds.names import Names
from onefold.workbench.seeds.table import Table, parse, render

HEADER = ",".join(COLUMNS)
ROW = "person,crm,1,crm,2,same,,checked,steward"
PIECES = [*"a1'\",;\t\n\r=+-@ é李", "007", "Null", "\r\n"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


def name(key):
    return RecordName("person", "crm", str(key))


def judgement(left, right, verdict="same", relation="", reason="checked"):
    return Judgement(name(left), name(right), verdict, relation, reason, "steward")


def answer(*arguments):
    return Answer.of([judgement(*arguments)])


def table(*judgements):
    return Table(list(COLUMNS), [each.cells for each in judgements], [])


@pytest.fixture
def seed(tmp_path):
    return SeedFile(tmp_path / "seeds" / "judgements.csv", tmp_path / "lock", SCHEMA)


@pytest.fixture
def file(seed):
    return JudgementsFile(seed, Names({}, lambda _: ()))


def save(seed, content):
    seed.path.parent.mkdir(exist_ok=True)
    seed.path.write_bytes(content.encode() if isinstance(content, str) else content)


@given(TEXTS, TEXTS, st.sampled_from(",;\t"))
def test_any_text_comes_back_exactly_even_through_a_spreadsheet(key, reason, separator):
    written = table(judgement(key, "007", reason=reason))
    content = render(written, ",")
    assert parse(content, SCHEMA, ",") == written

    saved = io.StringIO()
    rows = csv.reader(io.StringIO(content.decode(), newline=""))
    csv.writer(saved, delimiter=separator).writerows(rows)
    content = saved.getvalue().encode("utf-8-sig")
    assert parse(content, SCHEMA, ",").rows == written.rows


@given(TEXTS, TEXTS, st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_whichever_separator_is_expected(key, reason, separator):
    text = render(table(judgement(key, 2, reason=reason)), ",").decode()
    for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator):
        assert not [cell for cell in row if re.match(r" *[=+\-@]", cell)]


@pytest.mark.parametrize(
    "key", ["007", "1e5", "9007199254740993", "1.50", "3-4", "Null", "TRUE", "Mar-1"]
)
def test_keys_that_a_spreadsheet_would_change_are_marked_as_text(key):
    text = render(table(judgement(key, 1042)), ",").decode()
    assert f'"crm","\'{key}","crm","1042"' in text


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (f"\ufeff{HEADER}\r\n{ROW}\r\n", None),
        (f"{HEADER}\r{ROW}", None),
        (f"{HEADER}\n\n,,,,,,,,\n{ROW}\n,,,,,,,,\n", None),
        (f"{HEADER.title().replace('_', ' ')}\n{ROW.replace('same', ' Same')}", None),
        (f"{HEADER},,\n{ROW},,\n", None),
        (f"{HEADER}\n{ROW}\n".replace(",", ";"), "has semicolons between its columns"),
        (f"Our answers,,\n\n{HEADER}\n{ROW}\n", "has lines above its header"),
        (f"{HEADER}\n{ROW},,\n", "has rows of uneven length"),
        (f"{HEADER}\n{ROW}\n".encode("utf-16"), "is saved as UTF-16"),
    ],
)
def test_a_file_that_a_spreadsheet_saved_loads_and_is_tidied(
    file, seed, content, problem
):
    save(seed, content)
    assert judgements_of(file.read()) == [judgement(1, 2)]
    assert seed.read().load_problems == ([problem] if problem else [])
    file.apply(Change())
    assert seed.path.read_bytes() == f"{HEADER}\n{ROW}\n".encode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{HEADER}\n{ROW}é\n".encode("cp1252"), "line 2 is not UTF-8"),
        (ROW, "no header"),
        (HEADER.replace(",verdict", ""), "lacks verdict"),
        (f"{HEADER},Reason", "reason twice"),
        (f"{HEADER}\n{ROW}\n{ROW.replace('same', 'yes')}", "line 3 has the verdict"),
        (f"{HEADER}\n{ROW.replace('checked', 'a, b')}", "line 2 has a cell under no"),
        (f'{HEADER}\n{ROW}\n"{ROW}\n{ROW}', "line 3 is not valid CSV"),
        (f"{HEADER}\n<<<<<<< HEAD\n{ROW}\n", "line 2 begins a merge conflict"),
    ],
)
def test_a_file_that_cannot_be_read_is_explained_and_left_alone(
    file, seed, content, cause
):
    save(seed, content)
    before = seed.path.read_bytes()
    with pytest.raises(OnefoldError, match=cause):
        file.apply(Change([answer(3, 4)]))
    assert seed.path.read_bytes() == before


def test_added_columns_their_order_and_the_permissions_are_kept(file, seed):
    save(seed, f"Ticket,{HEADER}\nT-1,{ROW}\n")
    seed.path.chmod(0o640)
    made = file.apply(Change([answer(3, 4)], file.read()))
    file.apply(made.inverse)
    assert seed.path.read_text() == f"Ticket,{HEADER},answer_id\nT-1,{ROW},\n"
    assert seed.path.stat().st_mode & 0o777 == 0o640


def test_answers_given_at_once_are_all_kept(file):
    answers = [answer(number, -number) for number in range(1, 25)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda each: file.apply(Change([each])), answers))
    assert set(judgements_of(file.read())) == set(judgements_of(answers))


def test_an_edit_by_hand_during_a_write_is_kept(file, seed, monkeypatch):
    save(seed, HEADER)
    monkeypatch.setattr(os, "fsync", lambda _: save(seed, f"{HEADER}\n{ROW}"))
    file.apply(Change([answer(3, 4)]))
    assert judgements_of(file.read()) == [judgement(1, 2), judgement(3, 4)]


def test_a_write_that_fails_leaves_the_file_whole(file, seed, monkeypatch):
    def fill_the_disk(_):
        raise OSError(28, "No space left on device")

    save(seed, f"{HEADER}\n{ROW}")
    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(OnefoldError, match="No space left"):
        file.apply(Change([answer(3, 4)]))
    assert [each.read_text() for each in seed.path.parent.iterdir()] == [
        f"{HEADER}\n{ROW}"
    ]


def test_an_earlier_answer_is_replaced_whole_and_only_with_consent(file):
    merge = Answer.of([judgement(1, 2), judgement(2, 3), judgement(2, 4)])
    earlier = [merge, answer(8, 9)]
    file.apply(Change(earlier))
    change = Change([answer(3, 1, "different")])
    with pytest.raises(ConsentError) as refusal:
        file.apply(change)
    assert refusal.value.replaced == [merge]
    assert file.read() == earlier

    made = file.apply(change, refusal.value.consents)
    assert file.read() == [earlier[1], *change.added]
    assert file.apply(change) == Change([], [])
    file.apply(made.inverse)
    assert file.read() == earlier[::-1]


def test_a_new_relation_displaces_the_pairs_old_one():
    earlier = [answer(1, 2, "related", "parent_of"), answer(1, 2, "different")]
    assert displaced(earlier, answer(2, 1, "related", "parent_of")) == earlier[:1]


def test_only_an_answer_about_the_pair_itself_takes_its_relation_back():
    earlier, apart = [answer(1, 2, "related", "kin")], judgement(1, 2, "different")
    assert displaced(earlier, Answer.of([apart])) == earlier
    assert displaced(earlier, Answer.of([apart, judgement(2, 3)])) == []


@given(
    st.lists(st.sampled_from("ABC"), min_size=8, max_size=8),
    st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=8),
)
def test_a_regrouping_fixes_the_place_of_every_record(letters, links):
    names = list(map(name, range(8)))
    groups = dict(zip(names, letters, strict=True))
    question = Question([names[:4], names[4:]], (names[0], names[4]), links)
    rows = question.answer(Reply("regroup", "steward", groups=groups)).judgements

    graph = nx.Graph([(each.left, each.right) for each in rows if each.is_same])
    graph.add_nodes_from(names)
    assert nx.is_forest(graph)
    for one, other in combinations(names, 2):
        assert nx.has_path(graph, one, other) == (groups[one] == groups[other])
    apart = [sorted(groups[n] for n in each.pair) for each in rows if not each.is_same]
    assert sorted(apart) == list(map(list, combinations(sorted(set(letters)), 2)))


def agree(judgements):
    graph = nx.Graph([(each.left, each.right) for each in judgements if each.is_same])
    graph.add_nodes_from(name for each in judgements for name in each.pair)
    return not any(
        nx.has_path(graph, each.left, each.right)
        for each in judgements
        if not each.is_same
    )


JUDGEMENTS = st.lists(
    st.builds(
        judgement,
        st.integers(0, 6),
        st.integers(0, 6),
        st.sampled_from(["same", "different"]),
    ),
    max_size=12,
    unique=True,
)


@given(JUDGEMENTS, JUDGEMENTS)
def test_an_answer_displaces_enough_and_no_more(earlier, new):
    assert agree(earlier) == (not contradicting(earlier))
    earlier, new = (
        [each for each in rows if each not in contradicting(rows)]
        for rows in (earlier, new)
    )
    assume(new)
    answers = [Answer.of(earlier[at : at + 2]) for at in range(0, len(earlier), 2)]
    gone = displaced(answers, Answer.of(new))
    standing = judgements_of(each for each in answers if each not in gone) + new
    assert agree(standing)
    assert not any(agree([*standing, *each.judgements]) for each in gone)


def test_names_are_read_in_any_case_unless_two_differ_by_no_more(file, seed):
    names = Names({"person": {"sources": ["crm", "Shop", "shop"]}}, lambda _: ())
    file = replace(file, names=names)
    rows = " Person,CRM ,1, crm,2,same,,checked,steward\nperson,Shop,A,SHOP,b,same,,,"
    save(seed, f"{HEADER}\n{rows}\n")

    forgiven, exact = (each.first for each in file.read())
    assert forgiven == judgement(1, 2)
    assert exact.pair == {("person", "Shop", "A"), ("person", "SHOP", "b")}
    with pytest.raises(ConsentError):
        file.apply(Change([answer(1, 2, "different")]))
