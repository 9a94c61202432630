"""A workbench started as a user starts it, and plain HTTP requests to it."""

import html
import json
import re
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from urllib.parse import urlencode

from integration_tests.project import Project

COMMAND = [sys.executable, "-c", "from onefold.cli import main; main()", "workbench"]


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


def records(entity_type: str, *keys: str) -> list[str]:
    """Records of the source `main`, as a form names them."""
    return [json.dumps([entity_type, "main", key]) for key in keys]


@contextmanager
def running(project: Project) -> Iterator[Site]:
    with subprocess.Popen(
        [*COMMAND, "--port", "0", "--no-browser"],
        cwd=project.folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            greeting = process.stdout.readline()
            port = re.search(r"http://127\.0\.0\.1:(\d+)/", greeting)
            assert port, greeting + process.stdout.read()
            yield Site(int(port[1]))
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ("", 0)
