"""A few customers, who are one entity where they share an email."""

CUSTOMERS = """
    select * from (values
        (1, 'Ann Lee', 'ann@lee.net', 'A'),
        (2, 'Anne Lee', 'ann@lee.net', 'A'),
        (3, 'Bob Quillfeather', 'bob@ray.net', 'B'),
        (4, 'Cy Young', 'cy@young.net', 'C')
    ) as customers(id, name, email, account)
"""
PERSON = {
    "attributes": {"name": "person_name", "email": "email", "account": "category"},
    "sources": {"shop": {"relation": "source('raw', 'customers')", "key": "id"}},
    "matchers": {"emails": {"kind": "identifiers", "attributes": ["email"]}},
    "distinction_field": "account",
}


def open_shop(host):
    host.rows(f"create table raw.customers as {CUSTOMERS}")
    host.declare_sources("customers")
    host.configure({"entity_types": {"person": PERSON}})
    host.write("models/mart.sql", "select * from {{ ref('onefold__crosswalk') }}")


def add_customer(host, key, email, account):
    host.rows(
        "insert into raw.customers values (%s, 'New', %s, %s)", key, email, account
    )
