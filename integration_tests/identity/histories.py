"""Many small histories, side by side in one project, so that one build steps them all."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from testbed.project import Project

# Each record's key and its tokens. Records that share a token are one entity, and a
# key that starts with "e" is an event.
Records = Mapping[str, Iterable[str]]

SCHEMA = pa.schema({"id": pa.string(), "token": pa.list_(pa.string())})
JUDGEMENT_SCHEMA = pa.schema(
    (name, pa.string())
    for name in (
        *("entity_type", "left_source", "left_key", "right_source", "right_key"),
        *("verdict", "relation", "reason", "author"),
    )
)
RELATION = """it's "kin" {{ of }}"""
IDENTITY = "+tag:onefold_entities"


class IdentityProject(Project):
    def dbt(self, *arguments, **environment):
        """With no selection, a build leaves out the models that identity does not need."""
        if arguments[0] in ("build", "run") and "--select" not in arguments:
            arguments += ("--select", IDENTITY)
        return super().dbt(*arguments, **environment)


class Judgement(NamedTuple):
    left: str
    right: str
    verdict: str


class Naming(NamedTuple):
    """The names in the settings, and what follows each key: nothing, or a slash and more."""

    entity_type: str = "thing"
    source: str = "records"
    key_suffix: str = ""


FIRST_NAMING = Naming()


def is_event(key: str) -> bool:
    return key.startswith("e")


def records(notation: str) -> Records:
    """Read "1:a 2:ab" as record 1 with the token a, and record 2 with a and b."""
    return dict(record.split(":") for record in notation.split())


def judgements(notations: Iterable[str]) -> list[Judgement]:
    """Read each "1 2 same" as a verdict on records 1 and 2."""
    return [Judgement(*each.split()) for each in notations]


def load(
    project: Project,
    histories: Mapping[str, Records],
    judged: Mapping[str, Iterable[Judgement]] | None = None,
    naming_of: Callable[[str, Judgement], Naming] = lambda *_: FIRST_NAMING,
) -> None:
    rows = [
        {"id": f"{name}/{key}", "token": [f"{name}/token-{each}" for each in tokens]}
        for name, history in histories.items()
        for key, tokens in history.items()
    ]
    project.load("things", pa.Table.from_pylist(rows, SCHEMA))
    verdicts = [
        _judgement_row(name, judgement, naming_of(name, judgement))
        for name, history in (judged or {}).items()
        for judgement in history
    ]
    project.load("judgements", pa.Table.from_pylist(verdicts, JUDGEMENT_SCHEMA))


def _judgement_row(name: str, judgement: Judgement, naming: Naming) -> dict[str, str]:
    row = {
        "entity_type": naming.entity_type,
        "verdict": judgement.verdict,
        "relation": RELATION,
        "reason": f"{name}/reason",
        "author": f"{name}/author",
    }
    for side, key in (("left", judgement.left), ("right", judgement.right)):
        row[f"{side}_source"] = "events" if is_event(key) else naming.source
        row[f"{side}_key"] = f"{name}/{key}{naming.key_suffix}"
    return row


def configure(
    project: Project,
    resolver: str = "components",
    naming: Naming = FIRST_NAMING,
    formerly: Naming | None = None,
    **settings: object,
) -> None:
    source = {"relation": "source('raw', 'things')", "key": "id"}
    if naming.key_suffix:
        source |= {"key": f"id || '{naming.key_suffix}'", "former_key": "id"}
    formerly = formerly or Naming(None, None)
    thing = {
        "attributes": {"token": "identifier"},
        "sources": {
            naming.source: source
            | {"filter": "id not like '%/e%'", "formerly": formerly.source},
            "events": source | {"filter": "id like '%/e%'", "events": True},
        },
        "matchers": {"shared": "identifiers"},
        "resolvers": {"final": resolver},
        "formerly": formerly.entity_type,
    }
    judged = "source('raw', 'judgements')"
    project.configure(
        {"entity_types": {naming.entity_type: thing}, "judgements": judged, **settings}
    )


def ledger(project: Project) -> list[tuple]:
    return project.rows("from onefold__ledger order by seq")


@dataclass(frozen=True)
class State:
    """What a build published: each history's ids by key, and where every id leads."""

    ids: dict[str, dict[str, str]]
    leads: dict[str, str | None]

    @classmethod
    def of(cls, project: Project) -> "State":
        ids = defaultdict(dict)
        for key, entity_id in project.rows(
            "select record_key, entity_id from onefold__crosswalk where entity_id is not null"
        ):
            name, own_key = key.split("/")[:2]
            ids[name][own_key] = entity_id
        leads = "select entity_id, current_entity_id from onefold__entities"
        return cls(ids, dict(project.rows(leads)))

    def entities(self, name: str) -> dict[str, frozenset[str]]:
        members = defaultdict(set)
        for key, entity_id in self.ids[name].items():
            members[entity_id].add(key)
        return {entity_id: frozenset(keys) for entity_id, keys in members.items()}
