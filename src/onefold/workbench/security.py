"""Keeps other sites away from a server that has no login.

A page elsewhere can post a form to 127.0.0.1, or point its own name there.
"""

from starlette.middleware.base import RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

HOST = "127.0.0.1"
HOST_NAMES = [HOST, "localhost"]
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


async def same_origin_only(
    request: Request, proceed: RequestResponseEndpoint
) -> Response:
    if _is_own(request):
        response = await proceed(request)
    else:
        response = PlainTextResponse("The workbench answers only its own pages.", 403)
    response.headers.update(HEADERS)
    return response


def _is_own(request: Request) -> bool:
    """A link from elsewhere may open a page, since the other site cannot read it."""
    headers = request.headers
    if "origin" in headers or request.method not in ("GET", "HEAD"):
        return headers.get("origin") == f"http://{headers['host']}"
    return (
        headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        or headers.get("sec-fetch-dest") == "document"
    )
