"""Calls to the one endpoint that the user named, with nothing that they did not give."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import openai

from onefold.inspection.assist.session import CallError, RateLimitError, RefusedError

LONGEST_DETAIL = 300


@dataclass(frozen=True)
class Client:
    _client: openai.OpenAI
    _key: str | None

    def __call__(self, request: dict[str, Any]) -> str:
        """The body of the response to one call, which is never repeated here."""
        headers = {} if self._key else {"Authorization": openai.omit}
        completions = self._client.chat.completions.with_raw_response
        try:
            response = completions.create(**request, extra_headers=headers)
        except openai.APITimeoutError:
            raise CallError(
                f"No answer within {self._client.timeout:g} seconds. Raise --timeout."
            ) from None
        except openai.APIConnectionError as error:
            raise CallError(f"The connection failed: {error.__cause__}") from None
        except openai.APIStatusError as error:
            raise self._failure(error) from None
        return self._without_key(response.text)

    def _failure(self, error: openai.APIStatusError) -> CallError:
        status = error.status_code
        detail = " ".join(self._without_key(error.response.text).split())
        message = f"The endpoint answered {status}: {detail[:LONGEST_DETAIL]}"
        if status == 429 and _is_temporary(error):
            return RateLimitError(message, asked_delay(error.response.headers))
        if status in (401, 403):
            return RefusedError(
                f"{message} Name its key's variable with --api-key-env."
            )
        if status in (404, 405):
            return RefusedError(
                f"{message} Check --model, and that --endpoint has its /v1."
            )
        if status < 400:
            place = error.response.headers.get("location")
            return RefusedError(
                f"The endpoint redirects to {place}, which you did not name."
            )
        return RefusedError(message) if status in (402, 429) else CallError(message)

    def _without_key(self, text: str) -> str:
        """Some servers repeat a key in their errors. One as short as "x" is no secret."""
        is_secret = self._key is not None and len(self._key) >= 8
        return text.replace(str(self._key), "[key]") if is_secret else text


@contextmanager
def connect(url: str, key: str | None, timeout: float) -> Iterator[Client]:
    http_client = openai.DefaultHttpxClient(
        follow_redirects=False,
        # A proxy would carry a request for this machine off it.
        trust_env=not is_this_machine(url),
    )
    with _without_the_clients_variables():
        client = openai.OpenAI(
            base_url=url,
            api_key=key or "none",
            timeout=timeout,
            max_retries=0,
            http_client=http_client,
        )
    with client:
        yield Client(client, key)


def is_this_machine(url: str) -> bool:
    """Also for 0.0.0.0, which local servers print as their address."""
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host.rstrip(".").rpartition(".")[2] == "localhost"


def asked_delay(headers: Mapping[str, str]) -> float | None:
    """The seconds to wait, from the headers in the order that the client reads them."""
    readings: list[tuple[str, Callable[[str], float]]] = [
        ("retry-after-ms", lambda text: float(text) / 1000),
        ("retry-after", float),
        (
            "retry-after",
            lambda text: parsedate_to_datetime(text).timestamp() - time.time(),
        ),
    ]
    for name, read in readings:
        with suppress(KeyError, ValueError):
            if (seconds := read(headers[name])) >= 0:
                return seconds
    return None


def _is_temporary(error: openai.APIStatusError) -> bool:
    """A spent quota has the status of a rate limit, but no wait ends it."""
    return (
        "insufficient_quota" not in (error.type, error.code)
        and error.response.headers.get("x-should-retry") != "false"
    )


@contextmanager
def _without_the_clients_variables() -> Iterator[None]:
    """They hold keys, headers and an organisation that were meant for another endpoint."""
    names = [name for name in os.environ if name.startswith("OPENAI_")]
    hidden = {name: os.environ.pop(name) for name in names}
    try:
        yield
    finally:
        os.environ.update(hidden)
