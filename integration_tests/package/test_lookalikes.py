"""The default matcher on values as the world writes them, alone and among others."""

from collections import defaultdict

import pytest

from integration_tests.package.lookalikes import ROWS, TYPES, lookalikes, ordinary_rows

CASES = [(columns, crowd) for columns in ROWS for crowd in ("alone", "among_others")]


def name_of(columns, crowd):
    return "_".join([*columns.split(), crowd])


@pytest.fixture(scope="module")
def built(shared_project):
    others, entity_types = ordinary_rows(2_000), {}
    for columns, crowd in CASES:
        name = name_of(columns, crowd)
        rows = lookalikes(columns) + (others if crowd == "among_others" else [])
        keyed = [row | {"id": f"{row['label']}/{n}"} for n, row in enumerate(rows)]
        entity_types[name] = {
            "attributes": {column: TYPES[column] for column in columns.split()},
            "sources": {
                "main": {"relation": shared_project.load(name, keyed), "key": "id"}
            },
        }
    shared_project.configure({"entity_types": entity_types})
    shared_project.build("--select", "+onefold__relationships")
    return shared_project


@pytest.mark.parametrize(("columns", "crowd"), CASES)
def test_each_label_is_one_entity(built, columns, crowd):
    found = [
        sorted(key.split("/")[0] for key in group)
        for group in built.groups(name_of(columns, crowd))
        if not all(key.startswith("/") for key in group)
    ]
    expected = defaultdict(list)
    for row in lookalikes(columns):
        expected[row["label"]].append(row["label"])
    assert sorted(found) == sorted(expected.values())


def test_those_that_a_word_tells_apart_are_possibly_related(built):
    found = built.rows(
        """
        select related.entity_type, split_part(one.record_key, '/', 1), split_part(other.record_key, '/', 1)
        from onefold__relationships as related
        inner join onefold__crosswalk as one using (entity_id)
        inner join onefold__crosswalk as other on related.related_entity_id = other.entity_id
        """
    )
    expected = {
        (name_of(columns, crowd), one["label"], other["label"])
        for columns, crowd in CASES
        for one in lookalikes(columns)
        for other in lookalikes(columns)
        if one["label"] < other["label"]
        and one["label"].split(".")[0] == other["label"].split(".")[0]
    }
    assert len(expected) > 20
    assert expected - {(name, *sorted(pair)) for name, *pair in found} == set()
