import json

import duckdb
from playwright.sync_api import expect

from integration_tests.command.server import completion, serving
from integration_tests.package.scenarios import groups
from integration_tests.workbench.browsing import click, find, press
from testbed import warm_dbt
from testbed.workbench_site import running

REASON = '=HYPERLINK("x"), said "Ann"\n-2; @home'
PEOPLE = [
    ("007", "Ann Lee", "ann@x.example", "1"),
    ("7", "Anne Lee", "ann@x.example", "1"),
    ("Null", "Ann Leigh", "ann@x.example", "2"),
    ("b1", "Bo Ek", "bo@x.example", "3"),
    ("b2", "Bob Ek", "bo@x.example", "4"),
    ("c1", "Cy Orr", "cy@x.example", "5"),
    ("c2", "Cyd Orr", "cy@x.example", "6"),
    ("d1", "Di Fox", "di@x.example", None),
    ("d2", "<img src=x onerror=alert(1)>", "di@x.example", None),
    ("e1", "李明", "li@x.example", None),
]


def settings(project):
    rows = [
        dict(zip(("id", "name", "email", "ssn"), row, strict=True)) for row in PEOPLE
    ]
    person = {
        "attributes": {
            "name": "person_name",
            "email": "email",
            "ssn": {"type": "identifier", "unique": True},
        },
        "sources": {"main": {"relation": project.load("people", rows), "key": "id"}},
        "matchers": {"shared": "identifiers"},
    }
    return {"entity_types": {"person": person}}


def suggest(project, key, **answer):
    """Have the assistant ask a local endpoint, which replies in a list of parts."""
    query = "select review_id from onefold__reviews where ? in (left_key, right_key)"
    [(review_id,)] = project.rows(query, key)
    with serving() as server:
        server.script = [completion([{"type": "text", "text": json.dumps(answer)}])]
        asking = "--endpoint", server.url, "--model", "m-1", "--review", review_id
        with warm_dbt.started(
            project.folder, "assist", *asking, program=warm_dbt.onefold
        ) as (process, output):
            printed = output.read()
    assert process.exitcode == 0, printed


def test_answers_change_the_entities_at_the_next_build(project, page):
    project.configure(given := settings(project))
    problems, requests = [], []
    page.on("pageerror", problems.append)
    page.on("dialog", problems.append)
    page.on(
        "console", lambda m: "Content Security" in m.text and problems.append(m.text)
    )
    page.on("request", lambda request: requests.append(request.url))
    heading, status = page.locator("h1"), page.get_by_role("status")

    with running(project) as site:
        page.goto(site.address)
        expect(heading).to_have_text("Nothing is built yet")
        project.build()
        assert project.groups("person") == groups("007,7 Null b1 b2 c1 c2 d1,d2 e1")
        suggest(project, "b1", verdict="different", reason="Two numbers")
        suggest(project, "c1", verdict="same", reason="One mailbox")

        # The review with the most impact, by keyboard.
        page.goto(site.address + "/reviews")
        expect(page.locator(".versus")).to_contain_text("Ann Leigh")
        expect(page.locator(".versus tr.differ")).to_have_count(2)
        page.get_by_label("Your name").fill("steward")
        page.keyboard.press("Escape")
        page.keyboard.press("d")
        press(page, "Enter")
        expect(status).to_contain_text("Saved as different")
        expect(page.locator(".queue .done")).to_contain_text("answered, not built yet")
        press(page, "u")
        expect(page.locator(".queue .done")).to_have_count(0)
        page.keyboard.press("s")
        page.keyboard.insert_text(REASON)
        press(page, "Enter")

        # One suggestion is accepted, and the other overridden.
        click(page, "link", "Bob Ek")
        expect(page.locator(".suggestion")).to_contain_text("Two numbers")
        page.keyboard.press("a")
        press(page, "Enter")
        page.get_by_role("radio", name="Related").click()
        page.keyboard.type("sibling of")
        page.get_by_label("The other way round").last.click()
        left_key = page.locator(".versus code").last.inner_text()
        click(page, "button", "Save")
        expect(heading).to_have_text("No review is open")

        # A split, and a merge while another process has the warehouse.
        find(page, "fox DI")
        press(page, "x")
        page.get_by_role("radiogroup", name="main:d2").get_by_label("B").click()
        click(page, "button", "Split")
        expect(page.locator("main")).to_contain_text("Answered, but not built yet")
        find(page, "b1")
        press(page, "m")
        find(page, "李")
        with duckdb.connect(project.database):
            page.keyboard.press("s")
            press(page, "Enter")
            expect(heading).to_have_text("The warehouse is busy")
            expect(status).to_contain_text("Saved as same")
        expect(heading).to_contain_text("Bo Ek")

        # The project had no seed, and the page has the line that it lacks.
        line = page.locator(".alert pre").inner_text().splitlines()[-1]
        assert line.strip() == "judgements: \"ref('onefold_judgements')\""
        project.configure(given | {"judgements": "ref('onefold_judgements')"})
        project.build()
        assert project.groups("person") == groups("007,7,Null b1,e1 b2 c1 c2 d1 d2")
        assert set(
            project.rows(
                "select verdict, relation, reason, author from onefold__judgements"
            )
        ) == {
            ("same", None, REASON, "steward"),
            ("same", None, None, "steward"),
            ("different", None, None, "steward"),
            ("related", "sibling_of", None, "steward"),
            (
                "different",
                None,
                "Two numbers",
                "steward, accepting a suggestion by m-1",
            ),
        }
        assert project.rows(
            "select left_key from onefold__judgements where verdict = 'related'"
        ) == [(left_key,)]

        page.reload()
        find(page, "leigh")
        expect(page.locator(".heading")).to_contain_text("3 records")
        expect(page.locator(".timeline")).to_contain_text("Took in")
        expect(page.locator(".alert")).to_have_count(0)
        assert page.locator(".lines").first.inner_text() == REASON
        shown = page.locator(".graph [aria-current]").get_attribute("id")
        page.keyboard.press("l")
        expect(page.locator(".graph [aria-current]")).not_to_have_id(shown)

        # Splitting it again contradicts the first answer.
        press(page, "x")
        page.get_by_role("radiogroup", name="main:Null").get_by_label("B").click()
        click(page, "button", "Split")
        expect(heading).to_contain_text("This contradicts")
        click(page, "button", "Replace")
        expect(status).to_contain_text("It replaced")
        project.build("--select", "onefold_judgements+")
        assert {frozenset({"007", "7"}), frozenset({"Null"})} < project.groups("person")

    assert problems == []
    assert all(url.startswith(f"{site.address}/") for url in requests)
