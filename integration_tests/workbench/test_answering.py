"""Ordinary work in a browser, and what the seed and the next build make of it."""

import csv
import shutil
from datetime import date

import pytest
from playwright.sync_api import expect

from integration_tests.package.scenarios import groups
from integration_tests.workbench.browsing import click, move, press, search
from onefold.workbench import overrides
from onefold.workbench.judgements.judgement import COLUMNS
from testbed.workbench_site import running

HEADER = ",".join(COLUMNS)
NO_TESTS = "--exclude", "resource_type:test"
CROWDS = {"x": 30, "y": 30, "z": 120}
PEOPLE = [
    ("a1", "Lee, Ann", "a", None, None),
    ("a2", "Ann Lee", "a", None, None),
    ("b1", "Søren Ek", "b", None, "(617) 555-0101"),
    ("b2", "Søren Eck", "b", None, None),
    ("c", "Łukasz Orr", "c", None, None),
    ("d", "Di O'Neil", "d", None, None),
    (" e ", "Ed O\N{RIGHT SINGLE QUOTATION MARK}Neil", "e", None, None),
    # Their unique numbers keep the crowds apart, wherever a judgement does not reach.
    *(
        (f"{crowd}{number:03}", f"Member {crowd}{number:03}", crowd, crowd, None)
        for crowd, size in CROWDS.items()
        for number in range(size)
    ),
]


@pytest.fixture(scope="module")
def built(shared_project):
    project, columns = shared_project, ("id", "name", "token", "ssn", "phone")
    born = {"born": date(1981, 4, 29)}
    rows = [dict(zip(columns, row, strict=True)) | born for row in PEOPLE]
    person = {
        "attributes": {
            "name": "person_name",
            "token": "identifier",
            "born": "birth_date",
            "ssn": {"type": "identifier", "unique": True},
            "phone": {"type": "phone", "region": "US"},
        },
        "sources": {"main": {"relation": project.load("people", rows), "key": "id"}},
        "matchers": {"shared": {"kind": "identifiers", "attributes": ["token"]}},
    }
    project.write("seeds/answers.csv", HEADER + "\n")
    project.write("seeds/fixes.csv", ",".join(overrides.SCHEMA.columns) + "\n")
    seeds = {"judgements": "ref('answers')", "overrides": "ref('fixes')"}
    project.configure(seeds | {"entity_types": {"person": person}})
    project.build(*NO_TESTS)
    shutil.copy(project.database, project.folder / "first.duckdb")
    return project


@pytest.fixture(scope="module")
def server(built):
    with running(built) as site:
        yield site


class Steward:
    def __init__(self, project, site):
        self.project, self.site = project, site
        self.seed = project.folder / "seeds" / "answers.csv"

    def entity(self, key):
        query = "select entity_id from onefold__crosswalk where record_key = ?"
        return self.project.rows(query, key)[0][0]

    def open(self, page, path):
        page.goto(self.site.address + path)

    def compare(self, page, left, right):
        self.open(page, f"/merge/{self.entity(left)}/{self.entity(right)}")

    def answer(self, page, left, right, key, author=None):
        self.compare(page, left, right)
        if author:
            page.get_by_label("Your name").fill(author)
            page.keyboard.press("Escape")
        page.keyboard.press(key)
        press(page, "Enter")

    def column(self, name):
        with self.seed.open(newline="") as stream:
            return [row[name] for row in csv.DictReader(stream)]


@pytest.fixture
def steward(built, server):
    built.write("seeds/answers.csv", HEADER + "\n")
    shutil.copy(built.folder / "first.duckdb", built.database)
    return Steward(built, server)


def status(page):
    return page.get_by_role("status")


def test_a_changed_answer_replaces_all_of_the_old_one(steward, page):
    steward.answer(page, "a1", "b1", "s")
    assert steward.column("verdict") == ["same"] * 3
    assert len(set(steward.column("answer_id"))) == 1

    steward.answer(page, "b1", "a1", "d")
    expect(status(page)).to_contain_text("It replaced 1 earlier answer")
    assert steward.column("verdict") == ["different"]
    press(page, "u")
    assert steward.column("verdict") == ["same"] * 3


def test_an_answer_is_withdrawn_whole(steward, page):
    steward.answer(page, "c", "d", "d")
    steward.answer(page, "a1", "b1", "s")
    steward.open(page, "/answers")
    expect(page.get_by_role("button", name="Withdraw")).to_have_count(2)
    click(page, "button", "Withdraw")
    assert steward.column("verdict") == ["different"]


@pytest.mark.parametrize("shares_the_browser", [False, True])
def test_undo_takes_back_ones_own_answer(steward, page, browser, shares_the_browser):
    with (page.context if shares_the_browser else browser).new_page() as other:
        steward.answer(page, "a1", "b1", "d", author="ann")
        steward.answer(other, "c", "d", "d", author="bob")
    page.reload()
    press(page, "u")
    assert steward.column("author") == ["bob"]


def test_a_notice_is_true_and_stays_in_its_tab(steward, page):
    other = page.context.new_page()
    steward.compare(page, "a1", "b1")
    form = page.locator("form.answer").evaluate(
        "form => Object.fromEntries(new FormData(form))"
    )
    saved = page.request.post(
        f"{steward.site.address}/answers",
        form=form | {"verdict": "different"},
        headers={"origin": steward.site.address},
        max_redirects=0,
    )
    steward.open(other, "/answers")
    expect(status(other)).not_to_contain_text("Saved")
    steward.open(page, saved.headers["location"])
    expect(status(page)).to_contain_text("Saved as different")

    press(other, "u")
    expect(status(other)).to_contain_text("Undid the answer")
    press(page, "u")
    expect(status(page)).to_contain_text("Nothing was undone")

    steward.answer(page, "c", "d", "d")
    steward.seed.write_text(HEADER)
    press(page, "u")
    expect(status(page)).to_contain_text("Nothing was undone")


