"""A team's project in a temporary folder, driven through the command line."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from storyshot import png
from storyshot.results import Results, ResultsFolder
from tests.support.cli import storyshot


@dataclass
class Run:
    code: int
    stderr: str
    folder: Path
    results: Results | None

    def __getitem__(self, key):
        """The shot with this key; the default mode may be left out."""
        [shot] = [one for one in self.results.shots if key in (one.key, one.key.removeprefix("default/"))]
        return shot

    def keys_with(self, status):
        return {shot.key.removeprefix("default/") for shot in self.results.shots if shot.status == status}

    def pixels(self, key):
        shot = self[key]
        assert shot.candidate, f"{key} is {shot.status}: {shot.error or shot.notes}"
        return png.decode((self.folder / shot.candidate).read_bytes())

    def same(self, key, other):
        return np.array_equal(self.pixels(key), self.pixels(other))


class Project:
    def __init__(self, folder, **config):
        self.folder = folder
        self._runs = 0
        self.configure(**config)

    def configure(self, **config):
        (self.folder / "storyshot.yaml").write_text(json.dumps(config, default=str))

    def run(self, *arguments, env=None):
        """Shoots everything, into a results folder of its own."""
        self._runs += 1
        out = self.folder / f"results-{self._runs}"
        done = storyshot("run", "--no-cache", "--out", out, *arguments, cwd=self.folder, env=env)
        results = ResultsFolder(out).load() if (out / "results.json").exists() else None
        assert "Traceback" not in done.stderr, done.stderr
        return Run(done.returncode, done.stderr, out, results)

    def accept(self, run, *arguments):
        return storyshot("accept", "--from", run.folder, *(arguments or ["--all"]), cwd=self.folder)
