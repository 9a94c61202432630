from integration_tests.package.scenarios import assert_refused, entity_type, groups

ATTRIBUTES = {"email": "email", "ssn": {"type": "identifier", "unique": True}}
ROWS = [
    *(("a@x.example", None), ("a@x.example", None)),
    *(("b@x.example", "1"), ("c@x.example", "2")),
    *(("d@x.example", "3"), ("d@x.example", "4")),
]
HEADER = "entity_type,left_source,left_key,right_source,right_key,verdict,relation,reason,author"


def judge(project, *judgements):
    """Judgements are "left right verdict [relation]"."""
    lines = [
        f"person,main,{left},main,{right},{verdict},{''.join(relation)},checked,steward"
        for left, right, verdict, *relation in map(str.split, judgements)
    ]
    project.write("seeds/judgements.csv", "\n".join([HEADER, *lines, ""]))
    people = entity_type(
        project, "person", ATTRIBUTES, ROWS, matchers={"shared": "identifiers"}
    )
    project.configure({"entity_types": people, "judgements": "ref('judgements')"})


def test_judgements_outrank_evidence_close_reviews_and_can_be_undone(project):
    judge(project)
    project.build()
    assert project.groups("person") == groups("1,2 3 4 5 6")
    reviews = project.rows(
        "select review_id, left_key, right_key from onefold__reviews"
    )
    assert [sorted(keys) for _, *keys in reviews] == [["5", "6"]]

    judge(project, "1 2 different", "3 4 Same", "5 6 related sibling_of", "1 99 same")
    run = project.build("--full-refresh")
    assert project.groups("person") == groups("1 2 3,4 5 6")
    assert project.rows("from onefold__reviews") == []
    assert project.rows("select bool_or(is_provisional) from onefold__clusters") == [
        (False,)
    ]
    assert project.rows("select relation, status from onefold__relationships") == [
        ("sibling_of", "confirmed")
    ]
    assert "is ignored: main 1 and main 99: same" in run.output
    query = "select example_count, mistake_count, pairwise_f1 from onefold__evaluation"
    assert project.rows(query) == [(3, 2, None)]

    judge(project)
    project.build("--full-refresh")
    assert project.groups("person") == groups("1,2 3 4 5 6")
    assert (
        project.rows("select review_id, left_key, right_key from onefold__reviews")
        == reviews
    )


def test_judgements_that_contradict_or_cannot_be_read_are_named(project):
    judge(project, "1 3 same", "3 5 same", "5 1 different")
    assert_refused(
        project.dbt("build"),
        "contradict each other",
        "main 5 and main 1: different",
        "main 3 and main 5: same",
    )

    judge(project, "1 3 maybe")
    assert_refused(
        project.dbt("build"), "same, different or related", "main 1 and main 3: maybe"
    )
