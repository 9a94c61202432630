"""The audit and the review queue, on generated people whose true entities are known."""

import csv
import json
import shutil
from collections import Counter
from contextlib import chdir
from statistics import mean

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from integration_tests.command.server import serving
from integration_tests.workbench.browsing import click, press
from onefold.cli import main
from onefold.inspection.audit.sampling import draw_sample
from onefold.inspection.project import find_project
from testbed.audits import audited, covers
from testbed.labelled import Labelled
from testbed.people import PEOPLE_ATTRIBUTES, generate_people
from testbed.project import configure
from testbed.scoring import Accuracy, clusters_of
from testbed.workbench_site import running

NO_TESTS = "--exclude", "resource_type:test"
PEOPLE = generate_people(600, seed=3)
LABELS = dict(
    zip(*(PEOPLE[n].to_pylist() for n in ("record_id", "true_entity")), strict=True)
)
# A loose rule on few attributes, so that there are mistakes of both kinds.
PERSON = {
    "attributes": PEOPLE_ATTRIBUTES,
    "matchers": {
        "loose": {
            "kind": "composite",
            "composite_match_threshold": 0.8,
            "target_fields": ["first_name", "surname", "postcode"],
        }
    },
}


@pytest.fixture(scope="module")
def built(shared_project):
    project = shared_project
    configure(
        project, project.load("people", PEOPLE.drop_columns("true_entity")), PERSON
    )
    project.build(*NO_TESTS)
    shutil.copy(project.database, project.folder / "first.duckdb")
    return project


@pytest.fixture(scope="module")
def parsed(built):
    with chdir(built.folder):
        return find_project()


@pytest.fixture
def found(built, parsed, monkeypatch):
    shutil.copy(built.folder / "first.duckdb", built.database)
    monkeypatch.setattr("onefold.inspection.project.find_project", lambda *_: parsed)
    return parsed


def onefold(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_the_estimates_centre_on_the_truth_and_their_intervals_cover_it(built, found):
    true = Accuracy.of(clusters_of(built), PEOPLE)
    assert max(true.precision, true.recall) < 0.98
    audits = [audited(found, Labelled("people", PEOPLE, {})) for _ in range(8)]
    assert sum(covers(each, true) for each in audits) >= 7
    assert mean(e.pairwise_precision for e in audits) == pytest.approx(
        true.precision, abs=0.04
    )
    assert mean(e.pairwise_recall for e in audits) == pytest.approx(
        true.recall, abs=0.08
    )
    assert mean(each.precision_high - each.precision_low for each in audits) < 0.3


def test_the_weights_of_the_merged_pairs_add_up_to_their_number(built, found):
    entity_of = dict(built.rows("select record_id, entity_id from onefold__crosswalk"))
    count = sum(size * (size - 1) / 2 for size in Counter(entity_of.values()).values())
    with found.connect() as warehouse:
        sample = draw_sample(warehouse, found.settings.entity_types["person"], 2000, 0)
    for each in sample.draws:
        assert each.left_id != each.right_id
        assert each.is_merged == (entity_of[each.left_id] == entity_of[each.right_id])
    weights = [each.weight for each in sample.draws if each.is_merged]
    assert sample.merged_pair_count == count == pytest.approx(mean(weights), rel=0.01)


def test_an_audit_is_drawn_answered_and_kept_through_a_build(built, found, page):
    assert onefold("audit", "--size", "20").exit_code == 1
    assert "Add --again" in onefold("audit", "--size", "30").output
    query = "select truth, example_count, pairwise_precision from onefold__evaluation"
    assert built.rows(query) == [("audit", 0, None)]

    with running(built) as site:
        page.goto(f"{site.address}/audit")
        click(page, "link", "Begin")
        press(page, "c")
        press(page, "u")
        expect(page.locator(".heading")).to_contain_text("Pair 1 · 0 of")
        while "/audit/" in page.url:
            left, right = page.locator(".versus code").all_inner_texts()
            press(page, "s" if LABELS[left] == LABELS[right] else "d")
        expect(page.locator(".measures")).to_contain_text("very likely between")
        listed = page.locator(".answers li").count()

    result = onefold("audit", "--json")
    estimate = json.loads(result.stdout)["person"]
    assert (result.exit_code, estimate["mistake_count"]) == (0, listed)
    assert (
        estimate["recall_low"] < estimate["pairwise_recall"] < estimate["recall_high"]
    )
    assert "cannot see" in onefold("audit").output
    assert built.rows(query) == [
        ("audit", estimate["pair_count"], estimate["pairwise_precision"])
    ]

    [(gone, key)] = built.rows(
        """
        select left_id, record_key from onefold__audit_pairs
        inner join onefold__crosswalk on left_id = record_id limit 1
        """
    )
    pairs = "select left_id, right_id, verdict from onefold__audit_pairs order by all"
    kept = [each for each in built.rows(pairs) if gone not in each]
    built.load("people", f"from raw.people where record_id != '{key}'")
    built.build("--full-refresh", *NO_TESTS)
    assert built.rows(pairs) == kept
    assert "run onefold audit --again" in onefold("audit").output


def test_a_possible_false_merge_is_put_to_the_assistant_and_split(built, found, page):
    [(review_id, entity_id, left, right)] = built.rows(
        """
        select review_id, left_entity_id, left_key, right_key from onefold__reviews
        where kind = 'possible_false_merge' order by review_rank limit 1
        """
    )
    assert "is it two?" in onefold("dossier", entity_id).output
    with serving() as server:
        onefold(
            "assist", "--endpoint", server.url, "--model", "m", "--review", review_id
        )
    document = json.loads(json.loads(server.bodies[0])["messages"][1]["content"])
    assert len(document["left"]) == len(document["right"]) == 1
    assert document["left"] != document["right"]

    with running(built) as site:
        page.goto(f"{site.address}/reviews/{review_id}")
        expect(page.locator(".why")).to_contain_text("Today they are both in")
        page.keyboard.press("a")
        press(page, "Enter")
        expect(page.locator(".queue .done")).to_have_count(1)
    seed = built.folder / "seeds" / "onefold_judgements.csv"
    [row] = csv.DictReader(seed.read_text().splitlines())
    assert (row["left_key"], row["right_key"], row["relation"]) == (
        left,
        right,
        "parent_of",
    )
