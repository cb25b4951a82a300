"""Starts the catalog's own server for a run, and always stops all of it."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

from storyshot.config.project import Server
from storyshot.errors import StoryshotError
from storyshot.secrets import Secrets

_POLL = 0.1
_GRACE = 3
_LOG_LINES = 15


def _answers(client: httpx.Client, url: str) -> bool:
    try:
        return not client.get(url, timeout=5, follow_redirects=False).is_server_error
    except httpx.HTTPError:
        return False


def _is_alive(process: psutil.Process) -> bool:
    """In a container without an init, an orphan that has ended stays a zombie for ever."""
    try:
        return bool(process.status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False


def _stop(process: subprocess.Popen[bytes]) -> None:
    """The tree finds children that left the group; the group finds those whose parent has gone."""
    family: list[psutil.Process] = []
    with suppress(psutil.Error):
        leader = psutil.Process(process.pid)
        family = [leader, *leader.children(recursive=True)]
    try:
        for member in family:
            with suppress(psutil.Error):
                member.terminate()
        deadline = time.monotonic() + _GRACE
        while any(map(_is_alive, family)) and time.monotonic() < deadline:
            time.sleep(_POLL)
    finally:  # A second Ctrl-C only cuts the grace short.
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def dev_server(server: Server, folder: Path, client: httpx.Client, secrets: Secrets) -> Iterator[None]:
    url = secrets.scrub(server.url)
    if _answers(client, server.url):
        raise StoryshotError(
            f"Something already answers at {url}, and it may serve other code. "
            "Stop it, or choose another port."
        )
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            server.command,
            shell=True,
            cwd=folder,
            stdin=subprocess.PIPE,  # Vite ends when its input does.
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            deadline = time.monotonic() + server.timeout / 1000
            while not _answers(client, server.url):
                code = process.poll()
                if code or time.monotonic() > deadline:
                    log.seek(0)
                    tail = log.read().decode(errors="replace").splitlines()[-_LOG_LINES:]
                    cause = f"ended with code {code}" if code else f"did not answer at {url} in time"
                    lines = [f"The server {cause}. Check `server` in the config. It printed:", *tail]
                    raise StoryshotError(secrets.scrub("\n".join(lines)))
                time.sleep(_POLL)
            yield
        finally:
            _stop(process)
            if process.stdin:
                process.stdin.close()
