"""A private repository behind git's own HTTP backend, with a token where actions/checkout leaves it."""

import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from storyshot.baselines.git.publishing import publish
from storyshot.errors import StoryshotError
from tests.baselines.repositories import A, B, image

TOKEN = "Bearer read-only"


class Backend(BaseHTTPRequestHandler):
    def answer(self):
        path, _, query = self.path.partition("?")
        if self.headers.get_all("Authorization") != [TOKEN] or self.headers.get_all("X-Global") != ["1"]:
            return self.send_error(404)
        if "receive-pack" in self.path:
            return self.send_error(403)
        variables = {
            "GIT_PROJECT_ROOT": str(self.server.repository),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = subprocess.check_output(["git", "http-backend"], input=body, env=os.environ | variables)
        return self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply)

    do_GET = do_POST = answer  # noqa: N815 - the names that http.server calls


@pytest.fixture
def url(remote, monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file:http")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Backend) as server:
        server.repository = remote.path
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_a_read_only_token_fetches_and_cannot_publish(remote, author, url, tmp_path):
    author.share({A: image("a"), B: image("b")})
    ci = remote.clone("ci", "--depth=1")
    ci.git("remote", "set-url", "origin", url)
    ci.git("config", "--global", "http.extraHeader", "X-Global: 1")
    with pytest.raises(StoryshotError, match="origin cannot be read"):
        ci.store().fetch([A])

    credentials = tmp_path / "credentials.config"
    ci.git("config", "--file", credentials, f"http.{url}.extraheader", f"Authorization: {TOKEN}")
    ci.git("config", f"includeIf.gitdir:{(ci.path / '.git').as_posix()}.path", credentials)
    assert ci.store().read(A).image == image("a")
    assert not ci.store().is_local(B)

    ci.store().write({A: image("a2")})
    with pytest.raises(StoryshotError, match=r"403.*right to push"):
        publish(ci.store())
    assert ci.store().unpublished() == [A]
