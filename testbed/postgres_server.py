"""A PostgreSQL server of the tests' own, on a free port of this machine."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg2

USER = "analyst"
PASSWORD = "it's a s3cret@:/"


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    def credentials(self, database: str) -> dict[str, Any]:
        return {
            "host": "127.0.0.1",
            "port": self.port,
            "user": USER,
            "password": PASSWORD,
            "dbname": database,
        }

    def rows(self, database: str, query: str, *parameters: Any) -> list[tuple]:
        with closing(psycopg2.connect(**self.credentials(database))) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(query, parameters or None)
            return cursor.fetchall() if cursor.description else []

    def new_database(self) -> str:
        name = f"test_{uuid.uuid4().hex[:8]}"
        self.rows("postgres", f"create database {name}")
        return name


@contextmanager
def running_server(*settings: str) -> Iterator[Server]:
    # The server refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
            shutil.chown(Path(folder, "password"), user)

        def run(program: str, *arguments: str) -> None:
            command = [_programs() / program, "--pgdata=data", *arguments]
            subprocess.run(
                command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL
            )

        run(
            "initdb",
            *(f"--username={USER}", "--pwfile=password", "--auth=scram-sha-256"),
            *("--encoding=UTF8", "--no-locale", "--no-sync"),
        )
        port = _free_port()
        own = (f"port={port}", "listen_addresses=127.0.0.1", "unix_socket_directories=")
        options = " ".join(f"-c {each}" for each in (*own, *settings))
        run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")
        try:
            pid = Path(folder, "data", "postmaster.pid").read_text().split()[0]
            yield Server(port, int(pid))
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


def _programs() -> Path:
    """Debian keeps the server's programs off the path."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not (initdb := shutil.which("initdb") or (debian and debian[-1])):
        raise RuntimeError("These tests need PostgreSQL. Put its initdb on the PATH.")
    return Path(initdb).resolve().parent


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
