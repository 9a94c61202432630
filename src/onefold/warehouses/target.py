"""What the user's dbt project says, read while one of its commands runs."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from onefold.inspection.invocation import FIRST_MODEL_ID, PACKAGE
from onefold.warehouses.connection import Relation
from onefold.warehouses.profile import Driver, driver_of

LEDGER = "onefold__ledger"


@dataclass(frozen=True)
class Tables:
    """Onefold's tables in one target. `public` has them by their model's name."""

    public: Mapping[str, Relation]
    last_build: Relation

    @property
    def working_data(self) -> Relation:
        return self.beside("int_onefold__working_data")

    @property
    def test_failures(self) -> Relation:
        return self.beside("int_onefold__test_failures")

    def beside(self, name: str) -> Relation:
        return self.last_build.replace_path(identifier=name)


@dataclass(frozen=True)
class Target:
    """`deferred` are production's tables under --defer.

    `history` has the declared columns of each public model that no build can make again.
    `relations` has the warehouse's SQL for each relation that the settings name, by its
    path in the settings, and `ephemerals` is the `with` clause that those may need.
    """

    config: Any
    manifest: Any
    macro: Callable[..., Any]
    driver: Driver
    tables: Tables
    deferred: Tables | None
    locations: Relation
    history: Mapping[str, Mapping[str, str]]
    relations: Mapping[tuple[str, ...], str]
    ephemerals: str


def read_target(adapter: Any) -> Target:
    """dbt must have compiled the first model, and so resolved its refs."""
    config, manifest = adapter.config, adapter.get_macro_resolver()
    first = manifest.nodes[FIRST_MODEL_ID]
    public = [
        node
        for node in manifest.nodes.values()
        if (node.package_name, node.resource_type) == (PACKAGE, "model")
        and not node.name.startswith(("int_", "stg_"))
    ]
    macro = partial(adapter.execute_macro, macro_resolver=manifest, project=PACKAGE)

    def table(place: Any) -> Relation:
        return adapter.Relation.create_from(config, place, type="table")

    history = {each.identifier for each in macro("history_tables").values()}
    listed = re.findall(r"^-- (\[.*\])$", first.compiled_code, re.MULTILINE)
    ephemerals = ",".join(each.sql for each in first.extra_ctes)
    return Target(
        config=config,
        manifest=manifest,
        macro=macro,
        driver=driver_of(config),
        tables=Tables({node.name: table(node) for node in public}, table(first)),
        deferred=first.defer_relation
        and Tables(
            {n.name: table(n.defer_relation) for n in public if n.defer_relation},
            table(first.defer_relation),
        ),
        locations=table(first).replace_path(
            database=config.credentials.database,
            schema=config.credentials.schema,
            identifier="int_onefold__locations",
        ),
        history={
            node.name: {name: each.data_type for name, each in node.columns.items()}
            for node in public
            if node.alias in history
        },
        relations={tuple(path): sql for path, sql in map(json.loads, listed)},
        ephemerals=f"with {ephemerals}\n" if ephemerals else "",
    )
