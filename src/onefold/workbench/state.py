"""What the server keeps between requests: little, and never a connection."""

import getpass
import secrets
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from threading import Condition

from starlette.requests import Request

from onefold.errors import OnefoldError
from onefold.inspection.project import Project
from onefold.inspection.reading.records import RecordName, locate
from onefold.inspection.warehouse import Warehouse
from onefold.workbench import overrides
from onefold.workbench.judgements import judgement
from onefold.workbench.judgements.file import JudgementsFile
from onefold.workbench.overrides import OverridesFile
from onefold.workbench.queries.overview import PromiscuousIdentifiers
from onefold.workbench.seeds.names import Names
from onefold.workbench.seeds.seed import ProjectSeed

BROWSER_COOKIE = "onefold_browser"
SCHEMAS = {"judgements": judgement.SCHEMA, "overrides": overrides.SCHEMA}


@dataclass(frozen=True)
class UndoStep:
    """`revert` takes the person's consents, and says whether the change still stood."""

    author: str
    description: str
    page: str
    revert: Callable[[Collection[str]], bool]
    step_id: str = field(default_factory=secrets.token_hex)


class Workbench:
    """Undo steps are kept by browser, and notices by a token in one tab's address."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.seeds = {
            setting: ProjectSeed.of(project, setting, schema)
            for setting, schema in SCHEMAS.items()
        }
        self.names = Names(project.completed["entity_types"], self._existing)
        self.identifiers = PromiscuousIdentifiers(project, self.connect)
        self.login = ""
        # A container's user may have no name.
        with suppress(KeyError, OSError):
            self.login = getpass.getuser()
        self.undo_steps: defaultdict[str, list[UndoStep]] = defaultdict(list)
        self.notices: dict[str, str] = {}
        self._readers = 0
        self._turn = Condition()

    @staticmethod
    def of(request: Request) -> "Workbench":
        workbench: Workbench = request.app.state.workbench
        return workbench

    @contextmanager
    def connect(self) -> Iterator[Warehouse]:
        with self._turn:
            self._readers += 1
        try:
            with self.project.connect() as warehouse:
                yield warehouse
        finally:
            with self._turn:
                self._readers -= 1
                self._turn.notify_all()

    @contextmanager
    def connect_to_write(self) -> Iterator[Warehouse]:
        """DuckDB lets no process hold a file both read-only and for writing."""
        with self._turn:
            self._turn.wait_for(lambda: not self._readers)
            with self.project.connect(writes=True) as warehouse:
                yield warehouse

    def require_seed(self, setting: str) -> ProjectSeed:
        if seed := self.seeds.get(setting):
            return seed
        raise OnefoldError(
            f"The {setting} setting names a model or a source, and the workbench "
            "writes only to a seed. Name a seed there, or remove the setting."
        )

    @property
    def judgements(self) -> JudgementsFile:
        return JudgementsFile(self.require_seed("judgements").file, self.names)

    @property
    def overrides(self) -> OverridesFile:
        return OverridesFile(self.require_seed("overrides").file, self.names)

    def last_undo_steps(self, request: Request) -> list[UndoStep]:
        """One for each person who has used this browser."""
        steps = self.undo_steps.get(request.cookies.get(BROWSER_COOKIE, ""), [])
        return list({step.author: step for step in steps}.values())

    def _existing(self, names: set[RecordName]) -> Collection[RecordName]:
        with self.connect() as warehouse:
            return locate(warehouse, names)
