import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from integration_tests.command.world import PATIENT_SECRETS
from onefold.inspection.dossier.dossier import Dossier, read_dossier
from onefold.inspection.withholding import Sought, Withholder


def test_gives_values_with_their_support(onefold):
    dossier = onefold("dossier", "people:ines", "--json").json
    (name,) = dossier["attributes"]["name"]
    assert (name["value"], name["record_count"], name["is_golden"]) == (
        "Ines Varga",
        2,
        True,
    )
    assert {each["record"] for each in dossier["members"]} == {
        "people:ines",
        "people:ines2",
    }
    assert dossier["omitted"] == {}


def test_lists_contradictions(onefold):
    assert "member is unique, but has 2 values" in onefold("dossier", "crm:old1").stdout
    (moved,) = onefold("dossier", "people:lena", "--json").json["contradictions"]
    assert (moved["attribute"], sorted(moved["records"])) == (
        "address",
        ["people:lena", "people:lena2"],
    )
    assert "contradictions" not in onefold("dossier", "people:ines", "--json").json


def test_a_rejected_value_is_no_value(onefold):
    assert "email" not in onefold("dossier", "crm:blank1", "--json").json["attributes"]


def test_a_retired_id_leads_on(onefold, found):
    with found.connect() as warehouse:
        (retired,) = warehouse.rows("from $onefold__entities where state = 'retired'")
    result = onefold("dossier", retired["entity_id"].upper())
    assert result.exit_code == 0
    assert result.stdout.startswith(
        f"account {retired['current_entity_id']}: active, 2 records"
    )
    assert f"{retired['entity_id']} was merged into this entity" in result.stdout


def test_an_unknown_id_is_not_found(onefold):
    assert onefold("dossier", "0" * 32).exit_code == 3
    assert onefold("dossier", "views:1").exit_code == 3


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_no_local_value_is_in_a_value_a_key_or_a_reason(onefold, options):
    output = onefold("dossier", "clinic:555-66-7777", *options).stdout
    assert "Gave SSN [withheld], not" in output
    assert "clinic:[withheld]" in output
    assert "carer_of" in output
    assert not re.search(r"\b7777\b|555667777|ssn", output)


@pytest.mark.parametrize("record", ["clinic:555-66-7777", "crm:sole"])
def test_no_local_value_of_any_entity_or_entity_type_is_shown(onefold, record):
    output = onefold("dossier", record).stdout
    assert "[withheld]" in output
    digits = re.sub(r"\D", "", output)
    assert not any(secret.replace("-", "") in digits for secret in PATIENT_SECRETS)


@pytest.mark.parametrize("render", [Dossier.as_text, Dossier.as_json])
def test_keeps_to_every_budget_and_counts_what_it_omits(found, render):
    dossier = read_dossier(found, "crm:crowd0", None, 100_000)
    for budget in (*range(300, 1500, 37), 4000):
        output = dossier.within(budget, render)
        assert budget - 200 < len(output) <= budget
        if render is Dossier.as_json:
            document = json.loads(output)
            assert (
                len(document.get("members", [])) + document["omitted"]["members"] == 300
            )
    assert "mitted" not in dossier.within(100_000, render).replace('"omitted":{}', "")


def test_every_section_gets_a_turn(onefold):
    dossier = onefold("dossier", "crm:crowd0", "--json").json
    assert dossier["attributes"]["phone"][0]["is_golden"]
    assert dossier["lineage"]
    assert dossier["omitted"]["values"]


def test_too_small_a_budget_names_the_least(onefold):
    refusal = onefold("dossier", "crm:crowd0", "--max-chars", "20")
    least = re.search(r"at least (\d+)", refusal.stderr)[1]
    assert refusal.exit_code == 2
    assert len(onefold("dossier", "crm:crowd0", "--max-chars", least).stdout) == int(
        least
    )


@pytest.mark.parametrize(
    ("local", "text", "shown"),
    [
        ("Müller", "Dr MULLER-Smith", "Dr [withheld]-Smith"),
        ("(617) 555-0146", "tel:+16175550146;", "tel:+1[withheld];"),
        ("M", "Mark M. Mann", "Mark [withheld]. Mann"),
        ("42", "1420 or 42", "1420 or [withheld]"),
        ("李明", "联系李明先生", "联系[withheld]先生"),
        ("-", "a - b", "a - b"),
    ],
)
def test_finds_a_local_value_however_it_is_spelled(local, text, shown):
    assert Withholder(Sought([local]), Sought([]))(text) == shown


@pytest.mark.parametrize(
    ("local", "text", "shown"),
    [
        ("123-45-6789", "SSN123456789", "SSN[withheld]"),
        ("123-45-6789", "order 91234567890", "order 91234567890"),
        ("Strauß", "Dr STRAUSS-Ek", "Dr [withheld]-Ek"),
        ("Baker", "The Bakery", "The Bakery"),
        ("42", "42 Elm Street", "42 Elm Street"),
        ("李明", "联系李明先生", "联系[withheld]先生"),
    ],
)
def test_a_strangers_value_is_withheld_unless_it_is_there_by_chance(local, text, shown):
    assert Withholder(Sought([]), Sought([local]))(text) == shown


@given(st.text(), st.text("0123456789", min_size=5, max_size=9), st.text())
def test_a_long_local_value_never_survives(before, local, after):
    assert local not in Withholder(Sought([local]), Sought([]))(before + local + after)
