"""Calls to the one endpoint that the user named, with nothing that they did not give."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import openai

from onefold.inspection.assist.session import CallError, RateLimitError, RefusedError

LOOPBACK = ("localhost", "127.0.0.1", "::1")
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
        if status == 429 and error.code != "insufficient_quota":
            wait = error.response.headers.get("retry-after", "")
            return RateLimitError(message, int(wait) if wait.isdecimal() else None)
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
        trust_env=urlsplit(url).hostname not in LOOPBACK,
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


@contextmanager
def _without_the_clients_variables() -> Iterator[None]:
    """They hold keys, headers and an organisation that were meant for another endpoint."""
    names = [name for name in os.environ if name.startswith("OPENAI_")]
    hidden = {name: os.environ.pop(name) for name in names}
    try:
        yield
    finally:
        os.environ.update(hidden)
