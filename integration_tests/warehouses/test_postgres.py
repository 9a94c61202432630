"""One project on Postgres, from its first build on, beside the same data on DuckDB."""

import json
import uuid
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from testbed.postgres_server import PASSWORD
from testbed.project import Project

LONG_KEY = 12345678901234567890123456789012345678
# The same SQL in both warehouses.
CONTACTS = f"""
    select
        cast(id as decimal(38, 0)) as "ContactId", name, cast(born as date) as born, email,
        cast(tags as text[]) as "Tags", cast(balance as decimal(10, 2)) as balance,
        cast(seen as timestamptz) as seen, status
    from (values
        ('{LONG_KEY}', 'Zoë Müller', '1981-04-29', 'zoe@muller.de', array['a,b', 'ü"'],
            '10.50', '2024-03-10 01:30:00.123456-08', 'active'),
        ('2', '王伟', '1975-01-02', 'wei@wang.cn', null, '-0.05', '2024-06-01 00:00+09', 'active'),
        ('3', 'محمد علي', '1990-12-31', 'm@ali.eg', array['😀'], null, null, 'active'),
        ('4', 'Gone Person', '1960-01-01', 'gone@away.net', null, '1', null, 'closed')
    ) as contacts(id, name, born, email, tags, balance, seen, status)
"""
CUSTOMERS = f"""
    select cast(id as uuid) as id, first_name, last_name, cast(born as date) as born, email
    from (values
        ('{uuid.UUID(int=1)}', 'Zoe', 'Muller', '1981-04-29', 'zoe@muller.de'),
        ('{uuid.UUID(int=2)}', 'Ivy', 'O''Quillfeather', '2000-02-29', 'ivy@oq.ie'),
        ('{uuid.UUID(int=3)}', 'Ivy', 'Stone', '2001-03-01', 'ivy@stone.ie')
    ) as customers(id, first_name, last_name, born, email)
"""
JUDGEMENTS = f"""\
entity_type,left_source,left_key,right_source,right_key,verdict,relation,reason,author
person,shop,'{uuid.UUID(int=2)},shop,{uuid.UUID(int=3)},same,,Married,Kim
"""


def set_up(project, filter):
    attributes = {
        "name": "person_name",
        "born": "birth_date",
        "email": "email",
        "Tags": {"type": "category", "match": False},
        "balance": {"type": "number", "match": False},
        "seen": {"type": "datetime", "match": False},
    }
    sources = {
        "crm": {
            "relation": "ref('stg_contacts')",
            "key": "contactid",
            "filter": filter,
        },
        "shop": {
            "relation": "source('raw', 'customers')",
            "key": "id",
            "attributes": ["name", "born", "email"],
            "columns": {"name": "concat_ws(' ', first_name, last_name)"},
        },
    }
    sources["leads"] = sources["shop"] | {
        "role": "lookup",
        "filter": "first_name = 'Zoe'",
    }
    person = {"attributes": attributes, "sources": sources}
    project.configure(
        {"entity_types": {"person": person}, "judgements": "ref('judgements')"}
    )
    project.write("seeds/judgements.csv", JUDGEMENTS)
    project.write(
        "models/stg_contacts.sql",
        "{{ config(materialized='ephemeral') }} select * from {{ source('raw', 'contacts') }}",
    )
    project.write(
        "models/people.sql",
        "{{ config(materialized='table') }} select * from {{ ref('onefold__golden_records') }}",
    )


@pytest.fixture(scope="module")
def unbuilt(shared_host):
    shared_host.rows(f"create table raw.contacts as {CONTACTS}")
    shared_host.rows(f"create table raw.customers as {CUSTOMERS}")
    shared_host.declare_sources("contacts", "customers")
    # DuckDB has no such operator.
    set_up(shared_host, filter="status ~* '^ACT'")
    return shared_host.dbt("build")


@pytest.fixture(scope="module")
def built(shared_host, unbuilt):
    shared_host.first_output = shared_host.succeed("build", "--warn-error")
    return shared_host


def test_plain_dbt_says_what_to_run(unbuilt):
    assert "In place of dbt build, run: onefold build" in unbuilt.output
    assert "Traceback" not in unbuilt.output
    assert list(unbuilt.statuses.values()).count("error") == 1
    assert unbuilt.statuses["people"] == "skipped"


