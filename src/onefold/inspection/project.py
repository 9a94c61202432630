"""The user's dbt project, as dbt itself resolves it."""

import json
import re
from collections.abc import Mapping
from contextlib import AbstractContextManager, chdir
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from onefold import __version__
from onefold.errors import OnefoldError
from onefold.inspection.invocation import FIRST_MODEL_ID, PACKAGE, Invocation
from onefold.inspection.parse_cache import Parsed, cached_parse
from onefold.inspection.warehouse import Warehouse, open_warehouse
from onefold.settings import Settings

PROJECT_FILES = (
    *("dbt_project.yml", "profiles.yml", "vars.yml"),
    *("packages.yml", "dependencies.yml", ".dbtignore", ".env"),
)


@dataclass(frozen=True)
class Seed:
    path: Path
    delimiter: str
    is_fully_refreshed: bool


@dataclass(frozen=True)
class Project:
    """Where the results are, and the settings that the next build will use.

    `relations` maps each model's name to its quoted name in the warehouse.
    `completed` has every setting, and `settings` those that the library reads.
    `seeds` has the settings that name a seed which the workbench may write.
    On another warehouse than DuckDB there is no `database`: see `onefold.warehouses`.
    """

    name: str
    target: str
    text_type: str
    is_other_warehouse: bool
    is_on_spark: bool
    folder: Path
    working_folder: Path
    seed_folder: Path
    resource_folders: list[Path]
    dbt: Invocation
    package_folder: Path
    database: Path
    attached: Mapping[str, Path]
    relations: Mapping[str, str]
    settings: Settings
    completed: Mapping[str, Any]
    settings_digest: str
    seeds: Mapping[str, Seed]

    def connect(self, writes: bool = False) -> AbstractContextManager[Warehouse]:
        """Even a read-only connection keeps dbt out, so hold it for one request only."""
        return open_warehouse(self.database, self.attached, self.relations, writes)

    def run_dbt(self, *arguments: str) -> Any:
        """A dbt command that opens the warehouse, and lets go of it afterwards."""
        from dbt.adapters.duckdb.connections import DuckDBConnectionManager

        try:
            with chdir(self.working_folder):
                return self.dbt.run(*arguments)
        finally:
            DuckDBConnectionManager.close_all_connections()

    def distinction_field(self, entity_type: str) -> str | None:
        field: str | None = self.completed["entity_types"][entity_type][
            "distinction_field"
        ]
        return field

    def local_only(self, entity_type: str) -> frozenset[str]:
        """The attributes that may be in no dossier and no prompt."""
        attributes = self.completed["entity_types"][entity_type]["attributes"]
        return frozenset(name for name in attributes if attributes[name]["local_only"])

    def locally_keyed(self, entity_type: str) -> frozenset[str]:
        """The sources in which a `local_only` attribute is made from a key column."""
        sources = self.completed["entity_types"][entity_type]["sources"]
        return frozenset(
            name
            for name, source in sources.items()
            for attribute in self.local_only(entity_type) & set(source["columns"])
            for key in source.get("key") or []
            if re.search(
                rf"(?<!\w){re.escape(key)}(?!\w)",
                source["columns"][attribute] or attribute,
                re.IGNORECASE,
            )
        )


def find_project(
    project_dir: Path | None = None,
    profiles_dir: Path | None = None,
    target: str | None = None,
    variables: str | None = None,
    allows_spark: bool = False,
) -> Project:
    """Have dbt parse the project, which does not open the warehouse."""
    given = Invocation(project_dir, profiles_dir, target, variables)
    parse = partial(_parse, given, allows_spark)
    return cached_parse(project_dir or Path(), given, parse, Project)


