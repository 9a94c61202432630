"""The templates, and what they may call."""

import json
import re
from typing import Any
from urllib.parse import urlencode

import jinja2
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from onefold.inspection.phrases import counted
from onefold.inspection.reading.records import Record
from onefold.workbench.desk import Desk
from onefold.workbench.drawing import differences
from onefold.workbench.drawing.scale import Scale

Context = dict[str, Any]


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


def _form_value(record: Record) -> str:
    """As JSON, since a browser rewrites the line ends in a form."""
    return json.dumps(record.name)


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