def test_letters_are_text_once_an_answer_is_begun(steward, page):
    reason = "sad, drug/jk"
    steward.compare(page, "a1", "b1")
    move(page, "a2", "C")
    page.keyboard.type(reason)
    press(page, "Enter")
    expect(status(page)).to_contain_text("Saved as regrouped")

    steward.compare(page, "c", "d")
    page.keyboard.type("rparent_of")
    page.get_by_label("The other way round").last.click()
    page.keyboard.type(reason)
    press(page, "Enter")
    assert set(steward.column("reason")) == {reason}
    assert steward.column("relation")[-1] == "parent_of"
    assert steward.column("left_key")[-1] == "d"


def test_a_third_entity_is_joined_only_after_the_page_has_said_so(steward, page):
    steward.answer(page, "a1", "c", "s")
    before = steward.seed.read_text()
    steward.answer(page, "a1", "d", "s")
    expect(page.locator("main")).to_contain_text("would also bring in Łukasz Orr")
    assert steward.seed.read_text() == before
    click(page, "button", "Join them all")
    assert len(set(steward.column("answer_id"))) == 2


def test_large_entities_are_merged_and_split_exactly(steward, built, page):
    steward.answer(page, "x000", "y000", "s")

    steward.open(page, f"/entities/{steward.entity('z000')}/split")
    move(page, "z000", "B")
    for key in "z119", "z118":
        page.get_by_label("Find a record").fill(key)
        page.keyboard.press("Enter")
        move(page, key, "B")
    click(page, "button", "Split")

    # Spaces are stray where no record has them, and part of the key where one has.
    by_hand = "person,main, c ,main,d ,same,,,,\nperson,main,' e ,main,a1,same,,,,\n"
    steward.seed.write_text(steward.seed.read_text() + by_hand)
    steward.open(page, "/answers")
    expect(page.locator(".answers .tag.waiting")).to_have_count(4)
    steward.answer(page, "c", "d", "d")
    expect(status(page)).to_contain_text("It replaced 1 earlier answer")
    press(page, "u")
    steward.seed.write_text(steward.seed.read_text().replace(",c,", ", c ,"))

    built.build("--select", "answers+", *NO_TESTS)
    keys = {crowd: {key for key, *_ in PEOPLE if key[0] == crowd} for crowd in CROWDS}
    moved = {"z000", "z118", "z119"}
    expected = keys["x"] | keys["y"], moved, keys["z"] - moved, {"a1", "a2", " e "}
    assert built.groups("person") == groups("b1,b2 c,d") | set(map(frozenset, expected))
    steward.open(page, "/answers")
    expect(page.locator(".answers .tag.built")).to_have_count(4)

    steward.answer(page, "z000", "z001", "d")
    expect(status(page)).not_to_contain_text("replaced")

    [(retired,)] = built.rows(
        "select entity_id from onefold__entities where current_entity_id = ? and state = 'retired'",
        steward.entity("x000"),
    )
    search(page, retired)
    expect(page.locator(".results")).to_contain_text("This id now leads to Member")


def test_a_corrected_value_reaches_the_golden_record(steward, built, page):
    def change(attribute, value):
        steward.open(page, f"/entities/{steward.entity('b1')}")
        click(page, "link", f"Change {attribute}")
        page.get_by_label("The right value").fill(value)
        page.get_by_label("Reason").fill("She called")
        press(page, "Enter")

    change("born", "yesterday")
    expect(page.get_by_role("alert")).to_contain_text("does not fit born")
    for attribute, value in ("name", "First"), ("name", "=Søren"), ("token", "007"):
        change(attribute, value)
    change("name", "Undone")
    press(page, "u")
    change("phone", "")
    steward.open(page, f"/entities/{steward.entity('b1')}")
    expect(page.locator(".golden .waiting")).to_have_count(3)

    built.build("--select", "fixes+", *NO_TESTS)
    query = "select name, token, phone from onefold__golden_records where entity_id = ?"
    assert built.rows(query, steward.entity("b1")) == [("=Søren", "007", None)]
    page.reload()
    expect(page.locator(".golden .applied")).to_have_count(3)
    click(page, "button", "Withdraw")
    expect(page.locator(".golden .withdrawn")).to_have_count(1)


def test_search_finds_what_the_matchers_take_for_the_same(steward, page):
    steward.open(page, "/")
    for query, titles in {
        "soren": ["Søren E"],
        "LUKASZ": ["Łukasz Orr"],
        "+1.617.555/0101": ["Søren E"],
        "Lee, Ann": ["Ann"],
        "O\N{RIGHT SINGLE QUOTATION MARK}Neil": ["Neil", "Neil"],
        "oneil di": ["Di O'Neil"],
    }.items():
        search(page, query)
        expect(page.locator(".results li")).to_have_count(len(titles))
        expect(page.locator(".results strong")).to_contain_text(titles)


def test_no_page_is_wider_than_a_phone(steward, page):
    steward.answer(page, "a1", "b1", "s")
    page.set_viewport_size({"width": 360, "height": 700})
    one, other = steward.entity("x000"), steward.entity("a1")
    entity_pages = f"/entities/{one}", f"/entities/{other}", f"/entities/{one}/split"
    for path in "/", "/search", "/answers", f"/merge/{one}/{other}", *entity_pages:
        steward.open(page, path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
