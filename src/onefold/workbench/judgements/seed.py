"""The judgements seed's place in the dbt project, and what dbt must be told of it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from onefold.inspection.project import Project
from onefold.workbench.judgements.file import JudgementsFile
from onefold.workbench.judgements.judgement import COLUMNS

DEFAULT_NAME = "onefold_judgements"
CONFIG = """\
config:
  full_refresh: true
  column_types: {left_key: varchar, right_key: varchar}"""
TEXT_TYPES = ("varchar", "text", "string")
FOLDER_KINDS = {
    "seed": "seeds",
    "model": "models",
    "snapshot": "snapshots",
    "analysis": "analyses",
    "macro": "macros",
    "test": "tests",
}


@dataclass(frozen=True)
class JudgementsSeed:
    """The seed that the settings name, or else the one that a first answer creates."""

    project: Project
    file: JudgementsFile

    @classmethod
    def of(cls, project: Project) -> "JudgementsSeed | None":
        """None if the judgements come from a relation that is no file of the project."""
        lock = project.folder / "target" / "onefold" / "judgements.lock"
        if seed := project.judgements_seed:
            return cls(project, JudgementsFile(seed.path, lock, seed.delimiter))
        if project.completed["judgements"]:
            return None
        path = _folders(project, "seed")[0] / f"{DEFAULT_NAME}.csv"
        return cls(project, JudgementsFile(path, lock))

    @property
    def name(self) -> str:
        return self.file.path.stem

    @property
    def shown_path(self) -> Path:
        path, folder = self.file.path, self.project.folder
        return path.relative_to(folder) if path.is_relative_to(folder) else path

    @property
    def missing_setting(self) -> str | None:
        """The line that the user has yet to add to the `onefold` var."""
        given = (self.project.folder / "dbt_project.yml").read_text("utf-8")
        if self.project.judgements_seed or re.search(
            rf"^[^#\n]*judgements:.*ref\(.{self.name}.\)", given, re.MULTILINE
        ):
            return None
        return f"judgements: \"ref('{self.name}')\""

    @property
    def missing_config(self) -> str | None:
        """What the user has yet to add to their own description of the seed."""
        if self._is_typed or (described := self._description()) is None:
            return None
        return None if described.get("config", {}).get("full_refresh") else CONFIG

    def describe(self) -> Path | None:
        """Write a properties file, if the seed needs one. Returns its path.

        Left alone, dbt guesses each column's type at the first build and keeps it:
        an empty `relation` becomes a number, and the first real one fails to load.
        """
        path = self.file.path.with_name(f"_{self.name}.yml")
        if self._is_typed or path.exists() or self._description() is not None:
            return None
        indented = "".join(f"    {line}\n" for line in CONFIG.splitlines())
        path.write_text(f"seeds:\n  - name: {self.name}\n{indented}", "utf-8")
        return self.shown_path.with_name(path.name)

    @property
    def _is_typed(self) -> bool:
        seed = self.project.judgements_seed
        return seed is not None and all(
            seed.column_types.get(name, "").lower() in TEXT_TYPES for name in COLUMNS
        )

    def _description(self) -> dict[str, Any] | None:
        """The seed's entry in a properties file. dbt refuses a second one."""
        entries = (
            entry
            for kind in FOLDER_KINDS
            for folder in _folders(self.project, kind)
            for path in folder.rglob("*.y*ml")
            if self.name.encode() in path.read_bytes()
            for entry in _read(path).get("seeds") or []
        )
        return next((entry for entry in entries if entry["name"] == self.name), None)


def _folders(project: Project, kind: str) -> list[Path]:
    settings = _read(project.folder / "dbt_project.yml")
    names = settings.get(f"{kind}-paths") or [FOLDER_KINDS[kind]]
    return [project.folder / name for name in names]


def _read(path: Path) -> dict[str, Any]:
    """A file that is broken, as while someone edits it, is dbt's to complain of."""
    try:
        return yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError:
        return {}
