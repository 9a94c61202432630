"""The judgements seed's place in the dbt project, and what dbt must be told of it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from onefold.inspection.project import Project
from onefold.workbench.judgements.file import JudgementsFile
from onefold.workbench.judgements.judgement import COLUMNS
from onefold.workbench.judgements.names import Names

DEFAULT_NAME = "onefold_judgements"
CONFIG = """\
config:
  full_refresh: true
  column_types: {left_key: string, right_key: string}"""
TEXT_TYPES = ("varchar", "text", "string")


@dataclass(frozen=True)
class JudgementsSeed:
    """The seed that the settings name, or else the one that a first answer creates."""

    project: Project
    file: JudgementsFile

    @classmethod
    def of(cls, project: Project) -> "JudgementsSeed | None":
        """None if the judgements come from a relation that is no file of the project."""
        lock = project.folder / "target" / "onefold" / "judgements.lock"
        names = Names.of(project.completed["entity_types"])
        if seed := project.judgements_seed:
            return cls(project, JudgementsFile(seed.path, lock, seed.delimiter, names))
        if project.completed["judgements"]:
            return None
        path = project.seed_folder / f"{DEFAULT_NAME}.csv"
        return cls(project, JudgementsFile(path, lock, names=names))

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
        match described:
            case {"config": {"full_refresh": True}}:
                return None
        return CONFIG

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
