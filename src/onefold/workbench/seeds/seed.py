"""A seed's place in the dbt project, and what dbt must be told of it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from onefold.errors import OnefoldError
from onefold.inspection.project import Project
from onefold.workbench.seeds.file import SeedFile
from onefold.workbench.seeds.table import Schema


@dataclass(frozen=True)
class ProjectSeed:
    """The seed that a setting names, or else the one that a first change creates."""

    project: Project
    setting: str
    file: SeedFile

    @classmethod
    def of(cls, project: Project, setting: str, schema: Schema) -> "ProjectSeed | None":
        """None if the setting names a relation that is no file of the project."""
        lock = project.folder / "target" / "onefold" / f"{setting}.lock"
        if seed := project.seeds.get(setting):
            file = SeedFile(seed.path, lock, schema, seed.delimiter)
        elif project.completed[setting]:
            return None
        else:
            file = SeedFile(
                project.seed_folder / f"onefold_{setting}.csv", lock, schema
            )
        return cls(project, setting, file)

    @property
    def name(self) -> str:
        return self.file.path.stem

    @property
    def shown_path(self) -> Path:
        path, folder = self.file.path, self.project.folder
        return path.relative_to(folder) if path.is_relative_to(folder) else path

    @property
    def problems(self) -> tuple[str | None, Sequence[str]]:
        """Why the file cannot be read, and what would keep dbt from loading it."""
        try:
            return None, self.file.read().load_problems
        except OnefoldError as error:
            return str(error), ()

    @property
    def missing_setting(self) -> str | None:
        """The line that the user has yet to add to the `onefold` var."""
        given = (self.project.folder / "dbt_project.yml").read_text("utf-8")
        if self.setting in self.project.seeds or re.search(
            rf"^[^#\n]*{self.setting}:.*ref\(.{self.name}.\)", given, re.MULTILINE
        ):
            return None
        return f"{self.setting}: \"ref('{self.name}')\""

    @property
    def missing_config(self) -> str | None:
        """What the user has yet to add to their own description of the seed."""
        if self._is_fully_refreshed or (described := self._description()) is None:
            return None
        match described:
            case {"config": {"full_refresh": True}}:
                return None
        return self._config

    def describe(self) -> Path | None:
        """Write a properties file, if the seed needs one. Returns its path.

        Left alone, dbt keeps the columns and types that it found at the first build:
        an empty `relation` becomes a number, and the first real one fails to load.
        """
        path = self.file.path.with_name(f"_{self.name}.yml")
        if self._is_fully_refreshed or path.exists() or self._description() is not None:
            return None
        indented = "".join(f"    {line}\n" for line in self._config.splitlines())
        path.write_text(f"seeds:\n  - name: {self.name}\n{indented}", "utf-8")
        return self.shown_path.with_name(path.name)

    @property
    def _config(self) -> str:
        exact = (n for n in self.file.schema.columns if n.endswith(("key", "value")))
        types = ", ".join(f"{name}: {self.project.text_type}" for name in exact)
        return f"config:\n  full_refresh: true\n  column_types: {{{types}}}"

    @property
    def _is_fully_refreshed(self) -> bool:
        seed = self.project.seeds.get(self.setting)
        return seed is not None and seed.is_fully_refreshed

    def _description(self) -> object:
        """The seed's entry in a properties file. dbt refuses a second one."""
        for folder in self.project.resource_folders:
            for path in folder.rglob("*.y*ml"):
                if entry := _entry_of(self.name, path):
                    return entry
        return None


def _entry_of(name: str, path: Path) -> object:
    """A file that is broken, as while someone edits it, is dbt's to complain of."""
    with suppress(OSError, yaml.YAMLError):
        content = path.read_bytes()
        match name.encode() in content and yaml.safe_load(content):
            case {"seeds": [*entries]}:
                described = (each for each in entries if isinstance(each, dict))
                return next(
                    (each for each in described if each.get("name") == name), None
                )
    return None