def _parse(given: Invocation, allows_spark: bool) -> Parsed[Project]:
    manifest = given.run("parse")
    warehouse = manifest.metadata.adapter_type
    is_other_warehouse = FIRST_MODEL_ID in manifest.nodes
    is_on_spark = warehouse == "onefoldspark" and allows_spark
    if warehouse != "duckdb" and not (is_other_warehouse or is_on_spark):
        _refuse(warehouse)

    from dbt.adapters.factory import get_adapter_by_type

    adapter = get_adapter_by_type(warehouse)
    config = adapter.config
    folder = Path(config.project_root).resolve()
    models = [
        node
        for node in manifest.nodes.values()
        if node.package_name == PACKAGE and node.resource_type == "model"
    ]
    file, attached = (
        (Path(), {})
        if warehouse != "duckdb"
        else _database_files(config.credentials, {model.database for model in models})
    )
    package = require_package(config)
    # dbt reads a relative path from where it is run: here, or else in the project.
    working_folder = Path.cwd() if file.exists() else folder
    profiles_dir = Path(config.args.PROFILES_DIR).resolve()
    macro = partial(adapter.execute_macro, macro_resolver=manifest, project=PACKAGE)
    completed = macro("settings")
    relations = {model.name: model.relation_name for model in models}
    relations["int_onefold__build_log"] = str(macro("build_log_table"))
    relations["int_onefold__stored_fit"] = str(macro("history_tables")["fit"])
    project = Project(
        name=config.project_name,
        target=config.target_name,
        text_type=adapter.Column.translate_type("string")
        if is_other_warehouse
        else "string",
        is_other_warehouse=is_other_warehouse,
        is_on_spark=is_on_spark,
        folder=folder,
        working_folder=working_folder,
        seed_folder=folder / next(iter(config.seed_paths), "seeds"),
        resource_folders=[folder / path for path in config.all_source_paths],
        dbt=replace(given, project_dir=folder, profiles_dir=profiles_dir),
        package_folder=Path(package.project_root).absolute(),
        database=working_folder / file,
        attached={name: working_folder / path for name, path in attached.items()},
        relations=relations,
        settings=Settings.from_json(json.dumps(completed)),
        completed=completed,
        settings_digest=macro("settings_digests")["resolving_digest"],
        seeds={
            setting: seed
            for setting in ("judgements", "overrides")
            if (seed := _seed(manifest, completed[setting]))
        },
    )
    # On any other warehouse, the commands go on to use dbt's adapter.
    is_lasting = warehouse == "duckdb" and project.database.exists()
    return Parsed(project, _read_by_dbt(config) if is_lasting else [])


def _read_by_dbt(config: Any) -> list[Path]:
    """Also those that dbt would read if they were there."""
    paths = [Path(config.args.PROFILES_DIR, "profiles.yml").resolve()]
    for each in config.load_dependencies().values():
        names = (*each.all_source_paths, *PROJECT_FILES)
        paths += [Path(each.project_root, name).absolute() for name in names]
    return [*paths, Path.cwd() / "profiles.yml"]


def require_package(config: Any) -> Any:
    package = config.load_dependencies().get(PACKAGE)
    if package is None:
        raise OnefoldError(
            f"The dbt project in {config.project_root} does not use Onefold. "
            "Add it to packages.yml and run: dbt deps"
        )
    if package.version != __version__:
        raise OnefoldError(
            f"The Onefold package is at version {package.version} and this command at "
            f"{__version__}. Run: pip install {package.project_root}"
        )
    return package


def _database_files(
    credentials: Any, databases: set[str]
) -> tuple[Path, dict[str, Path]]:
    """The profile's own file, and by name the attached ones that hold our models."""

    def as_file(path: str) -> Path:
        # Such as md: or :memory:, but not C:. What follows may be a secret.
        if scheme := re.match(r":?\w{2,}:", path):
            _refuse(scheme[0])
        return Path(path).expanduser()

    return as_file(credentials.path), {
        name: as_file(each.path)
        for each in credentials.attach or []
        if (name := each.alias or Path(each.path).stem) in databases
    }


def _refuse(place: str) -> NoReturn:
    raise OnefoldError(
        f"This command cannot read the target, which uses '{place}'. Choose another "
        "with --target, or stay in the warehouse: query onefold__members, "
        "onefold__evidence, onefold__golden_records and onefold__reviews, look a record up "
        "with the analysis onefold__key_lookup, and check the ledger with: "
        "dbt test --select test_ledger_rebuilds_state"
    )


def _seed(manifest: Any, call: Mapping[str, str] | None) -> Seed | None:
    if call is None or call["function"] != "ref":
        return None
    node = manifest.nodes.get(f"seed.{call['scope']}.{call['name']}")
    if node is None:
        return None
    return Seed(
        path=Path(node.root_path, node.original_file_path).resolve(),
        delimiter=node.config.delimiter,
        is_fully_refreshed=bool(node.config.full_refresh),
    )
