"""Runs storyshot through its Python API, in a project folder of the test's own."""

import json
from dataclasses import dataclass
from pathlib import Path

import storyshot
from storyshot import png


@dataclass
class Run:
    results: storyshot.Results
    folder: Path

    def image(self, story, mode="default"):
        [shot] = [shot for shot in self.results.shots if (shot.story, shot.mode) == (story, mode)]
        assert shot.status == "new", shot
        return (self.folder / shot.candidate).read_bytes()

    @property
    def digests(self):
        return {shot.key: png.image_digest(self.image(shot.story, shot.mode)) for shot in self.results.shots}


def configure(project, **settings):
    file = project / "storyshot.yaml"
    file.write_text(json.dumps({"workers": 1, "timeout": "60s"} | settings, default=str))
    return storyshot.load_config(file)


def shoot(project, catalog, options=None, **settings):
    config = configure(project, catalog=catalog, **settings)
    return Run(storyshot.run(config, storyshot.RunOptions(**{"offline": True} | (options or {}))), config.out)
