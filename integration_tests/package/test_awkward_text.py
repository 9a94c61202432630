"""Names and values that would end a quote, start a comment or run, if they were code."""

import random

import pytest

from integration_tests.package.scenarios import (
    BY_IDENTIFIERS,
    composite,
    entity_type,
    exact,
    groups,
)

FRAGMENTS = [
    *("'", "''", '"', '"""', "'''", "`", "\\", "\\'", "\\n", "\\u0041", "$$", "${x}"),
    *("{{ 1 / 0 }}", "{% raw %}", "{% endmacro %}", "{#", "#}", "{0}", "%s", "%", "?"),
    *("--", "/*", "*/", "#", ";", ")", "(", "[", ",", ".", "|", ":x", "$1", "<b>"),
    *("\n", "\r\n", "\t", " ", "\u2028", "\x1b", "\\0"),
    *("\u2400", "\ufffd", "😀", "𝔘", "é"),
]
# Key, name, code and tenant. The code "out" is excluded, and "hub" is allowed.
RECORDS = {
    "a": ["1 ann x t", "2 bob y t", "3 cyd out t", "4 dee hub t", "5 eve z u"],
    "b": ["6 ann x t", "7 bob y t", "8 fay out t", "9 gus hub t", "10 eve z t"],
}
JUDGEMENTS = [("2", "7", "related"), ("3", "10", "same")]
EXPECTED = "1,6,11 2 7 3,10 8 4,9 5"
SEEDS = range(3)
OWN_NAMES = ["value", "Attribute", "element", "rejections", "cleaned__value", "rowid"]


class Speller:
    """Gives each word an awkward spelling of its own. Between them, a role gets every fragment."""

    def __init__(self, seed):
        self.seed = seed

    def __call__(self, word):
        shuffled = random.Random(word).sample(FRAGMENTS, len(FRAGMENTS))
        first, *rest = shuffled[self.seed :: len(SEEDS)]
        return f"{first}{word}{self.seed}{''.join(rest)}"


SPELLERS = [Speller(seed) for seed in SEEDS]


def awkward_entity_type(project, spell):
    name, code, tenant, kind = map(spell, ("name", "code", "tenant", "kind"))
    sources = {}
    for source, records in RECORDS.items():
        rows = [
            {
                spell("key"): spell(key),
                name: f"{person * 4} {spell('')}",
                spell("column"): spell(token),
                tenant: spell(owner),
                kind: [spell("kind")],
            }
            for key, person, token, owner in map(str.split, records)
        ]
        sources[spell(source)] = {
            "relation": project.load(f"{source}{spell.seed}", rows),
            "key": spell("key"),
            "columns": {code: spell("column")},
        }
    events = [
        {
            "edge_id": spell("11"),
            "entity_type": spell("thing"),
            "identifier_type": attribute,
            "identifier_value": spell(value),
            "source": spell("long"),
        }
        for attribute, value in ((code, "x"), (tenant, "t"), (spell("other"), "x"))
    ]
    relation = project.load(f"long{spell.seed}", events)
    sources[spell("long")] = {"relation": relation, "layout": "identifiers"}
    return {
        "attributes": {
            name: "person_name",
            code: {
                "type": "identifier",
                "exclude": [spell("out").replace("out", "o*"), spell("unused")],
                "allow": [spell("hub")],
            },
            tenant: "category",
            kind: {"type": "text", "match": False},
        },
        "sources": sources,
        "group_key": tenant,
        "distinction_field": kind,
        "matchers": {
            spell("shared"): "identifiers",
            spell("alike"): composite(exact(code), name, through=spell("first")),
            spell("learned"): {"kind": "learned", "blocking_keys": [[name, code]]},
        },
        "resolvers": {
            spell("first"): {"matchers": [spell("shared")]},
            "final": {"matchers": [spell("alike")]},
            spell("trial"): {"matchers": [spell("learned")]},
        },
        "survivorship": {"fields": {name: {"source_priority": [spell("b")]}}},
    }


def judgement(spell, left, right, verdict):
    return {
        "entity_type": spell("thing"),
        "left_source": spell("a"),
        "left_key": spell(left),
        "right_source": spell("b"),
        "right_key": spell(right),
        "verdict": verdict,
        "relation": f"<{spell('relation')}>",
        "reason": spell("reason"),
        "author": spell("author"),
    }


def namesakes(project):
    """Entity types whose names are ours, or each other's but for letter case."""
    rows = [[f"{name} {number}" for name in OWN_NAMES] for number in (1, 1, 2)]
    attributes = dict.fromkeys(OWN_NAMES, "identifier")
    own = entity_type(project, "own", attributes, rows, **BY_IDENTIFIERS)
    source = own["own"]["sources"]["main"] | {"filter": "id > 1"}
    return own | {"Own": own["own"] | {"sources": {"crm": source, "CRM": source}}}


@pytest.fixture(scope="module")
def built(shared_project):
    project = shared_project
    judgements = [judgement(spell, *each) for spell in SPELLERS for each in JUDGEMENTS]
    awkward = {
        spell("thing"): awkward_entity_type(project, spell) for spell in SPELLERS
    }
    project.configure(
        {
            "entity_types": awkward | namesakes(project),
            "judgements": project.load("judgements", judgements),
        }
    )
    project.build()
    return project


@pytest.mark.parametrize("spell", SPELLERS, ids=SEEDS)
def test_awkward_names_and_values_resolve_as_plain_ones(built, spell):
    expected = {frozenset(map(spell, keys)) for keys in groups(EXPECTED)}
    assert built.groups(spell("thing")) == expected


@pytest.mark.parametrize("spell", SPELLERS, ids=SEEDS)
def test_awkward_text_comes_back_exactly(built, spell):
    def found(column, model):
        rows = built.table(f"from {model} where entity_type = ?", spell("thing"))
        return set(rows[column].to_pylist()) - {None}

    def spelled(words):
        return set(map(spell, words.split()))

    assert found("source_name", "onefold__crosswalk") == spelled("a b long")
    assert found("matcher", "onefold__scores") == spelled("shared alike learned")
    assert found("attribute", "onefold__evidence") == spelled("name code")
    assert found("value", "onefold__rejected_values") == spelled("out x")
    assert found("reason", "onefold__judgements") == spelled("reason")
    assert f"<{spell('relation')}>" in found("relation", "onefold__relationships")
    golden = built.table(
        "from onefold__golden_records where entity_type = ?", spell("thing")
    )
    assert [f"{'ann' * 4} {spell('')}"] in golden[spell("name")].to_pylist()


def test_attributes_may_be_named_as_our_working_columns_are(built):
    assert built.groups("own") == groups("1,2 3")
    golden = built.table("from onefold__golden_records where entity_type = 'own'")
    for name in OWN_NAMES:
        assert sorted(golden[name].to_pylist()) == [f"{name} 1", f"{name} 2"]


def test_sources_may_differ_only_in_letter_case(built):
    query = """
        select list(source_name order by source_name) from onefold__crosswalk
        where entity_type = 'Own' group by entity_id
    """
    assert built.rows(query) == [(["CRM", "crm"],)] * 2


def test_other_commands_give_no_warning(built):
    for command in (
        "docs generate",
        "parse --show-all-deprecations --no-partial-parse",
    ):
        run = built.dbt(*command.split(), "--warn-error")
        assert run.succeeded, run.output
