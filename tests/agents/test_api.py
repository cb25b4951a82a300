import subprocess
import sys

import pytest

import storyshot
from scripts.build_fixtures import build
from storyshot.results import ResultsFolder

HEAVY = {"pydantic", "yaml", "playwright", "numpy", "PIL", "aiohttp", "httpx", "jinja2", "mcp"}


def test_every_public_name_exists():
    assert all(getattr(storyshot, name) for name in dir(storyshot))
    assert not hasattr(storyshot, "accept")


@pytest.mark.parametrize(("command", "needed"), [("--help", set()), ("list", {"pydantic", "yaml"})])
def test_quick_commands_import_only_what_they_need(tmp_path, command, needed):
    arguments = [sys.executable, "-X", "importtime", "-m", "storyshot", command, build("ladle")]
    log = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert {line.rpartition("|")[2].strip() for line in log.splitlines()} & HEAVY == needed


def test_a_run_returns_what_it_saved(in_tmp_path):
    config = storyshot.load_config(catalog=build("ladle"), out="out", workers=1)
    seen = []

    results = storyshot.run(
        config,
        storyshot.RunOptions(stories=["contract--static"], offline=True),
        lambda shot, _: seen.append(shot.key),
    )

    assert (results.counts, results.exit_code, seen) == ({"new": 1}, 1, ["default/contract--static"])
    assert results.model_dump() == ResultsFolder(in_tmp_path / "out").load().model_dump()
    assert not config.baselines.exists()
    with pytest.raises(storyshot.StoryshotError, match="matches no story"):
        storyshot.run(config, storyshot.RunOptions(stories=["nothing"]))
