"""From a page's function to its HTML, inside the frame that all pages share."""

import functools
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import jinja2
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from onefold.errors import OnefoldError
from onefold.inspection.phrases import counted
from onefold.inspection.project import Project
from onefold.inspection.reading.records import Record
from onefold.inspection.warehouse import Warehouse
from onefold.settings import EntityType
from onefold.workbench.desk import Desk
from onefold.workbench.drawing import differences
from onefold.workbench.drawing.scale import Scale
from onefold.workbench.judgements.conflicts import contradicting
from onefold.workbench.judgements.sheet import Sheet
from onefold.workbench.queries.progress import Progress, read_progress
from onefold.workbench.queries.summaries import Summary, read_summaries

Context = dict[str, Any]


@dataclass(frozen=True)
class Visit:
    """One request, while the warehouse is open for it."""

    request: Request
    project: Project
    warehouse: Warehouse
    progress: Progress

    def parameter(self, name: str) -> str:
        return self.request.query_params.get(name, "").strip()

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


def render(
    request: Request, template: str, context: Context, status: int = 200
) -> Response:
    desk = Desk.of(request)
    frame = {
        "request": request,
        "here": request.url.path + (f"?{request.url.query}" * bool(request.url.query)),
        "desk": desk,
        # A page that stands in for another leaves the notice for it.
        "notice": desk.take_notice() if status == 200 else desk.notice,
    }
    return HTMLResponse(
        TEMPLATES.get_template(template).render(frame | context), status
    )


def url(path: str, **parameters: object) -> str:
    query = urlencode({name: value for name, value in parameters.items() if value})
    return f"{path}?{query}" if query else path


def _read_sheet(desk: Desk) -> tuple[Sheet | None, str | None]:
    """A file that cannot be read does not keep anyone from browsing."""
    try:
        return desk.seed.file.read() if desk.seed else None, None
    except OnefoldError as error:
        return None, str(error)


def _form_value(record: Record) -> str:
    """As JSON, since a browser rewrites the line ends in a form."""
    return json.dumps([record.entity_type, record.source_name, record.record_key])


def _signed(amount: float, digits: int = 1) -> str:
    return f"{amount:+.{digits}f}".replace("-", "−") if round(amount, digits) else "0"


def _readable(text: str) -> str:
    """Turns "name=token_typo" into "name: token typo"."""
    return re.sub(r"=(\w+)", lambda level: ": " + level[1].replace("_", " "), text)


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("onefold.workbench"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
TEMPLATES.globals.update(
    url=url, Scale=Scale, marked=differences.marked, agreement=differences.agreement
)
TEMPLATES.filters.update(
    counted=counted,
    form_value=_form_value,
    readable=_readable,
    number="{:,}".format,
    signed=_signed,
    words=lambda name: name.replace("_", " "),
)
