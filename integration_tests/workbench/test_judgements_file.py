import csv
import io
import os
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from onefold.errors import OnefoldError
from onefold.inspection.reading.records import RecordName
from onefold.workbench.judgements.conflicts import contradicting, displaced
from onefold.workbench.judgements.file import Change, ConflictError, JudgementsFile
from onefold.workbench.judgements.judgement import COLUMNS, Judgement
from onefold.workbench.judgements.names import Names
from onefold.workbench.judgements.sheet import Sheet, parse, render

HEADER = ",".join(COLUMNS)
ROW = "person,crm,1,crm,2,same,,checked,steward"
PIECES = [*"a1'\",;\t\n\r=+-@ é李", "007", "Null", "\r\n"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


def judgement(left, right, verdict="same", relation="", reason="checked"):
    names = (RecordName("person", "crm", str(key)) for key in (left, right))
    return Judgement(*names, verdict, relation, reason, "steward")


@pytest.fixture
def file(tmp_path):
    return JudgementsFile(tmp_path / "seeds" / "judgements.csv", tmp_path / "lock")


def save(file, content):
    file.path.parent.mkdir(exist_ok=True)
    file.path.write_bytes(content.encode() if isinstance(content, str) else content)


@given(TEXTS, TEXTS, st.sampled_from(",;\t"))
def test_any_text_comes_back_exactly_even_through_a_spreadsheet(key, reason, separator):
    sheet = Sheet(judgements=(judgement(key, "007", reason=reason),))
    content = render(sheet, ",")
    assert parse(content, ",") == sheet

    saved = io.StringIO()
    rows = csv.reader(io.StringIO(content.decode(), newline=""))
    csv.writer(saved, delimiter=separator).writerows(rows)
    content = saved.getvalue().encode("utf-8-sig")
    assert parse(content, ",").judgements == sheet.judgements


@given(TEXTS, TEXTS, st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_whichever_separator_is_expected(key, reason, separator):
    text = render(Sheet(judgements=(judgement(key, 2, reason=reason),)), ",").decode()
    for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator):
        assert not [cell for cell in row if re.match(r" *[=+\-@]", cell)]


@pytest.mark.parametrize(
    "key", ["007", "1e5", "9007199254740993", "1.50", "3-4", "Null", "TRUE", "Mar-1"]
)
def test_keys_that_a_spreadsheet_would_change_are_marked_as_text(key):
    text = render(Sheet(judgements=(judgement(key, 1042),)), ",").decode()
    assert f'person,crm,"\'{key}",crm,1042,same' in text


@pytest.mark.parametrize(
    ("content", "quirk"),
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
def test_a_file_that_a_spreadsheet_saved_loads_and_is_tidied(file, content, quirk):
    save(file, content)
    assert file.read() == Sheet(COLUMNS, (judgement(1, 2),), (quirk,) if quirk else ())
    file.apply(Change())
    assert file.path.read_bytes() == f"{HEADER}\n{ROW}\n".encode()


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
def test_a_file_that_cannot_be_read_is_explained_and_left_alone(file, content, cause):
    save(file, content)
    before = file.path.read_bytes()
    with pytest.raises(OnefoldError, match=cause):
        file.apply(Change([judgement(3, 4)]))
    assert file.path.read_bytes() == before


def test_added_columns_their_order_and_the_permissions_are_kept(file):
    save(file, f"Ticket,{HEADER}\nT-1,{ROW}\n")
    file.path.chmod(0o640)
    made = file.apply(Change([judgement(3, 4)], [judgement(1, 2)]))
    file.apply(made.inverse)
    assert file.path.read_text() == f"Ticket,{HEADER}\nT-1,{ROW}\n"
    assert file.path.stat().st_mode & 0o777 == 0o640


def test_answers_given_at_once_are_all_kept(file):
    answers = [judgement(number, -number) for number in range(1, 25)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda answer: file.apply(Change([answer])), answers))
    assert set(file.read().judgements) == set(answers)


def test_an_edit_by_hand_during_a_write_is_kept(file, monkeypatch):
    save(file, HEADER)
    monkeypatch.setattr(os, "fsync", lambda _: save(file, f"{HEADER}\n{ROW}"))
    file.apply(Change([judgement(3, 4)]))
    assert file.read().judgements == (judgement(1, 2), judgement(3, 4))


def test_a_write_that_fails_leaves_the_file_whole(file, monkeypatch):
    def fill_the_disk(_):
        raise OSError(28, "No space left on device")

    save(file, f"{HEADER}\n{ROW}")
    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(OnefoldError, match="No space left"):
        file.apply(Change([judgement(3, 4)]))
    assert [each.read_text() for each in file.path.parent.iterdir()] == [
        f"{HEADER}\n{ROW}"
    ]


def test_an_earlier_answer_is_replaced_only_with_consent(file):
    earlier = [judgement(1, 2), judgement(2, 3), judgement(8, 9)]
    file.apply(Change(earlier))
    answer = Change([judgement(3, 1, "different")])
    with pytest.raises(ConflictError) as refusal:
        file.apply(answer)
    assert refusal.value.earlier == earlier[:1]
    assert list(file.read().judgements) == earlier

    made = file.apply(answer, replacing=[earlier[0].digest])
    assert list(file.read().judgements) == [*earlier[1:], *answer.added]
    file.apply(made.inverse)
    assert set(file.read().judgements) == set(earlier)


def test_a_new_relation_displaces_the_pairs_old_one():
    earlier = [judgement(1, 2, "related", "parent_of"), judgement(1, 2, "different")]
    assert displaced(earlier, [judgement(2, 1, "related", "parent_of")]) == earlier[:1]


def test_only_an_answer_about_the_pair_itself_takes_its_relation_back():
    earlier, apart = [judgement(1, 2, "related", "kin")], judgement(1, 2, "different")
    assert displaced(earlier, [apart]) == earlier
    assert displaced(earlier, [apart, judgement(2, 3)]) == []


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
def test_an_answer_displaces_enough_and_no_more(earlier, answer):
    assert agree(earlier) == (not contradicting(earlier))
    earlier, answer = (
        [each for each in rows if each not in contradicting(rows)]
        for rows in (earlier, answer)
    )
    gone = displaced(earlier, answer)
    standing = [each for each in earlier if each not in gone] + answer
    assert agree(standing)
    assert not any(agree([*standing, each]) for each in gone)


def test_names_are_read_in_any_case_unless_two_differ_by_no_more(file):
    names = Names.of({"person": {"sources": ["crm", "Shop", "shop"]}})
    file = replace(file, names=names)
    rows = " Person,CRM ,1, crm,2,same,,checked,steward\nperson,Shop,A,SHOP,b,same,,,"
    save(file, f"{HEADER}\n{rows}\n")

    forgiven, exact = file.read().judgements
    assert forgiven == judgement(1, 2)
    assert exact.pair == {("person", "Shop", "A"), ("person", "SHOP", "b")}
    with pytest.raises(ConflictError):
        file.apply(Change(added=[judgement(1, 2, "different")]))
