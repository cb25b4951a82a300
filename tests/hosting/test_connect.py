"""`--connect`, against real Playwright servers. Firefox and WebKit take the same portable path."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from storyshot import StoryshotError, png
from tests.hosting.callers import call_out
from tests.hosting.processes import free_port
from tests.hosting.shooting import shoot
from tests.support.catalogs import subset
from tests.support.server import serve

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="The servers' fonts are set through fontconfig."
)

PLAYWRIGHT = [sys.executable, "-m", "playwright"]
GIF, TALL = "faults-motion--gif", "faults-tall--px-9000"
STORIES = [GIF, f"{GIF}-twin", TALL, "faults-options--viewport"]


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """A server launches only Playwright's own browser, so the system's stands in for it."""
    shell = shutil.which("chromium-headless-shell")
    if not shell:
        return dict(os.environ)
    variables = os.environ | {"PLAYWRIGHT_BROWSERS_PATH": str(tmp_path_factory.mktemp("browsers"))}
    plan = subprocess.check_output(
        [*PLAYWRIGHT, "install", "--dry-run", "chromium"], env=variables, text=True
    )
    for system in ("linux64", "linux-arm64"):
        folder = Path(re.search(r"\S+headless_shell-\d+", plan)[0], f"chrome-headless-shell-{system}")
        folder.mkdir(parents=True)
        (folder / "chrome-headless-shell").symlink_to(shell)
    return variables


@contextmanager
def playwright_server(environment):
    command = [*PLAYWRIGHT, "run-server", "--host", "127.0.0.1", "--port", str(free_port())]
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield re.search(r"ws://\S+", process.stdout.readline().decode())[0]
        finally:
            for member in [*psutil.Process(process.pid).children(recursive=True), process]:
                with suppress(psutil.Error):
                    member.kill()


@pytest.fixture(scope="module")
def address(environment):
    with playwright_server(environment) as address:
        yield address


@pytest.fixture(scope="module")
def other_fonts(environment, tmp_path_factory):
    """A server that draws every family in one font."""
    folder = tmp_path_factory.mktemp("fonts")
    shutil.copy(min(Path("/usr/share/fonts").rglob("*.ttf")), folder)
    (folder / "fonts.conf").write_text(
        f"<fontconfig><dir>{folder}</dir><cachedir>{folder}</cachedir></fontconfig>"
    )
    with playwright_server(environment | {"FONTCONFIG_FILE": str(folder / "fonts.conf")}) as address:
        yield address


def test_a_folder_on_two_servers(tmp_path, environment, address):
    catalog = subset("storybook-11", STORIES, tmp_path / "site")
    modes = {"default": {}, "retina": {"device_scale_factor": 2, "stories": [f"{GIF}*", "*viewport"]}}
    with playwright_server(environment) as second, serve(tmp_path) as elsewhere:
        call_out(catalog, elsewhere.url)
        run = shoot(tmp_path, catalog, {"connect": [address, second]}, modes=modes, workers=2)

    for mode in modes:
        assert run.digests[f"{mode}/{GIF}"] == run.digests[f"{mode}/{GIF}-twin"]
    assert png.size(run.image("faults-options--viewport", "retina")) == (800, 600)
    tall = png.decode(run.image(TALL))
    assert len(tall) >= 9000
    assert tall[8990, 1000].tolist() == [0, 255, 0, 255]
    assert elsewhere.requests == []


def test_a_url(tmp_path, address):
    catalog = subset("storybook-11", STORIES[:2], tmp_path / "site")
    with serve(catalog) as server:
        run = shoot(tmp_path, server.url, {"connect": [address]})
    assert run.digests[f"default/{GIF}"] == run.digests[f"default/{GIF}-twin"]


def test_the_fingerprint_is_the_servers(tmp_path, ladle, address, other_fonts, monkeypatch):
    monkeypatch.setenv("STORYSHOT_BROWSER", "no-local-browser")
    usual, odd = (
        shoot(tmp_path, ladle, {"connect": [one]}).results.renderer for one in (address, other_fonts)
    )
    assert usual.os == odd.os == "Linux"
    assert usual.fonts != odd.fonts
    with pytest.raises(StoryshotError, match="The servers draw differently"):
        shoot(tmp_path, ladle, {"connect": [address, other_fonts]})


def test_a_dead_server(tmp_path, ladle, environment):
    with playwright_server(environment) as address:
        pass
    with pytest.raises(
        StoryshotError, match=r"Cannot use the Playwright server at ws://127\.0\.0\.1"
    ) as caught:
        shoot(tmp_path, ladle, {"connect": [f"{address}?token=token-5d1c77"]})
    assert "token-5d1c77" not in str(caught.value)


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_a_missing_engine_says_how_to_get_it(tmp_path, ladle, engine, monkeypatch):
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "none"))
    with pytest.raises(StoryshotError, match=f"Run `storyshot install {engine}`"):
        shoot(tmp_path, ladle, modes={"other": {"browser": engine}})
