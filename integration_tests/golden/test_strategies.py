"""Every strategy on every kind of column, against the oracle."""

from collections import defaultdict

import pyarrow as pa
import pytest

from integration_tests.golden import oracle
from integration_tests.golden.generated import COLUMNS, SCHEMA, generate_records
from integration_tests.package.scenarios import BY_IDENTIFIERS

RECORDS = generate_records(entity_count=150, seed=5)
NUMBERS = [name for name, each in COLUMNS.items() if each.setting["type"] == "number"]
SURVIVORSHIPS = {
    "most_frequent": {},
    "source_priority": {"default": {"source_priority": ["shop", "web"]}},
    "average": {"default": "last", "fields": dict.fromkeys(NUMBERS, "average")},
    **{
        name: {"default": name}
        for name in ("most_recent", "longest", "shortest", "minimum", "maximum")
    },
    "first_and_last": {"default": "first", "fields": dict.fromkeys(NUMBERS, "last")},
    **{
        f"row_{name}": {"row": name}
        for name in ("most_filled", "most_data", "modal_exact", "most_recent")
    },
}
GROUPS = {
    "most_filled": ["Home town", "born"],
    "modal_exact": ["joined", "element"],
    "most_recent": ["order", "sizes"],
    "most_data": ["price", "visits"],
}
SURVIVORSHIPS["groups"] = {
    "groups": {row: {"fields": fields, "row": row} for row, fields in GROUPS.items()}
}
# With no source of events, the votes of two records are not counted at all.
WITHOUT_EVENTS = "most_frequent_without_events"
SURVIVORSHIPS[WITHOUT_EVENTS] = {}


def sources_of(entity_type):
    return ["crm", "shop"] if entity_type == WITHOUT_EVENTS else ["crm", "shop", "web"]


@pytest.fixture(scope="module")
def built(shared_project):
    relation = shared_project.load("records", pa.Table.from_pylist(RECORDS, SCHEMA))
    attributes = {
        name: column.setting | {"match": False} for name, column in COLUMNS.items()
    }
    source = {
        "relation": relation,
        "key": "id",
        "updated_at": "updated",
        "sequence": "position",
    }
    entity_types = {
        name: {
            "attributes": attributes | {"owner": "identifier"},
            "sources": {
                each: source | {"filter": f"source = '{each}'", "events": each == "web"}
                for each in sources_of(name)
            },
            "survivorship": survivorship,
            **BY_IDENTIFIERS,
        }
        for name, survivorship in SURVIVORSHIPS.items()
    }
    shared_project.configure({"entity_types": entity_types})
    shared_project.build("--select", "+tag:onefold_golden")
    return shared_project


def entities_of(entity_type):
    entities = defaultdict(list)
    for record in oracle.in_sequence(RECORDS):
        if record["source"] in sources_of(entity_type):
            entities[record["owner"]].append(record)
    return entities


def expected(records, survivorship):
    """An entity's golden values, the record behind each, and its survivor."""
    if "row" in survivorship:
        best = oracle.row_winner(records, survivorship["row"])
        values = {name: oracle.value_of(best, name) for name in COLUMNS}
        return values, dict.fromkeys(COLUMNS, best["id"]), best["id"]

    values, origins = {}, {}
    default = survivorship.get("default", "most_frequent")
    for name in COLUMNS:
        strategy = survivorship.get("fields", {}).get(name, default)
        values[name], best = oracle.field_winner(records, name, strategy)
        origins[name] = best and best["id"]
    for group in survivorship.get("groups", {}).values():
        best = oracle.row_winner(records, group["row"], group["fields"])
        for name in group["fields"]:
            values[name], origins[name] = oracle.value_of(best, name), best["id"]
    return values, origins, None


@pytest.mark.parametrize("entity_type", SURVIVORSHIPS)
def test_values_origins_and_survivors_equal_the_oracles(built, entity_type):
    def rows(model):
        query = f"from {model} where entity_type = ?"
        return built.table(query, entity_type).to_pylist()

    golden = {row["owner"]: row for row in rows("onefold__golden_records")}
    origins, survivors = defaultdict(dict), defaultdict(list)
    for row in rows("onefold__golden_values"):
        origins[row["entity_id"]][row["attribute"]] = row["record_key"]
    for row in rows("onefold__members"):
        survivors[row["entity_id"]] += [row["record_key"]] * row["is_survivor"]

    entities = entities_of(entity_type)
    assert golden.keys() == entities.keys()
    for owner, records in entities.items():
        values, sources, survivor = expected(records, SURVIVORSHIPS[entity_type])
        found, entity_id = golden[owner], golden[owner]["entity_id"]
        if entity_type == "average" and found["price"]:
            found["price"] = float(found["price"])
        assert {name: found[name] for name in COLUMNS} == values

        givers = list(origins[entity_id].values())
        del origins[entity_id]["owner"]
        assert origins[entity_id] == {
            name: key for name, key in sources.items() if values[name] is not None
        }
        most_giving = max((record["id"] for record in records), key=givers.count)
        assert survivors[entity_id] == [survivor or most_giving]


def test_columns_keep_their_types_unless_integers_are_averaged(built):
    observed = built.table("from onefold__observations limit 0").schema
    golden = built.table("from onefold__golden_records limit 0").schema
    assert golden.names == [
        "entity_type",
        "entity_id",
        *COLUMNS,
        "owner",
        "is_anonymous",
    ]
    changed = {each.name: each.type for each in golden if each not in observed}
    assert changed == {
        "entity_id": pa.string(),
        "amount": pa.float64(),
        "is_anonymous": pa.bool_(),
    }


def test_the_driver_is_the_first_record_by_sequence(built):
    found = built.rows(
        """
        select record_key, cluster_size, driver_source, driver_key, driver_score
        from onefold__members where entity_type = 'longest'
        """
    )
    assert sorted(found) == sorted(
        (record["id"], len(records), records[0]["source"], records[0]["id"], 1)
        for records in entities_of("longest").values()
        for record in records
    )
