"""Running the workbench on loopback."""

import os
import socket
import webbrowser
from contextlib import suppress
from threading import Thread

import uvicorn

from onefold.errors import OnefoldError
from onefold.inspection.project import Project
from onefold.workbench.app import create_app
from onefold.workbench.security import HOST


def serve(project: Project, port: int, open_browser: bool) -> None:
    """Serve until interrupted. With port 0, any free port is taken."""
    config = uvicorn.Config(create_app(project), log_level="warning", lifespan="off")
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise OnefoldError(
            f"Port {port} cannot be used: {os.strerror(error.errno or 0).lower()}. "
            "Choose another with --port, or any free one with --port 0."
        ) from None
    with listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        print(f"The workbench is at {address} (Ctrl+C stops it)", flush=True)
        if open_browser:
            # A text browser would not return until it is closed.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
