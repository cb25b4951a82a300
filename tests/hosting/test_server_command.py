"""`server:` leaves no process behind, however the run ends."""

import signal
import subprocess
import sys
import time

import pytest

from storyshot import StoryshotError
from storyshot.catalogs import discover
from tests.hosting.processes import free_port, running_in
from tests.hosting.shooting import configure
from tests.support.catalogs import plant
from tests.support.server import serve

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The commands are for a POSIX shell.")

# A helper whose parent has gone and which ignores SIGTERM, beside the server itself.
ORPHAN = "( (trap '' TERM; sleep 600) & ); "


def serving(folder, rest=None, **settings):
    port = free_port()
    rest = rest or f"{sys.executable} -m http.server {port} --bind 127.0.0.1"
    return {"command": f"cd '{folder}'; {ORPHAN}{rest}", "url": f"http://127.0.0.1:{port}"} | settings


def assert_gone(folder):
    deadline = time.monotonic() + 5  # SIGKILL is sent by now, but a busy machine takes a moment.
    while running_in(folder) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert running_in(folder) == []


def test_after_success(tmp_path, ladle):
    assert discover(configure(tmp_path, server=serving(ladle))).kind == "ladle"
    assert_gone(ladle)


def test_after_a_failure(tmp_path, ladle):
    (ladle / "meta.json").unlink()
    with pytest.raises(StoryshotError, match="no usable catalog"):
        discover(configure(tmp_path, server=serving(ladle)))
    assert_gone(ladle)


@pytest.mark.parametrize(
    ("rest", "timeout", "cause"),
    [("exit 3", "30s", "ended with code 3"), ("sleep 600", 500, "did not answer")],
)
def test_a_server_that_does_not_start_is_quoted_without_secrets(tmp_path, ladle, rest, timeout, cause):
    server = serving(ladle, f"echo no luck with token-5d1c77; {rest}", timeout=timeout)
    with pytest.raises(StoryshotError, match=rf"(?s){cause}.*no luck with \[hidden\]"):
        discover(configure(tmp_path, server=server, headers={"X-Token": "token-5d1c77"}))
    assert_gone(ladle)


def test_a_port_in_use_is_refused(tmp_path, ladle):
    with serve(ladle) as other, pytest.raises(StoryshotError, match="Something already answers"):
        discover(configure(tmp_path, server={"command": "touch started", "url": other.url}))
    assert not (tmp_path / "started").exists()


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_after_a_signal_in_mid_run(tmp_path, ladle, name):
    plant(ladle, "setInterval(() => fetch('shooting'), 1)")
    log = ladle / "log"
    log.touch()
    server = serving(ladle)
    configure(tmp_path, server=server | {"command": f"{server['command']} 2>log"})
    # As a script's background job is started: with SIGINT ignored.
    command = ["sh", "-c", f"trap '' INT; exec {sys.executable} -m storyshot run --offline"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while "shooting" not in log.read_text() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(getattr(signal, name))
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 130, errors
    assert "Traceback" not in errors
    assert not (tmp_path / "storyshot-results" / "results.json").exists()
    assert_gone(ladle)
    assert_gone(tmp_path)
