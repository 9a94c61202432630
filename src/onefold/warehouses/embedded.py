"""A dbt project on DuckDB that has only the package and copies of its inputs."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import yaml

from onefold.inspection.invocation import PACKAGE
from onefold.inspection.project import require_package
from onefold.inspection.warehouse import SESSION_SETTINGS
from onefold.warehouses.inputs import SCHEMA, Inputs
from onefold.warehouses.profile import target_key
from onefold.warehouses.scratch import Scratch
from onefold.warehouses.target import Target

NAME = "onefold_embedded"
COPYING_MEMORY = "1GB"
TEST_CONFIGS = ("enabled", "severity", "warn_if", "error_if")


def lift_memory_limit(database: duckdb.DuckDBPyConnection) -> None:
    """A view's joins and aggregates need more memory than copying does."""
    database.execute("reset memory_limit")


@dataclass(frozen=True)
class Embedded:
    """`variables` is the --vars of each dbt command, as JSON."""

    scratch: Scratch
    variables: str

    @property
    def folder(self) -> Path:
        return self.scratch.folder

    @property
    def database(self) -> Path:
        return self.folder / "embedded.duckdb"

    @contextmanager
    def connect(self) -> Iterator[duckdb.DuckDBPyConnection]:
        with duckdb.connect(self.database) as database:
            database.execute(SESSION_SETTINGS)
            # The file is short-lived, and compressing takes longer than writing.
            database.execute("set force_compression = 'uncompressed'")
            database.execute(f"set threads = 2; set memory_limit = '{COPYING_MEMORY}'")
            yield database

    def build(self, options: Sequence[str]) -> bool:
        """dbt's state is global, so this needs a process of its own.

        Its messages may quote source values. They go to the console and to no log.
        """
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("DBT_")
        }
        finished = subprocess.run(
            [
                *(sys.executable, "-c", "from dbt.cli.main import cli; cli()"),
                *("build", f"--vars={self.variables}", "--log-level-file=none"),
                *(f"--project-dir={self.folder}", f"--profiles-dir={self.folder}"),
                *options,
            ],
            env=environment | {"TMPDIR": str(self.folder)},
            stdin=self.scratch.lease,
            check=False,
        )
        return finished.returncode == 0

    def failed_tests(self) -> dict[str, str]:
        """The query of each test that the build found failing rows for, by its name."""
        path = self.folder / "target" / "run_results.json"
        results = json.loads(path.read_bytes())["results"] if path.exists() else []
        return {
            each["unique_id"].split(".")[2]: each["compiled_code"]
            for each in results
            if each["unique_id"].startswith("test.") and each["failures"]
        }


def write_project(scratch: Scratch, target: Target, inputs: Inputs) -> Embedded:
    config, folder = target.config, scratch.folder
    command_line = {**config.cli_vars, **(config.cli_vars.get(PACKAGE) or {})}
    embedded = Embedded(scratch, json.dumps(_options_among(command_line)))
    output = {
        "type": "duckdb",
        "path": str(embedded.database),
        "threads": min(config.threads, 2),
        "settings": target_key(config, "duckdb_settings") or {},
    }
    tables = [{"name": each.table} for each in inputs.copied]
    files = {
        "dbt_project.yml": {
            "name": NAME,
            "profile": NAME,
            "flags": {"send_anonymous_usage_stats": False},
            "vars": _options_among(config.vars.to_dict()) | {PACKAGE: inputs.settings},
            "data_tests": _test_configs(target.manifest),
        },
        "profiles.yml": {
            NAME: {
                "target": config.target_name,
                "outputs": {config.target_name: output},
            }
        },
        "models/inputs.yml": {
            "sources": [{"name": SCHEMA, "tables": tables}],
            "seeds": [_seed_properties(seed) for seed in inputs.seeds],
        },
    }
    links = {f"dbt_packages/{PACKAGE}": Path(require_package(config).project_root)} | {
        f"seeds/{seed.name}.csv": Path(seed.root_path, seed.original_file_path)
        for seed in inputs.seeds
    }
    for name in files | links:
        (folder / name).parent.mkdir(exist_ok=True)
    for name, content in files.items():
        # JSON first, since Jinja returns subclasses of str that YAML cannot write.
        plain = json.loads(json.dumps(content, default=str))
        (folder / name).write_text(yaml.safe_dump(plain, sort_keys=False), "utf-8")
    for name, original in links.items():
        (folder / name).symlink_to(original.resolve())
    return embedded


def _options_among(variables: Mapping[str, Any]) -> dict[str, Any]:
    """The package's own vars beside its settings. The others may hold secrets."""
    return {
        name: value
        for name, value in variables.items()
        if name.startswith(f"{PACKAGE}_") or name == "max_changed_share"
    }


def _seed_properties(seed: Any) -> dict[str, Any]:
    """The declared types are the warehouse's, and the package reads these seeds as text."""
    config = {
        "full_refresh": True,
        "delimiter": seed.config.delimiter,
        "column_types": dict.fromkeys(seed.config.column_types, "string"),
    }
    return {"name": seed.name, "config": config}


def _test_configs(manifest: Any) -> dict[str, Any]:
    """The user may have disabled a test of the package, or changed its severity."""
    disabled = [node for nodes in manifest.disabled.values() for node in nodes]
    configs: dict[str, Any] = {}
    for node in [*manifest.nodes.values(), *disabled]:
        if (node.package_name, node.resource_type) == (PACKAGE, "test"):
            level = configs
            for part in node.fqn:
                level = level.setdefault(part, {})
            level.update({f"+{key}": node.config[key] for key in TEST_CONFIGS})
    return configs
