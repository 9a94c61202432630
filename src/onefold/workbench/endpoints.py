"""The two kinds of request: a page reads the warehouse, and an action changes the seed."""

import functools
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from onefold.errors import OnefoldError
from onefold.inspection.project import Project
from onefold.inspection.reading.records import RecordName
from onefold.inspection.warehouse import Warehouse
from onefold.settings import EntityType
from onefold.workbench.desk import Desk
from onefold.workbench.judgements.conflicts import contradicting
from onefold.workbench.judgements.file import ConflictError
from onefold.workbench.judgements.sheet import Sheet
from onefold.workbench.queries.progress import Progress, read_progress
from onefold.workbench.queries.summaries import Summary, read_summaries
from onefold.workbench.rendering import Context, render

RECORD_NAME = TypeAdapter(RecordName)


@dataclass(frozen=True)
class Visit:
    """One request, while the warehouse is open for it."""

    request: Request
    project: Project
    warehouse: Warehouse
    progress: Progress

    def parameter(self, name: str) -> str:
        return self.request.query_params.get(name, "").strip()

    def number(self, name: str) -> int:
        """0 for anything but a plausible count."""
        text = self.parameter(name)
        return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else 0

    def entity_type(self, name: str) -> EntityType:
        if name not in self.project.settings.entity_types:
            raise HTTPException(404, f"The settings have no entity type '{name}'.")
        return self.project.settings.entity_types[name]

    def summaries(self, *entity_ids: str | None) -> dict[str, Summary]:
        ids = set(filter(None, entity_ids))
        return read_summaries(self.warehouse, self.project.settings, ids)


def page(
    template: str,
) -> Callable[[Callable[..., Context | Response]], Callable[[Request], Response]]:
    """Make an endpoint of a function that takes a visit and the path's parameters."""

    def decorate(
        read: Callable[..., Context | Response],
    ) -> Callable[[Request], Response]:
        @functools.wraps(read)
        def endpoint(request: Request) -> Response:
            desk = Desk.of(request)
            sheet, problem = _read_sheet(desk)
            with desk.project.connect() as warehouse:
                progress = read_progress(warehouse, sheet.judgements if sheet else None)
                visit = Visit(request, desk.project, warehouse, progress)
                found = read(visit, **request.path_params)
            if isinstance(found, Response):
                return found
            frame = {
                "progress": progress,
                "file_problem": problem,
                "quirks": sheet.quirks if sheet else (),
                "contradicting": contradicting(sheet.judgements) if sheet else [],
            }
            return render(request, template, frame | found)

        return endpoint

    return decorate


def _read_sheet(desk: Desk) -> tuple[Sheet | None, str | None]:
    """A file that cannot be read does not keep anyone from browsing."""
    try:
        return desk.seed.file.read() if desk.seed else None, None
    except OnefoldError as error:
        return None, str(error)


@dataclass(frozen=True)
class Form:
    fields: FormData

    def text(self, name: str) -> str:
        return str(self.fields.get(name, "")).replace("\r\n", "\n")

    def texts(self, name: str) -> list[str]:
        return [str(value) for value in self.fields.getlist(name)]

    def page(self, name: str) -> str:
        """A path of this site, whatever the form says."""
        return self.text(name) if re.fullmatch(r"/(\w\S*)?", self.text(name)) else "/"

    def records(self, name: str) -> list[RecordName]:
        try:
            return [RECORD_NAME.validate_json(text) for text in self.texts(name)]
        except ValidationError:
            raise OnefoldError(
                "The form names no record. Open its page again."
            ) from None


def action(
    perform: Callable[[Desk, Form], str],
) -> Callable[[Request], Awaitable[Response]]:
    """Make an endpoint of a function that returns the page to go to.

    If it fails, the page that says why holds the form, to send it again.
    """

    @functools.wraps(perform)
    async def endpoint(request: Request) -> Response:
        form = Form(await request.form(max_files=0))
        try:
            target = await run_in_threadpool(perform, Desk.of(request), form)
        except OnefoldError as error:
            earlier = error.earlier if isinstance(error, ConflictError) else []
            context = {"form": form, "message": str(error), "earlier": earlier}
            return render(request, "unsaved.html", context, 409)
        return RedirectResponse(target, 303)

    return endpoint
