"""The routes, and the pages for what can go wrong."""

from http import HTTPStatus

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from onefold.errors import OnefoldError
from onefold.inspection.errors import BusyError, NotBuiltError, NotFoundError
from onefold.inspection.project import Project
from onefold.workbench.pages import (
    answers,
    audit,
    changes,
    entity,
    find,
    overrides,
    overview,
    reviews,
    search,
)
from onefold.workbench.rendering import render
from onefold.workbench.security import HOST_NAMES, same_origin_only
from onefold.workbench.state import Workbench

PROBLEMS: dict[type[Exception], tuple[int, str]] = {
    BusyError: (503, "The warehouse is busy"),
    NotBuiltError: (503, "Nothing is built yet"),
    NotFoundError: (404, "Not found"),
}
RETRY_SECONDS = 3


def create_app(project: Project) -> Starlette:
    app = Starlette(
        routes=[
            *overview.ROUTES,
            *search.ROUTES,
            *find.ROUTES,
            *entity.ROUTES,
            *overrides.ROUTES,
            *reviews.ROUTES,
            *answers.ROUTES,
            *audit.ROUTES,
            *changes.ROUTES,
            Mount("/static", StaticFiles(packages=[("onefold.workbench", "static")])),
        ],
        middleware=[
            Middleware(TrustedHostMiddleware, HOST_NAMES, www_redirect=False),
            Middleware(BaseHTTPMiddleware, same_origin_only),
        ],
        exception_handlers={OnefoldError: _problem, HTTPException: _problem},
    )
    app.state.workbench = Workbench(project)
    return app


def _problem(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
        title = HTTPStatus(status).phrase.capitalize()
    else:
        status, title = PROBLEMS.get(type(error), (500, "This page cannot be shown"))
        message = str(error)
    is_busy = isinstance(error, BusyError)
    context = {"title": title, "message": message, "is_busy": is_busy}
    response = render(request, "problem.html", context, status)
    if is_busy:
        response.headers["Refresh"] = str(RETRY_SECONDS)
    return response
