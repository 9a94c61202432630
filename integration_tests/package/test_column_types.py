"""One value in columns of every type, across sources and across builds."""

from integration_tests.package.scenarios import composite, exact, matched_by

IDENTITY = "--select", "+onefold__crosswalk"
WHOLE = [
    "{}::bigint",
    "{}::ubigint",
    "{}::double",
    "{}::decimal(18, 2)",
    "[{}]",
    "'{}'",
]
# An attribute, and one value as SQL of several types.
CASES = {
    "code": ("identifier", [each.format(4155550123) for each in WHOLE]),
    "phone": (
        {"type": "phone", "region": "US"},
        ["4155550123", "14155550123::double", "'4155550123.0'", "'(415) 555-0123'"],
    ),
    "zip": ("postcode", ["2119", "2119::double", "'02119'"]),
    "born": (
        {"type": "birth_date", "format": "%d/%m/%Y"},
        ["date '1981-04-03'", "timestamp '1981-04-03'", "19810403", "'3.4.1981'"],
    ),
    "seen": (
        "datetime",
        [
            "timestamptz '2024-03-01 01:00:00+01'",
            "date '2024-03-01'",
            "timestamp_ns '2024-03-01'",
        ],
    ),
    "weight": ("number", ["0.1::float", "0.1::double", "0.100"]),
    "price": ({"type": "number", "decimal_mark": ","}, ["1.234::double", "'1,234 €'"]),
    "cost": ({"type": "number", "decimal_mark": ","}, ["1.234::double", "1.2340"]),
    "member": ("category", ["true", "'TRUE'"]),
}
KEYS = [each for each in WHOLE if "[" not in each]


def load(project, shift):
    """A source for each type of each case. With `shift`, every source takes the next type."""
    entity_types, count = {}, max(len(values) for _, values in CASES.values())
    relations = []
    for number in range(count):
        columns = [f"{KEYS[(number + shift) % len(KEYS)].format(number)} as id"] + [
            f"{values[(number + shift) % len(values)]} as {name}"
            for name, (_, values) in CASES.items()
        ]
        relations.append(project.load(f"s{number}", f"select {', '.join(columns)}"))
    for name, (attribute, values) in CASES.items():
        entity_types[name] = {
            "attributes": {name: attribute},
            "sources": {
                f"s{number}": {"relation": relations[number], "key": "id"}
                for number in range(len(values))
            },
            **matched_by(composite(exact(name))),
        }
    project.configure({"entity_types": entity_types})


def test_a_column_of_another_type_keeps_its_entities_and_their_ids(project):
    load(project, shift=0)
    project.build(*IDENTITY)
    for name, (_, values) in CASES.items():
        assert project.groups(name) == {frozenset(map(str, range(len(values))))}, name
    ledger = project.rows("from onefold__ledger order by seq")

    load(project, shift=1)
    project.build(*IDENTITY)
    assert project.rows("from onefold__ledger order by seq") == ledger
