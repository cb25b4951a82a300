"""A static server with the slow, failing and second-origin answers that the fault stories ask for."""

import itertools
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


@dataclass
class Server:
    url: str = ""
    other_url: str = ""
    requests: list = field(default_factory=list)
    """The URL and the headers of each request, to either origin."""
    intercept: object = None
    """Given a request's handler, it may return `(status, body, headers)` to answer with."""
    failed_once: set = field(default_factory=set)
    counter: itertools.count = field(default_factory=lambda: itertools.count(1))


class _Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, state, *arguments, **options):
        self.state = state
        with suppress(ConnectionError):
            super().__init__(*arguments, **options)

    def do_GET(self):
        url = urlsplit(self.path)
        query = parse_qs(url.query)
        self.state.requests.append((f"http://{self.headers['Host']}{self.path}", dict(self.headers)))
        if answer := self.state.intercept and self.state.intercept(self):
            return self._answer(answer[0], answer[1], **answer[2])
        if "/other-origin/" in url.path:
            return self._answer(302, Location=self.state.other_url + self.path.split("/other-origin/", 1)[1])
        time.sleep(int(query.get("delay", [0])[0]) / 1000)
        if "fail" in query and self.path not in self.state.failed_once:
            self.state.failed_once.add(self.path)
            return self._answer(404)
        if url.path.endswith("/api/counter"):
            return self._answer(200, str(next(self.state.counter)).encode())
        return super().do_GET()

    def _answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def send_response(self, code, message=None):
        super().send_response(code, message)
        self.send_header(
            "Cache-Control", "max-age=600" if code == 200 and "/assets/" in self.path else "no-store"
        )

    def log_message(self, *_):
        pass


@contextmanager
def serve(folder):
    state = Server()
    with ExitStack() as stack:
        for name in ("url", "other_url"):
            server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, state, directory=folder))
            server.socket.listen(128)
            stack.callback(server.server_close)
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            stack.callback(server.shutdown)
            setattr(state, name, f"http://127.0.0.1:{server.server_port}/")
        yield state