def test_ids_and_golden_records_equal_those_on_duckdb(built, tmp_path):
    twin = Project(tmp_path)
    twin.load("contacts", CONTACTS)
    twin.load("customers", CUSTOMERS)
    set_up(twin, filter="status = 'active'")
    twin.build()

    for query in (
        "select * from onefold__crosswalk order by record_id",
        "select * from onefold__golden_records order by entity_id",
        "select * from onefold__golden_values order by entity_id, attribute",
        "select * from onefold__observations order by record_id",
        "select record_key, entity_id from onefold__lookups",
        "select * from people order by entity_id",
    ):
        assert built.rows(query) == twin.rows(query)
    assert len(built.ids()) == 6
    assert len(set(built.ids().values())) == 4


def test_types_come_back_as_they_went(built):
    query = """
        select name, born, "Tags", balance, seen from onefold__observations
        where record_key = %s
    """
    ((*values, balance, seen),) = built.rows(query, str(LONG_KEY))
    assert values == ["Zoë Müller", date(1981, 4, 29), ["a,b", 'ü"']]
    assert balance.as_tuple() == Decimal("10.50").as_tuple()
    assert seen == datetime(2024, 3, 10, 9, 30, 0, 123456, UTC)
    assert built.rows(query, "3") == [
        ("محمد علي", date(1990, 12, 31), ["😀"], None, None)
    ]


def test_each_step_is_reported_and_nothing_private_is_left(built):
    steps = ["Reading 3 inputs", "embedded DuckDB", "Publishing", "Published."]
    places = [built.first_output.index(step) for step in steps]
    assert places == sorted(places)
    assert PASSWORD not in built.first_output

    assert not list(built.temporary.iterdir())
    written = [
        p for name in ("target", "logs") for p in (built.folder / name).rglob("*")
    ]
    content = b"".join(path.read_bytes() for path in written if path.is_file())
    assert b"onefold__crosswalk" in content
    for secret in (b"s3cret", b"Quillfeather", b"zoe@muller.de"):
        assert secret not in content


def test_the_ids_hold_on_a_new_machine_and_views_and_grants_stay(built):
    before, ledger = (
        built.ids(),
        built.rows("select * from onefold__ledger order by seq"),
    )
    built.rows("create view own as select * from onefold__crosswalk")
    built.rows("create role reader; grant select on onefold__crosswalk to reader")
    built.rows("delete from raw.contacts where name = '王伟'")
    built.rows(
        "insert into raw.customers values (%s, 'محمد', 'علي', '1990-12-31', 'm@ali.eg')",
        new := str(uuid.UUID(int=0)),
    )
    built.forget_local_files()

    assert "keeps its fit" in built.succeed("build")

    del before["2"]
    assert built.ids("own") == before | {new: before["3"]}
    after = built.rows("select * from onefold__ledger order by seq")
    assert after[: len(ledger)] == ledger != after
    may_read = "select has_table_privilege('reader', 'onefold__crosswalk', 'select')"
    assert built.rows(may_read) == [(True,)]
    assert built.rows("select count(*) from people") == [(3,)]


def test_explain_reads_the_last_build(built):
    output = built.succeed("explain", f"crm:{LONG_KEY}", f"shop:{uuid.UUID(int=1)}")
    assert "are one entity" in output
    assert "Zoë Müller" in output


@pytest.mark.long
def test_find_reads_the_last_build(built):
    found = built.succeed(
        "find", "name=Zoe Muller", "born=1981-04-29", "email=zoe@muller.de"
    )
    assert built.ids()[str(LONG_KEY)] in found


@pytest.mark.long
def test_plain_dbt_builds_on_what_was_published_and_has_its_docs(built):
    before = built.published()
    run = built.build("--store-failures")
    assert "min ago. To resolve them again, run: onefold build" in run.output
    assert run.statuses["people"] == "success"
    assert built.published() == before

    assert built.dbt("docs", "generate").succeeded
    catalog = json.loads((built.folder / "target/catalog.json").read_text())
    assert (
        "entity_id" in catalog["nodes"]["model.onefold.onefold__crosswalk"]["columns"]
    )
    lineage = built.dbt("ls", "--select", "+people").output
    assert "source:shop.raw.customers" in lineage
    assert "shop.judgements" in lineage
