import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from onefold.cli.common import (
    Exit,
    entity_type_option,
    needing_extra,
    project_command,
    show,
    tell,
)
from onefold.errors import OnefoldError

if TYPE_CHECKING:
    from onefold.inspection.project import Project


def _checked_url(_: click.Context, __: click.Parameter, url: str | None) -> str | None:
    if url is None:
        return None
    try:
        parts = urlsplit(url.strip())
        is_http = (
            parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        )
    except ValueError:
        is_http = False
    if not is_http:
        raise click.BadParameter("give a URL such as http://localhost:11434/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise click.BadParameter(
            "the URL is stored, so it may have no password and no query. "
            "Give a key with --api-key-env."
        )
    return parts.geturl().rstrip("/").removesuffix("/chat/completions")


@click.command()
@click.option(
    "--endpoint",
    metavar="URL",
    callback=_checked_url,
    help="An OpenAI-compatible base URL. There is no default.",
)
@click.option("--model", metavar="NAME", help="The model to ask there.")
@click.option(
    "--api-key-env",
    metavar="VARIABLE",
    help="The environment variable that holds this endpoint's key. Without it, none is sent.",
)
@click.option("--dry-run", is_flag=True, help="Print the requests, and send nothing.")
@click.option(
    "--max-calls",
    type=click.IntRange(min=1),
    metavar="N",
    default=20,
    show_default=True,
    help="The most requests to send, failed ones included.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    metavar="SECONDS",
    default=120,
    show_default=True,
    help="How long the endpoint may stay silent.",
)
@click.option(
    "--prices",
    type=click.FloatRange(0, 1e9),
    nargs=2,
    metavar="IN OUT",
    help="The prices of a million input and output tokens, for the cost.",
)
@click.option(
    "--review",
    "review_ids",
    metavar="ID",
    multiple=True,
    help="Only this review. Repeatable.",
)
@entity_type_option
@click.option(
    "--retry-unreadable",
    is_flag=True,
    help="Pay again for the answers that could not be read.",
)
@project_command(
    yes="every call was answered",
    no="a call failed, or an answer could not be read",
    not_found="no such review",
)
def assist(
    project: "Project",
    as_json: bool,
    endpoint: str | None,
    model: str | None,
    api_key_env: str | None,
    dry_run: bool,
    max_calls: int,
    timeout: float,
    prices: tuple[float, float] | None,
    review_ids: tuple[str, ...],
    entity_type: str | None,
    retry_unreadable: bool,
) -> Exit:
    """Have a language model suggest answers to reviews.

    Reviews are taken in the queue's order, and none is asked twice. Suggestions are stored in
    onefold__suggestions, and change nothing until a person accepts one in the workbench.
    """
    from onefold.inspection.assist import report
    from onefold.inspection.assist.session import Model, Session
    from onefold.inspection.reading.lookup import find_reviews

    if not dry_run and not (endpoint and model):
        raise OnefoldError(
            "Name the language model with --endpoint and --model. There is no default, "
            "because records are sent to it. --dry-run shows what would be sent."
        )
    with project.connect() as warehouse:
        reviews = find_reviews(warehouse, project.settings, review_ids, entity_type)
    asked = Model(endpoint or "", model or "", prices)
    session = Session(project, asked, max_calls, retry_unreadable)
    if dry_run:
        preview = report.Preview.of(session, reviews)
        show(preview, preview.lines(), as_json)
        return Exit.YES

    with needing_extra("assist", project):
        from onefold.inspection.assist.endpoint import connect

    key = _key(api_key_env)
    with connect(asked.endpoint, key, timeout) as call, _interruptible(session.stop):
        for review, suggestion in session.ask(reviews, call):
            if not as_json:
                show(suggestion, report.suggestion_lines(review, suggestion), as_json)
    outcome = session.outcome
    show(outcome, report.outcome_lines(outcome, len(reviews)), as_json)
    if outcome.stopped_by == "interrupt":
        return Exit.INTERRUPTED
    return Exit.NO if outcome.failures else Exit.YES


def _key(variable: str | None) -> str | None:
    if variable is None:
        return None
    key = os.environ.get(variable, "").strip()
    # The option's value is not repeated, since it may be the key itself.
    if not key:
        raise OnefoldError(
            "--api-key-env names no environment variable that is set. "
            "Export the key, and give the variable's name."
        )
    if not (key.isascii() and key.isprintable()):
        raise OnefoldError(
            "The key has a line break or a character outside ASCII. Copy it again."
        )
    return key


@contextmanager
def _interruptible(stop: Callable[[], None]) -> Iterator[None]:
    """A call under way is paid for, so the first Ctrl-C waits for its answer."""

    def on_signal(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        tell("Stopping once the answer under way is stored. Ctrl-C again gives it up.")
        stop()

    before = {
        each: signal.signal(each, on_signal) for each in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
