"""A project whose profile leads to a temporary copy of its DuckDB files."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from onefold.errors import OnefoldError
from onefold.inspection.project import Project


@contextmanager
def scratch_copy(project: Project) -> Iterator[tuple[Project, Path]]:
    """The copy, and a folder that is deleted with it. Other databases become read-only."""
    manifest = project.dbt.run("parse")
    with TemporaryDirectory(prefix="onefold-plan-") as name:
        folder = Path(name)
        # A connection keeps builds out while the files are copied.
        with project.connect() if project.database.exists() else nullcontext():
            database, *attached = (
                _copy(file, folder / str(number))
                for number, file in enumerate(
                    [project.database, *project.attached.values()]
                )
            )
        copy = replace(
            project,
            database=database,
            attached=dict(zip(project.attached, attached, strict=True)),
            dbt=replace(project.dbt, profiles_dir=folder, manifest=manifest),
        )
        (folder / "profiles.yml").write_text(yaml.safe_dump(_profile(copy)))
        yield copy, folder


def _copy(file: Path, folder: Path) -> Path:
    """Under the same name, which DuckDB takes for the database's."""
    folder.mkdir()
    try:
        for suffix in (".wal", ""):
            if (part := Path(f"{file}{suffix}")).exists():
                shutil.copyfile(part, folder / part.name)
    except OSError as error:
        raise OnefoldError(
            f"{file} could not be copied to {folder.parent}: {error.strerror}. "
            "Set TMPDIR to a folder with room for it."
        ) from None
    return folder / file.name


def _profile(copy: Project) -> dict[str, Any]:
    """The user's own as it is written, so that dbt still fills in any secrets."""
    from dbt.adapters.factory import get_adapter_by_type
    from dbt.config.profile import read_profile

    config = get_adapter_by_type("duckdb").config
    written = read_profile(config.args.PROFILES_DIR)[config.profile_name]
    output = written["outputs"][config.target_name]
    attachments = []
    for given, read in zip(
        output.get("attach") or [], config.credentials.attach or [], strict=True
    ):
        file = copy.attached.get(read.alias or Path(read.path).stem)
        attachments.append(
            given | {"path": str(file)} if file else given | {"read_only": True}
        )
    output = output | {"path": str(copy.database), "attach": attachments}
    profile = {"target": config.target_name, "outputs": {config.target_name: output}}
    return {config.profile_name: profile}
