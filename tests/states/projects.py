"""A folder with a config, in which storyshot runs as a user runs it."""

import json
from pathlib import Path

from storyshot import png
from storyshot.baselines import read_description
from storyshot.results import ResultsFolder
from tests.support.cli import storyshot

SITE = Path(__file__).with_name("site")


class Project:
    def __init__(self, folder, env=None):
        self.folder, self.env = folder, env
        self.out = folder / "storyshot-results"
        self.said = ""
        """All that the commands have printed."""

    def command(self, *arguments):
        done = storyshot(*arguments, cwd=self.folder, env=self.env)
        self.said += done.stdout + done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def configure(self, config):
        # A busy machine must not turn into time-outs.
        (self.folder / "storyshot.yaml").write_text(json.dumps({"timeout": "60s", **config}, default=str))

    def run(self, config, *arguments):
        self.configure(config)
        done = self.command("run", *arguments)
        assert done.returncode in (0, 1), done.stderr
        self.exit_code = done.returncode
        self.results = ResultsFolder(self.out).load()
        self.shots = {shot.key: shot for shot in self.results.shots}
        return self

    def __getitem__(self, name):
        """A shot by the end of its story's id, with `MODE/` before it where the story has several."""
        mode, _, story = name.rpartition("/")
        [shot] = [one for one in self.shots.values() if one.story.endswith(story) and mode in ("", one.mode)]
        return shot

    def image(self, name):
        assert self[name].candidate, self[name]
        return (self.out / self[name].candidate).read_bytes()

    def picture(self, name):
        return png.image_digest(self.image(name))

    def description(self, name):
        return read_description(self.image(name), name)
