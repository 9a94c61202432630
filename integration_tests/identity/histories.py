"""Many small histories, side by side in one project, so that one build steps them all."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import pyarrow as pa

from integration_tests.project import Project

# Each record's key and its tokens. Records that share a token are one entity, and a
# key that starts with "e" is an event.
Records = Mapping[str, Iterable[str]]

SCHEMA = pa.schema({"id": pa.string(), "token": pa.list_(pa.string())})


def is_event(key: str) -> bool:
    return key.startswith("e")


def records(notation: str) -> Records:
    """Read "1:a 2:ab" as record 1 with the token a, and record 2 with a and b."""
    return dict(record.split(":") for record in notation.split())


def load(project: Project, histories: Mapping[str, Records]) -> None:
    rows = [
        {"id": f"{name}/{key}", "token": [f"{name}/token-{each}" for each in tokens]}
        for name, history in histories.items()
        for key, tokens in history.items()
    ]
    project.load("things", pa.Table.from_pylist(rows, SCHEMA))


def configure(project: Project, **settings: object) -> None:
    source = {"relation": "source('raw', 'things')", "key": "id"}
    thing = {
        "attributes": {"token": "identifier"},
        "sources": {
            "records": source | {"filter": "id not like '%/e%'"},
            "events": source | {"filter": "id like '%/e%'", "events": True},
        },
        "matchers": {"shared": "identifiers"},
        "resolvers": {"final": "components"},
    }
    project.configure({"entity_types": {"thing": thing}, **settings})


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
            name, own_key = key.split("/")
            ids[name][own_key] = entity_id
        leads = "select entity_id, current_entity_id from onefold__entities"
        return cls(ids, dict(project.rows(leads)))

    def entities(self, name: str) -> dict[str, frozenset[str]]:
        members = defaultdict(set)
        for key, entity_id in self.ids[name].items():
            members[entity_id].add(key)
        return {entity_id: frozenset(keys) for entity_id, keys in members.items()}
