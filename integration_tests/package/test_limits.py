import pyarrow as pa
import pytest

from integration_tests.library.builders import attribute
from integration_tests.package.scenarios import assert_refused, entity_type
from onefold.errors import OnefoldError
from onefold.records.limits import MOST_CHARACTERS, MOST_ELEMENTS, require_within_limits

LONGEST = "é" * MOST_CHARACTERS


def records(*cells):
    rows = [
        {
            "entity_type": "thing",
            "source_name": "crm",
            "record_key": str(key),
            "value": cell,
        }
        for key, cell in enumerate(cells)
    ]
    return pa.RecordBatch.from_pylist(rows)


@pytest.mark.parametrize(
    ("at_limit", "beyond", "excess"),
    [
        (LONGEST, LONGEST + "e", "100,001 characters"),
        (["a", "b", LONGEST], ["a", LONGEST + "e"], "100,001 characters"),
        ([1] * MOST_ELEMENTS, [1] * (MOST_ELEMENTS + 1), "1,001 elements"),
    ],
    ids=["value", "element", "array"],
)
def test_only_what_is_compared_and_beyond_a_limit_is_refused(at_limit, beyond, excess):
    require_within_limits(attribute("text"), records(None, at_limit))
    require_within_limits(attribute("text", match=False), records(beyond))
    with pytest.raises(OnefoldError, match=f"record '2' has {excess}"):
        require_within_limits(attribute("text"), records(None, at_limit, beyond, None))


def test_a_build_names_the_record_and_reports_lesser_faults(project):
    def build(name):
        attributes = {"name": "person_name", "code": "identifier"}
        people = entity_type(
            project, "person", attributes, [("Ann", "1.2E+11"), (name, "")]
        )
        project.configure({"entity_types": people})
        return project.dbt("build", "--select", "+onefold__rejected_values")

    assert_refused(
        build(LONGEST + "e"),
        "Source 'main' of 'person': the attribute 'name' of record '2'",
        "over the limit of 100,000. Shorten it",
    )
    run = build(LONGEST)
    assert run.succeeded
    assert "for the reason too_long. Check" in run.output
    assert "for the reason rounded_number. A spreadsheet" in run.output
