"""Sources and settings that reach every matcher, resolver, layout and strategy."""

from testbed.people import PEOPLE_ATTRIBUTES

AWKWARD = 'it\'s \\ ${env:HOME} "b"'
ACCOUNTS = """
    select
        (10000000 + n)::double as id,
        'Firm ' || ['Alder', 'Birch', 'Cedar', 'Damson'][n % 4 + 1] || ' ' || n // 8
            || if(n % 8 > 3, ' Ltd', '') as name,
        ['a' || n // 2 || '@firm.example', if(n % 5 = 0, 'n/a', null)] as emails,
        ['GB', 'DE'][n // 16 % 2 + 1] as country,
        (n % 7) * 1.25::double as revenue,
        timestamp '2026-03-29 01:30:00' + interval (n) hour as seen_at,
        date '2020-01-01' + (n % 3)::int as founded
    from range({count}) as numbers (n)
"""
TOUCHES = """
    select
        'e' || n // 2 as edge_id,
        'account' as entity_type,
        ['emails', 'emails', 'fax'][n % 3 + 1] as identifier_type,
        'a' || n || '@firm.example' as identifier_value,
        ['web', 'app'][n // 4 % 2 + 1] as source
    from range(12) as numbers (n)
"""
STRATEGIES = {
    "name": "longest",
    "emails": "most_frequent",
    "country": {"source_priority": [AWKWARD]},
    "revenue": "average",
    "founded": "most_recent",
}


def judgement(left, right, verdict, relation=None):
    return {
        "entity_type": "person",
        **{
            "left_source": "crm",
            "left_key": left,
            "right_source": "crm",
            "right_key": right,
        },
        **{"verdict": verdict, "relation": relation or "", "reason": "", "author": ""},
    }


def load(project, people, judgements, account_count, shard_size):
    labels = [
        {
            "entity_type": "person",
            "source_name": "crm",
            "record_key": key,
            "true_entity": str(entity),
        }
        for key, entity in zip(
            *people.select(["record_id", "true_entity"]).to_pydict().values(),
            strict=True,
        )
    ]
    given = [
        {
            "left_source": AWKWARD,
            "left_key": f"100000{n:02}",
            "right_source": AWKWARD,
            "right_key": f"100000{n + 30}",
            "score": n / 10,
        }
        for n in range(10)
    ]
    person = {
        "attributes": PEOPLE_ATTRIBUTES,
        "sources": {
            "crm": {
                "relation": project.load("people", people.drop_columns("true_entity")),
                "key": "record_id",
            }
        },
        "survivorship": {"row": "modal_exact"},
    }
    account = {
        "attributes": {
            "name": "organization_name",
            "emails": "email",
            "country": "category",
            "revenue": "number",
            "founded": "datetime",
        },
        "sources": {
            AWKWARD: {
                "relation": project.load(
                    "accounts", ACCOUNTS.format(count=account_count)
                ),
                "key": "id",
                "updated_at": "seen_at",
            },
            "touches": {
                "relation": project.load("touches", TOUCHES),
                "layout": "identifiers",
                "attributes": ["emails"],
            },
        },
        "matchers": {
            "shared": {"kind": "identifiers", "attributes": ["emails"]},
            "alike": {
                "kind": "composite",
                "through": "first",
                "composite_match_threshold": 0.95,
                "target_fields": [
                    {"field_name": "country", "match_type": "exact"},
                    {"field_name": "name", "consider_term_frequency": True},
                ],
            },
            "given": {"kind": "external", "relation": project.load("given", given)},
        },
        "resolvers": {
            "first": {"kind": "components", "matchers": ["shared"]},
            "final": {"kind": "consensus"},
        },
        "survivorship": {"fields": STRATEGIES},
    }
    project.configure(
        {
            "entity_types": {"person": person, "account": account},
            "judgements": project.load("judgements", judgements),
            "labels": project.load("labels", labels),
            "shard_size": shard_size,
        }
    )
