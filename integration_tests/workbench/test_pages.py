import re
import shutil

import duckdb
import pytest

from integration_tests.package.scenarios import (
    composite,
    entity_type,
    field,
    matched_by,
)
from onefold.errors import OnefoldError
from onefold.inspection.project import find_project
from onefold.workbench.judgements.judgement import COLUMNS
from onefold.workbench.server import serve
from testbed.workbench_site import question, running

HEADER = ",".join(COLUMNS)
MARKUP = '"><script>alert(1)</script>{{ 7 * 7 }}'
PERSON = {
    "name": "person_name",
    "born": "birth_date",
    "phone": {"type": "phone", "region": "US"},
    "emails": "email",
    'the "note"': {"type": "text", "match": False},
}
PEOPLE = [
    ("Bram Odel Sr", "1958-02-03", "(617) 555-0101", ["bram@x.example"], MARKUP),
    (
        "Bram Odel Jr",
        "1987-04-05",
        "(617) 555-0101",
        ["odel@x.example"],
        "long " * 9000,
    ),
    ("Bram Odel", None, "617.555.0101", None, MARKUP),
    ("Zoë Müller", "1990-06-07", None, [f"z{n}@x.example" for n in range(30)], None),
    ("Zoe Muller", "1990-06-07", "0000000000", ["z1@x.example"], "محمد عبد الله"),
    (MARKUP, None, None, [], None),
    (None, None, None, None, None),
]
FIRMS = [
    ("Norvik Marine Group", "Oslo", "a"),
    ("Norvik Marine", "Olso", "a"),
    ("Norvik Marine", "Oslo", "b"),
]
VISITS = [("u1", f"d{number % 5}") for number in range(600)] + [(None, None)]
SHOPS = [("s1", "Kiosk"), ("s1", "Corner Shop"), ("s2", "Corner Shops")]


@pytest.fixture(scope="module")
def built(shared_project):
    project = shared_project
    firm = {"firm": "organization_name", "city": "locality", "tenant": "category"}
    rare_words = field("firm", weight=3, consider_term_frequency=True)
    by_name = matched_by(composite(rare_words, "city", threshold=0.5))
    visitor = {"user_id": "identifier", "device": "identifier"}
    by_ids = {"matchers": {"shared": "identifiers"}}
    shop = {"licence": "identifier", "firm": "organization_name"}
    staged = {
        "matchers": {
            "shared": "identifiers",
            "alike": composite("firm", through="first"),
        },
        "resolvers": {
            "first": {"matchers": {"shared": 1}},
            "final": {"matchers": {"alike": 0.7}},
        },
    }
    types = (
        entity_type(project, "person", PERSON, PEOPLE, distinction_field="born")
        | entity_type(project, "firm", firm, FIRMS, group_key="tenant", **by_name)
        | entity_type(project, "visitor", visitor, VISITS, {"events": True}, **by_ids)
        | entity_type(project, "shop", shop, SHOPS, **staged)
        | entity_type(project, "nobody", shop, SHOPS, {"filter": "false"})
    )
    project.write("seeds/answers.csv", HEADER)
    project.configure({"judgements": "ref('answers')", "entity_types": types})
    project.build()
    return project


@pytest.fixture(scope="module")
def server(built):
    with running(built) as site:
        yield site


@pytest.fixture
def site(built, server):
    built.write("seeds/answers.csv", HEADER)
    return server


@pytest.fixture
def seed(built):
    return built.folder / "seeds" / "answers.csv"


def entity_of(project, entity_type, key):
    query = "select entity_id from onefold__crosswalk where entity_type = ? and record_key = ?"
    return project.rows(query, entity_type, key)[0][0]


def answer(site, verdict, *keys, entity_type="person", **fields):
    asked = question(entity_type, *keys)
    given = {"author": "steward", "next": "/answers", "question": asked} | fields
    return site.post("/answers", verdict=verdict, **given)


