"""An OpenAI-compatible endpoint on loopback, which answers from a script."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ANSWER = {
    "reason": "One email, two names.",
    "verdict": "related",
    "relation": "parent_of",
    "confidence": 0.8,
}


def completion(content=ANSWER):
    """A reply: the status, the headers and the body."""
    text = json.dumps(content) if isinstance(content, dict) else content
    body = {
        "choices": [{"index": 0, "message": {"role": "assistant", "content": text}}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 50},
    }
    return 200, {}, json.dumps(body)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        server.bodies.append(
            self.rfile.read(int(self.headers["Content-Length"])).decode()
        )
        server.headers.append(self.headers)
        reply = server.script.pop(0) if server.script else completion()
        status, headers, body = reply() if callable(reply) else reply
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    """Each item of `script` is a reply, or a function that makes one."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.bodies, server.headers = [], [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
