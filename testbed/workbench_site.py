"""A workbench started as a user starts it, and plain HTTP requests to it."""

import html
import json
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from urllib.parse import urlencode

from testbed import warm_dbt
from testbed.project import Project


@dataclass(frozen=True)
class Reply:
    status: int
    headers: HTTPMessage
    body: str

    @property
    def text(self) -> str:
        """The words of the page, without its tags."""
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", self.body)).split())


@dataclass(frozen=True)
class Site:
    port: int

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def send(self, method: str, path: str, body: str = "", **headers: str) -> Reply:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, body or None, named)
        with connection.getresponse() as response:
            reply = Reply(response.status, response.headers, response.read().decode())
        connection.close()
        return reply

    def get(self, path: str, **parameters: str) -> Reply:
        reply = self.send("GET", path + f"?{urlencode(parameters)}" * bool(parameters))
        return self.get(reply.headers["location"]) if reply.status == 303 else reply

    def post(self, path: str, origin: str | None = None, **fields: object) -> Reply:
        return self.send(
            "POST",
            path,
            urlencode(fields, doseq=True),
            origin=origin or self.address,
            content_type="application/x-www-form-urlencoded",
        )


def question(entity_type: str, *keys: str) -> str:
    """A form's question about records of the source `main`, each an entity by itself."""
    names = [[entity_type, "main", key] for key in keys]
    pair = names if len(names) == 2 else None
    return json.dumps({"entities": [[name] for name in names], "pair": pair})


def _from_cold() -> None:
    code = "from onefold.cli import main; main()"
    os.execv(sys.executable, [sys.executable, "-c", code, *sys.argv[1:]])


@contextmanager
def running(project: Project) -> Iterator[Site]:
    program = _from_cold if project.cold_start else warm_dbt.onefold
    arguments = "workbench", "--port", "0", "--no-browser"
    with warm_dbt.started(project.folder, *arguments, program=program) as (
        process,
        output,
    ):
        try:
            greeting = output.readline()
            port = re.search(r"http://127\.0\.0\.1:(\d+)/", greeting)
            assert port, greeting
            yield Site(int(port[1]))
        finally:
            os.kill(process.pid, signal.SIGINT)
        assert output.read() == ""
    assert process.exitcode == 0
