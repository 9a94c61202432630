"""The counts of connections against sets in Python, and records with a thousand emails."""

import random
from collections import defaultdict

import pytest
import yaml

from integration_tests.package.scenarios import BY_IDENTIFIERS

THRESHOLD = 20
FAILURES = "main_dbt_test__audit.test_edge_quality_thresholds"


def sampled(chance, pool, size):
    return [f"user{number}@x.example" for number in chance.sample(range(pool), size)]


def emails_by_type():
    chance = random.Random(4)
    return {
        "mixed": [sampled(chance, 300, chance.randint(0, 9)) for _ in range(150)],
        "own": [[f"u{n}.{m}@x.example" for m in range(1000)] for n in range(100)],
        "overlapping": [sampled(chance, 20_000, 1000) for _ in range(100)],
    }


EMAILS = emails_by_type()


def connections(records):
    neighbours = defaultdict(set)
    for key, emails in enumerate(records):
        for email in emails:
            neighbours[email] |= {key, *emails} - {email}
    return {email: len(found) for email, found in neighbours.items()}


@pytest.fixture(scope="module")
def built(shared_project):
    project, entity_types = shared_project, {}
    for name, records in EMAILS.items():
        rows = [{"id": key, "email": emails} for key, emails in enumerate(records)]
        entity_types[name] = {
            "attributes": {"email": "email"},
            "sources": {"main": {"relation": project.load(name, rows), "key": "id"}},
            **BY_IDENTIFIERS,
        }
    project.configure({"entity_types": entity_types})
    profiles = yaml.safe_load((project.folder / "profiles.yml").read_text())
    limits = {"memory_limit": "500MB", "max_temp_directory_size": "100MB"}
    profiles["shop"]["outputs"]["dev"]["settings"] = limits
    project.write("profiles.yml", profiles)
    selected = "+test_edge_quality_thresholds", "edge_distributions"
    run = project.dbt("build", "--store-failures", "--select", *selected)
    assert run.statuses["test_edge_quality_thresholds"] == "fail", run.output
    return project


def counted(project, table, name):
    query = f"select identifier_value_a, unique_connections from {table} where entity_type_a = '{name}'"
    return dict(project.rows(query))


def test_the_distributions_and_the_gate_count_as_sets_do(built):
    expected = connections(EMAILS["mixed"])
    above = {email: count for email, count in expected.items() if count > THRESHOLD}
    assert 0 < len(above) < len(expected)
    assert counted(built, "edge_distributions", "mixed") == expected
    assert counted(built, FAILURES, "mixed") == above


def test_a_thousand_emails_on_each_record_are_counted_in_little_memory(built):
    expected = {email: 1000 for emails in EMAILS["own"] for email in emails}
    assert counted(built, "edge_distributions", "own") == expected
    assert counted(built, FAILURES, "own") == expected


def test_crowded_records_that_overlap_fail_with_a_lower_bound(built):
    emails = {email for emails in EMAILS["overlapping"] for email in emails}
    assert counted(built, FAILURES, "overlapping") == dict.fromkeys(emails, 1000)
