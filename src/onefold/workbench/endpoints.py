"""The two kinds of request: a page reads, and an action changes something."""

import functools
import re
import secrets
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import URL, FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from onefold.errors import OnefoldError
from onefold.inspection.errors import BusyError
from onefold.inspection.project import Project
from onefold.inspection.reading.records import RecordName, locate
from onefold.inspection.warehouse import Warehouse
from onefold.settings import EntityType
from onefold.workbench.judgements.conflicts import contradicting
from onefold.workbench.judgements.file import ConsentError
from onefold.workbench.judgements.judgement import judgements_of
from onefold.workbench.queries.progress import Progress, read_progress
from onefold.workbench.queries.summaries import Summary, read_summaries
from onefold.workbench.rendering import NOTICE, Context, render
from onefold.workbench.state import BROWSER_COOKIE, UndoStep, Workbench

# One field lists every record of two large entities.
MOST_FIELD_BYTES = 2**25

Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class PageRequest:
    """One request, while the warehouse is open for it."""

    http: Request
    workbench: Workbench
    warehouse: Warehouse
    progress: Progress

    @property
    def project(self) -> Project:
        return self.workbench.project

    def parameter(self, name: str) -> str:
        return self.http.query_params.get(name, "").strip()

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

    def redirect(self, address: str) -> Response:
        return _redirect(address, self.parameter(NOTICE))


def page(
    template: str,
) -> Callable[[Callable[..., Context | Response]], Callable[[Request], Response]]:
    """Make an endpoint of a function that takes a request and its path's parameters."""

    def decorate(
        read: Callable[..., Context | Response],
    ) -> Callable[[Request], Response]:
        @functools.wraps(read)
        def endpoint(http: Request) -> Response:
            workbench = Workbench.of(http)
            with workbench.connect() as warehouse:
                answers = None
                # A file that cannot be read is named on the page, which still opens.
                with suppress(OnefoldError):
                    answers = workbench.judgements.read()
                progress = read_progress(warehouse, answers)
                request = PageRequest(http, workbench, warehouse, progress)
                found = read(request, **http.path_params)
            if isinstance(found, Response):
                return found
            frame = {
                "progress": progress,
                "contradicting": contradicting(judgements_of(answers or [])),
            }
            return render(http, template, frame | found)

        return endpoint

    return decorate


@dataclass(frozen=True)
class Form:
    fields: FormData
    undo_steps: list[UndoStep]

    def text(self, name: str) -> str:
        return str(self.fields.get(name, "")).replace("\r\n", "\n")

    def texts(self, name: str) -> list[str]:
        return [str(value) for value in self.fields.getlist(name)]

    def page(self, name: str) -> str:
        """A path of this site, whatever the form says."""
        return self.text(name) if re.fullmatch(r"/(\w\S*)?", self.text(name)) else "/"

    @property
    def author(self) -> str:
        return self.text("author").strip()

    def allow_undo(
        self, description: str, revert: Callable[[Collection[str]], bool]
    ) -> None:
        step = UndoStep(self.author, description, self.page("back"), revert)
        self.undo_steps.append(step)


def parsed(kind: type[Parsed], text: str) -> Parsed:
    """What a page put into a form as JSON."""
    try:
        return TypeAdapter(kind).validate_json(text)
    except ValidationError:
        raise OnefoldError("The form names no record. Open its page again.") from None


@dataclass(frozen=True)
class Outcome:
    page: str
    notice: str


def action(
    perform: Callable[[Workbench, Form], Outcome],
) -> Callable[[Request], Awaitable[Response]]:
    """Make an endpoint of a function that says where to go next, and what it did.

    If it fails, the page that says why holds the form, to send it again.
    """

    def respond(http: Request, fields: FormData) -> Response:
        workbench = Workbench.of(http)
        browser = http.cookies.get(BROWSER_COOKIE) or secrets.token_hex()
        form = Form(fields, workbench.undo_steps[browser])
        try:
            outcome = perform(workbench, form)
        except ConsentError as error:
            entities = _entities_of(workbench, error.outsiders)
            context = {"form": form, "needed": error, "entities": entities}
            return render(http, "confirm.html", context, 409)
        except OnefoldError as error:
            context = {"form": form, "message": str(error)}
            return render(http, "unsaved.html", context, 409)
        token = secrets.token_hex(4)
        workbench.notices[token] = outcome.notice
        response = _redirect(outcome.page, token)
        response.set_cookie(BROWSER_COOKIE, browser, httponly=True, samesite="lax")
        return response

    @functools.wraps(perform)
    async def endpoint(http: Request) -> Response:
        fields = await http.form(max_files=0, max_part_size=MOST_FIELD_BYTES)
        return await run_in_threadpool(respond, http, fields)

    return endpoint


def _redirect(address: str, notice_token: str) -> Response:
    parameters = {NOTICE: notice_token} if notice_token else {}
    return RedirectResponse(URL(address).include_query_params(**parameters), 303)


def _entities_of(workbench: Workbench, names: Collection[RecordName]) -> list[Summary]:
    """During a build, the page has only the records to show."""
    with suppress(BusyError), workbench.connect() as warehouse:
        ids = {place.entity_id for place in locate(warehouse, names).values()}
        return list(read_summaries(warehouse, workbench.project.settings, ids).values())
    return []
