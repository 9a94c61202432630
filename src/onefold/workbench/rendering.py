"""The templates, and what they may call."""

from typing import Any
from urllib.parse import urlencode

import jinja2
from pydantic_core import to_json
from starlette.datastructures import URL
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from onefold.inspection.phrases import counted
from onefold.workbench import wording
from onefold.workbench.drawing import differences
from onefold.workbench.drawing.scale import Scale
from onefold.workbench.judgements.question import GROUPS
from onefold.workbench.queries.summaries import record_title
from onefold.workbench.state import Workbench

Context = dict[str, Any]
NOTICE = "notice"


def render(
    request: Request, template: str, context: Context, status: int = 200
) -> Response:
    workbench, token = Workbench.of(request), request.query_params.get(NOTICE, "")
    here = URL(path=request.url.path, query=request.url.query)
    frame = {
        "request": request,
        "here": str(here.remove_query_params(NOTICE)),
        "workbench": workbench,
        "undo_steps": workbench.last_undo_steps(request),
        "notice": workbench.notices.get(token),
    }
    # A page that stands in for another leaves the notice for it.
    if status == 200:
        workbench.notices.pop(token, None)
    return HTMLResponse(
        TEMPLATES.get_template(template).render(frame | context), status
    )


def url(path: str, **parameters: object) -> str:
    query = urlencode({name: value for name, value in parameters.items() if value})
    return f"{path}?{query}" if query else path


def _form_value(value: object) -> str:
    """As JSON, since a browser rewrites the line ends in a form."""
    return to_json(value).decode()


def _signed(amount: float, digits: int = 1) -> str:
    return f"{amount:+.{digits}f}".replace("-", "−") if round(amount, digits) else "0"


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("onefold.workbench"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
TEMPLATES.globals.update(
    url=url,
    Scale=Scale,
    GROUPS=GROUPS,
    wording=wording,
    record_title=record_title,
    marked=differences.marked,
    agreement=differences.agreement,
)
TEMPLATES.filters.update(
    counted=counted,
    form_value=_form_value,
    number="{:,}".format,
    signed=_signed,
    words=lambda name: name.replace("_", " "),
)
