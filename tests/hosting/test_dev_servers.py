"""The catalogs' real dev servers, started through `server:` with cold caches."""

import shlex
import shutil

import pytest

from scripts.build_fixtures import dev_command
from tests.hosting.processes import free_port, running_in
from tests.hosting.shooting import shoot
from tests.support.catalogs import subset

STORIES = ["contract--static", "contract--async", "contract--viewport"]


@pytest.mark.parametrize("name", ["storybook-11", "ladle", "histoire"])
def test_a_dev_server_gives_the_pixels_of_the_build(tmp_path, name):
    built = shoot(tmp_path, subset(name, STORIES, tmp_path / "site")).digests
    port = free_port()
    command, folder = dev_command(name, port)
    if name == "histoire":
        # Histoire puts its own reset into a built sandbox, and not into the dev server's.
        panel = folder / "src" / "Panel.vue"
        panel.write_text(panel.read_text().replace("<style>", "<style>* { box-sizing: border-box }"))
    server = {
        "command": f"cd {shlex.quote(str(folder))} && {shlex.join(command)}",
        "url": f"http://127.0.0.1:{port}",
    }
    try:
        run = shoot(tmp_path, None, {"stories": STORIES}, server=server)
        assert running_in(folder) == []
    finally:
        shutil.rmtree(folder)
    assert run.results.catalog in name
    assert run.digests == built
    assert len(built) == len(STORIES)
