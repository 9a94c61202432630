"""The user's dbt project, as dbt itself resolves it."""

import json
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from onefold import __version__
from onefold.errors import OnefoldError
from onefold.settings import Settings
from onefold.warehouse import Warehouse, open_warehouse

PACKAGE = "onefold"


class ProjectError(OnefoldError):
    """dbt cannot read the project, or Onefold cannot work on it."""


@dataclass(frozen=True)
class Seed:
    path: Path
    delimiter: str
    column_types: Mapping[str, str]


@dataclass(frozen=True)
class Project:
    """Where the results are, and the settings that the next build will use.

    `completed` has every setting, and `settings` those that the library reads.
    `judgements_seed` is None unless the `judgements` setting names a seed.
    """

    name: str
    target: str
    folder: Path
    package_folder: Path
    database: Path
    attached: Mapping[str, Path]
    relations: Mapping[str, str]
    settings: Settings
    completed: Mapping[str, Any]
    judgements_seed: Seed | None

    def connect(self, writes: bool = False) -> AbstractContextManager[Warehouse]:
        """Even a read-only connection keeps dbt out, so hold it for one request only."""
        return open_warehouse(self.database, self.attached, self.relations, writes)

    def local_only(self, entity_type: str) -> frozenset[str]:
        """The attributes that may be in no dossier and no prompt."""
        attributes = self.completed["entity_types"][entity_type]["attributes"]
        return frozenset(name for name in attributes if attributes[name]["local_only"])


def find_project(
    project_dir: Path | None = None,
    profiles_dir: Path | None = None,
    target: str | None = None,
    variables: str | None = None,
) -> Project:
    """Have dbt parse the project, which does not open the warehouse."""
    manifest, adapter = _parse(
        {
            "--project-dir": project_dir,
            "--profiles-dir": profiles_dir,
            "--target": target,
            "--vars": variables,
        }
    )
    config = adapter.config
    folder = Path(config.project_root).resolve()
    package = _require_package(config)
    _require_local_duckdb(config)

    models = [
        node
        for node in manifest.nodes.values()
        if node.package_name == PACKAGE and node.resource_type == "model"
    ]
    databases = {model.database for model in models}
    attached = {
        each.alias or Path(each.path).stem: _located(each.path, folder)
        for each in config.credentials.attach or []
    }
    completed = adapter.execute_macro("settings", manifest, project=PACKAGE)
    return Project(
        name=config.project_name,
        target=config.target_name,
        folder=folder,
        package_folder=Path(package.project_root).absolute(),
        database=_located(config.credentials.path, folder),
        attached={name: path for name, path in attached.items() if name in databases},
        relations={model.name: model.relation_name for model in models},
        settings=Settings.from_json(json.dumps(completed)),
        completed=completed,
        judgements_seed=_seed(manifest, completed["judgements"]),
    )


def _parse(options: Mapping[str, object]) -> tuple[Any, Any]:
    try:
        from dbt.adapters.factory import get_adapter_by_type
        from dbt.cli.main import dbtRunner
    except ModuleNotFoundError:
        raise ProjectError(
            "dbt is not installed beside this command. "
            "Install Onefold's library into the environment that runs dbt."
        ) from None

    parsed = dbtRunner().invoke(
        [
            "parse",
            "--log-level=none",
            "--log-level-file=none",
            "--no-send-anonymous-usage-stats",
            "--no-write-json",
            # A folder of its own, so that a build beside us never reads a half-written file.
            "--target-path=target/onefold",
            *(f"{name}={value}" for name, value in options.items() if value),
        ]
    )
    if not parsed.success:
        raise ProjectError(f"dbt cannot read the project. {parsed.exception}")
    manifest: Any = parsed.result
    return manifest, get_adapter_by_type(manifest.metadata.adapter_type)


def _require_package(config: Any) -> Any:
    package = config.load_dependencies().get(PACKAGE)
    if package is None:
        raise ProjectError(
            f"The dbt project in {config.project_root} does not use Onefold. "
            "Add it to packages.yml and run: dbt deps"
        )
    if package.version != __version__:
        raise ProjectError(
            f"The Onefold package is at version {package.version} and this command at "
            f"{__version__}. Run: pip install {package.project_root}"
        )
    return package


def _require_local_duckdb(config: Any) -> None:
    credentials = config.credentials
    if credentials.type != "duckdb":
        place = credentials.type
    elif credentials.is_motherduck_database:
        place = "MotherDuck"
    elif credentials.path == ":memory:":
        place = "a database in memory"
    else:
        return
    raise ProjectError(
        f"This command reads a DuckDB file, but target '{config.target_name}' uses "
        f"{place}. Choose another with --target, or query onefold__members, "
        "onefold__evidence and onefold__reviews in the warehouse, and check the "
        "ledger with: dbt test --select test_ledger_rebuilds_state"
    )


def _located(path: str, project_folder: Path) -> Path:
    """dbt reads a relative path from where it is run: here, or in the project."""
    here = Path(path).expanduser().absolute()
    return here if here.exists() else project_folder / Path(path).expanduser()


def _seed(manifest: Any, call: Mapping[str, str] | None) -> Seed | None:
    if call is None or call["function"] != "ref":
        return None
    node = manifest.nodes.get(f"seed.{call['scope']}.{call['name']}")
    if node is None:
        return None
    return Seed(
        path=Path(node.root_path, node.original_file_path).resolve(),
        delimiter=node.config.delimiter,
        column_types=node.config.column_types,
    )