def test_every_linked_page_opens_with_its_data_escaped(built, site):
    answer(site, "related", "1", "2", relation=MARKUP, reason=MARKUP, author=MARKUP)
    seen, waiting = set(), {"/"}
    while waiting:
        seen.add(path := max(waiting))
        waiting.remove(path)
        reply = site.get(path)
        assert reply.status == 200, path
        assert "<script>alert" not in reply.body
        assert len(reply.body) < 400_000
        links = re.findall(r'(?:href|src)="([^"#?][^"]*)"', reply.body)
        assert all(link.startswith("/") for link in links)
        waiting |= {link.replace("&amp;", "&") for link in links} - seen
        if sum("/merge/" in each for each in seen) > 3:
            waiting = {each for each in waiting if "merge" not in each}
    kinds = {re.sub(r"[0-9a-f]{32}|\?.*", "", path) for path in seen}
    assert kinds > {
        "/entities/",
        "/entities//split",
        "/reviews/",
        "/merge//",
        "/answers",
    }
    assert MARKUP in site.get("/answers").text

    # No page has kept the file, or this could not open it.
    with duckdb.connect(built.database):
        reply = site.get("/")
    assert (reply.status, "warehouse is busy" in reply.text) == (503, True)


def test_the_overview_counts_each_type(site):
    assert "Records7" in site.get("/").text
    assert "What counts as evidence" in site.get("/").text
    assert "match from 0.5" in site.get("/", type="firm").text
    assert "1 event with no identifier" in site.get("/", type="visitor").text
    assert "found no nobody records" in site.get("/", type="nobody").text
    while "Counting" in (text := site.get("/").text):
        pass
    assert re.search(r"z1@x.example emails\s?\d+.* error", text)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("MULLER zoe", "1 found"),
        ("z29@x", "1 found"),
        ("+1 617-555-0101", "3 found"),
        ("617/555 0101", "3 found"),
        ("7 June 1990", "1 found"),
        ("عبد", "1 found"),
        ("odel main:2", "Bram Odel Jr"),
        ("%", "Nothing has"),
        ("') or ('' = ' $onefold__ledger", "Nothing has"),
    ],
)
def test_search_finds_values_as_people_type_them(site, query, found):
    assert found in site.get("/search", q=query).text


def test_find_allows_for_a_typo_and_names_a_value_that_it_cannot_use(built, site):
    typed = {"value of name": "Zoe Muler", "value of born": "7 June 1990"}
    reply = site.get("/find", **typed)
    assert f"/entities/{entity_of(built, 'person', '4')}" in reply.body
    assert "a typo in one word" in reply.text
    assert "counts as no value" in site.get("/find", **{"value of born": MARKUP}).text
    assert (
        "Give tenant too"
        in site.get("/find", type="firm", **{"value of firm": "x"}).text
    )


def test_search_finds_the_start_of_an_id(built, site):
    entity_id = entity_of(built, "firm", "3")
    assert f"/entities/{entity_id}" in site.get("/search", q=entity_id[:8]).body


@pytest.mark.parametrize(
    ("name", "key"), [("person", "4"), ("firm", "1"), ("shop", "3")]
)
def test_the_bars_of_the_evidence_add_up_to_the_stored_score(built, site, name, key):
    body = site.get(f"/entities/{entity_of(built, name, key)}").body
    figures = re.findall(r'<tr title="([−+][\d.]+)', body)
    [(total,)] = built.rows(
        """
        select coalesce(weight_bits, score) from onefold__scores
        inner join onefold__crosswalk on record_id in (left_id, right_id)
        where onefold__scores.entity_type = ? and record_key = ?
        """,
        name,
        key,
    )
    assert figures
    steps = [float(figure.replace("−", "-")) for figure in figures]
    assert sum(steps) == pytest.approx(total, rel=0.02)


def test_any_record_of_a_huge_entity_can_be_found_and_split_off(built, site):
    path = f"/entities/{entity_of(built, 'visitor', '1')}"
    assert "the first 40 of 600" in site.get(path).text
    assert "main 599" not in site.get(f"{path}/split").text
    assert "main 599" in site.get(f"{path}/split", q="599").text


