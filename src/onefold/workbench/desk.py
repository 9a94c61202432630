"""What the server keeps between requests: little, and never a connection."""

import getpass
import secrets
from contextlib import suppress
from dataclasses import dataclass, field

from starlette.requests import Request

from onefold.errors import OnefoldError
from onefold.inspection.project import Project
from onefold.workbench.judgements.file import Change
from onefold.workbench.judgements.seed import JudgementsSeed
from onefold.workbench.queries.overview import PromiscuousIdentifiers


@dataclass(frozen=True)
class Receipt:
    """A change that can be undone, and the page on which it was made."""

    change: Change
    page: str
    receipt_id: str = field(default_factory=secrets.token_hex)


class Desk:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.seed = JudgementsSeed.of(project)
        self.identifiers = PromiscuousIdentifiers(project)
        self.author = ""
        # A container's user may have no name.
        with suppress(KeyError, OSError):
            self.author = getpass.getuser()
        self.receipts: list[Receipt] = []
        self.notice: str | None = None

    @staticmethod
    def of(request: Request) -> "Desk":
        desk: Desk = request.app.state.desk
        return desk

    def require_seed(self) -> JudgementsSeed:
        if self.seed is None:
            raise OnefoldError(
                "The judgements setting names a model or a source, and the workbench "
                "writes only to a seed. Name a seed there, or remove the setting."
            )
        return self.seed

    def take_notice(self) -> str | None:
        """What the last action did, for the next page to say once."""
        notice, self.notice = self.notice, None
        return notice
