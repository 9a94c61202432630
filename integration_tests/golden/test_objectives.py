"""One table under several objectives."""

import pytest

from integration_tests.package.scenarios import entity_type, groups
from testbed.people import PEOPLE_ATTRIBUTES, generate_people
from testbed.scoring import Accuracy

RESIDENTS = [
    ("Robert", "Verne", "1980-05-17", "14 Alder Street", "02906"),
    ("Bob", "Verne", "1980-05-17", "14 Alder St", "02906"),
    ("Ines", "Verne", "1983-09-02", "14 Alder Street", "02906"),
    ("Milo", "Verne", "2006-01-23", "14 Alder St.", "02906"),
    ("Milo", "Verne", "2006-01-23", "903 Quarry Road", "78709"),
    ("Tomas", "Reyl", "1975-11-30", "61 Harbour Lane", "02906"),
    ("Mira", "Reyl", "1977-04-12", "61 Harbour Ln", "02906"),
    ("Priya", "Okafor", "1992-06-08", "61 Harbour Lane", "02906"),
]
RESIDENT_ATTRIBUTES = {
    name: PEOPLE_ATTRIBUTES[name]
    for name in ("first_name", "surname", "dob", "address", "postcode")
}
GROUPS = {
    "person_name": "1,2 3 4,5 6 7 8",
    "individual": "1,2 3 4,5 6 7 8",
    "resident": "1,2 3 4 5 6 7 8",
    "household": "1,2,3,4 5 6,7 8",
    "family": "1,2,3,4 5 6,7 8",
    "address": "1,2,3,4 5 6,7,8",
}
SITES = [
    ("Ines Okafor", "Halvard Packaging Ltd", "halvard.example", "2 Mill Road"),
    ("Ines Okafor", "Halvard Packaging", "halvard.example", "2 Mill Rd"),
    ("Tomas Reyl", "Halvard Packaging", "halvard.example", "2 Mill Road"),
    ("Mira Sand", "Halvard Packaging", "halvard.example", "880 Dock Avenue"),
    ("Ines Okafor", "Ostrel Freight", "ostrel.example", "17 Canal Street"),
]
SITE_ATTRIBUTES = {
    "name": "person_name",
    "company": "organization_name",
    "website": "domain",
    "address": "address",
}
SITE_GROUPS = {
    "contact": "1,2 3 4 5",
    "division": "1,2,3 4 5",
    "organization": "1,2,3,4 5",
}
PEOPLE = generate_people(5_000, seed=7)


@pytest.fixture(scope="module")
def built(shared_project):
    entity_types = {}
    for objectives, attributes, rows in (
        (GROUPS, RESIDENT_ATTRIBUTES, RESIDENTS),
        (SITE_GROUPS, SITE_ATTRIBUTES, SITES),
    ):
        for name in objectives:
            entity_types |= entity_type(
                shared_project, name, attributes, rows, objective=name
            )
    people = shared_project.load("people", PEOPLE.drop_columns("true_entity"))
    for name in "individual", "household":
        entity_types[f"generated_{name}"] = {
            "attributes": PEOPLE_ATTRIBUTES,
            "sources": {"main": {"relation": people, "key": "record_id"}},
            "objective": name,
        }
    shared_project.configure({"entity_types": entity_types})
    shared_project.build("--select", "+onefold__crosswalk")
    return shared_project


@pytest.mark.parametrize(("objective", "expected"), (GROUPS | SITE_GROUPS).items())
def test_each_objective_groups_the_table_its_own_way(built, objective, expected):
    assert built.groups(objective) == groups(expected)


def clusters(project, name):
    return project.table(
        """
        select record_key as record_id, entity_id as cluster_id
        from onefold__crosswalk where entity_type = ?
        """,
        name,
    )


def test_generated_individuals_are_told_from_their_households(built):
    assert Accuracy.of(clusters(built, "generated_individual"), PEOPLE).f1 > 0.98


def test_generated_households_hold_their_people_and_not_their_neighbours(built):
    found = clusters(built, "generated_household")

    def accuracy(*traits):
        truth = built.table(
            f"""
            select record_id, {" || '|' || ".join(traits)} as true_entity
            from raw.people
            where true_entity is not null
            """
        )
        return Accuracy.of(found, truth)

    assert accuracy("surname", "address", "postcode").recall > 0.99
    assert accuracy("split_part(address, ' ', 1)").precision > 0.9
    assert Accuracy.of(found, PEOPLE).precision < 0.7
