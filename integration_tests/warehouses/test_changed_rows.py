"""A later build publishes only the rows that it changed."""

import pytest

from onefold.warehouses.changed_rows import ID_COLUMNS
from testbed.people import PEOPLE_ATTRIBUTES, generate_people
from testbed.project import configure

pytestmark = pytest.mark.long

DAMAGED = "onefold__members", "onefold__scores"


def test_the_tables_equal_those_that_are_published_whole(host):
    people = generate_people(300, seed=3).drop_columns("true_entity")
    host.rows(f"create table raw.people ({' text, '.join(people.column_names)} text)")
    for row in people.to_pylist():
        host.rows("insert into raw.people values %s", tuple(row.values()))
    host.declare_sources("people")
    configure(host, "source('raw', 'people')", {"attributes": PEOPLE_ATTRIBUTES})
    host.succeed("build")

    host.rows(
        """
        delete from raw.people where record_id like '%00';
        update raw.people set surname = 'Other', email = null where record_id like '%01';
        insert into raw.people (record_id, first_name, surname, dob)
        select 'new' || record_id, first_name, surname, dob from raw.people
        where record_id like '%02';
        delete from onefold__members where record_key like '%5';
        alter table onefold__scores drop column levels
        """
    )
    host.succeed("build")

    last = "(select xmin from public_onefold.int_onefold__last_build)"
    for table in ID_COLUMNS:
        ((share,),) = host.rows(f"select avg((xmin = {last})::int) from {table}")
        assert share == 1 if table in DAMAGED else share < 0.2, table
    updated = host.published()
    host.succeed("build", "--full-refresh")
    whole = host.published()
    for table in ID_COLUMNS:
        assert updated[f"public.{table}"] == whole[f"public.{table}"], table
