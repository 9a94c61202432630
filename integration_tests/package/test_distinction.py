from integration_tests.package.scenarios import (
    composite,
    entity_type,
    exact,
    field,
    matched_by,
)

ATTRIBUTES = {
    "a": "category",
    "b": "category",
    "name": "text",
    "street": "address",
    "customer_id": "identifier",
}
MATCHER = composite(
    exact("a"),
    exact("b"),
    field("name", consider_term_frequency=True),
    field("street", weight=0.8),
)
ANN = ("x", "y", "Ann Lee", "1 Elm St")
BOB = ("x", "y", "Bob Roy", "742 Quarry Avenue")


def configure(project, customers, suppliers):
    plain = matched_by(composite("name", threshold=0.75))
    project.configure(
        {
            "entity_types": entity_type(
                project,
                "customer",
                ATTRIBUTES,
                customers,
                distinction_field="customer_id",
                **matched_by(MATCHER),
            )
            | entity_type(
                project,
                "supplier",
                {"name": "text", "vat": "identifier"},
                suppliers,
                distinction_field="vat",
                **plain,
            )
        }
    )


def test_a_cluster_with_two_values_fails_and_leaves_the_crosswalk(project):
    configure(project, [(*ANN, "c1"), (*ANN, None), (*ANN, "n/a")], [("Acme", "v1")])
    project.build()
    published = project.rows("from onefold__crosswalk order by all")

    configure(
        project,
        [
            (*ANN, "c1"),
            (*ANN, "c1"),
            (*ANN, "c2"),
            (*BOB, "c3"),
            (None, *BOB[1:], "c4"),
        ],
        [("Acme", "v1"), ("Acme", "v2"), ("Zenith", "v3"), ("Zenit", "v4")],
    )
    run = project.dbt("build")

    assert run.statuses["test_distinction_compliance"] == "fail"
    assert project.rows("from onefold__crosswalk order by all") == published
    messages = [
        "3 records were resolved to 2 distinct entities (blocked on [a, b], composite "
        "threshold 0.7: name (w=1.0+TF), street (w=0.8)). 1 of those entities is "
        "assigned more than one value of customer_id",
        "4 records were resolved to 2 distinct entities (composite threshold 0.75: "
        "name (w=1.0)). 2 of those entities are assigned more than one value of vat",
    ]
    assert project.rows(
        "select message from onefold__distinction_anomalies order by all"
    ) == [(message,) for message in messages]
    assert [run.output.count(message) for message in messages] == [1, 1]
    examples = """
        select record_key, customer_id
        from onefold__distinction_records where entity_type = 'customer' order by all
    """
    assert project.rows(examples) == [("1", "c1"), ("3", "c2")]

    tested = project.dbt("test", "--select", "test_distinction_compliance")
    assert not tested.succeeded
    assert messages[0] in tested.output