@pytest.mark.parametrize(
    "path", ["/x", "/entities/x", "/reviews/x", "/merge/x/y", "/?type=x"]
)
def test_what_does_not_exist_has_a_page(site, path):
    reply = site.get(path)
    assert (reply.status, "Overview" in reply.text) == (404, True)


def test_other_hosts_and_origins_are_refused(site, seed):
    assert site.send("GET", "/", host=f"elsewhere.example:{site.port}").status == 400
    assert site.send("GET", "/", host=f"localhost:{site.port}").status == 200
    assert site.send("GET", "/", origin="http://elsewhere.example").status == 403
    assert site.send("GET", "/", sec_fetch_site="same-site").status == 403
    assert site.send("POST", "/tidy").status == 403
    for origin in ("http://elsewhere.example", "null", f"{site.address}0"):
        assert answer(site, "same", "1", "2", origin=origin).status == 403
    assert seed.read_text() == HEADER

    reply = answer(site, "same", "1", "2", next="//elsewhere.example")
    assert reply.headers["location"].startswith("/?")
    assert "default-src 'none'" in site.get("/").headers["content-security-policy"]


@pytest.mark.parametrize(
    ("verdict", "keys", "fields", "cause"),
    [
        ("maybe", "12", {}, "Choose same, different"),
        ("same", "1", {}, "Choose same, different"),
        ("different", "11", {}, "from itself"),
        ("related", "12", {}, "Name the relation"),
        ("same", "12", {"author": " "}, "Give your name"),
        ("same", "12", {"reason": "x" * 5000}, "4000 characters"),
        ("same", "12", {"question": "["}, "names no record"),
        ("regroup", "4", {}, "another group"),
        ("suggested", "12", {"review": "x"}, "suggestion has changed"),
        ("same", "13", {"entity_type": "firm"}, "only if they have one tenant"),
    ],
)
def test_an_answer_that_would_not_build_is_explained_and_not_written(
    site, seed, verdict, keys, fields, cause
):
    reply = answer(site, verdict, *keys, **fields)
    assert (reply.status, seed.read_text()) == (409, HEADER)
    assert cause in reply.text


def test_a_merge_that_would_fail_the_distinction_test_is_pointed_out(built, site):
    senior, junior, undated = (entity_of(built, "person", key) for key in "123")
    assert "These differ in born" in site.get(f"/merge/{senior}/{junior}").text
    assert "distinction" not in site.get(f"/merge/{senior}/{undated}").text


def test_an_answer_is_withdrawn_by_its_id_and_not_its_line(built, site, seed):
    answer(site, "different", "1", "2")
    [answer_id] = re.findall(r'name="answer" value="(\w+)"', site.get("/answers").body)
    by_hand = "person,main,4,main,99,same,,,,"
    seed.write_text(seed.read_text().replace("\n", f"\n{by_hand}\n", 1))
    site.post("/answers/withdraw", answer=answer_id)
    assert seed.read_text().splitlines() == [f"{HEADER},answer_id", by_hand]
    assert "no such record" in site.get("/answers").text


def test_a_troubled_seed_is_named_on_every_page(site, seed):
    rows = ["person,main,1,main,2,same,,,", "person,main,2,main,1,different,,,"]
    seed.write_text("\n".join([HEADER, *rows]).replace(",", ";"))
    assert "it has semicolons" in site.get("/").text
    assert "next build will fail" in site.get("/search").text
    site.post("/tidy", setting="judgements")
    assert seed.read_text().splitlines() == [HEADER, *rows]

    seed.write_text("left,right")
    assert "answers.csv cannot be read: it has no header" in site.get("/").text


def test_a_port_in_use_is_named(built, site):
    with pytest.raises(OnefoldError, match=f"Port {site.port} cannot be used"):
        serve(find_project(built.folder, built.folder), site.port, open_browser=False)


def test_a_project_with_no_entity_types_is_told_how_to_begin(built, project):
    shutil.copy(built.database, project.database)
    with running(project) as site:
        assert "No entity types yet" in site.get("/").text
        assert "Nothing has" in site.get("/search", q="ann").text
        assert site.get("/reviews").status == 404
        assert "first answer creates the file" in site.get("/answers").text
