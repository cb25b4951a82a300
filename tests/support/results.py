"""Builds results folders and baselines as a run leaves them, without a browser.

run = ResultsBuilder(tmp_path)
run.changed("light/button--primary", causes=["button: color #000 → #111"], signature="a")
run.new("dark/button--primary")
results = run.save()
"""

import hashlib
import zlib

import numpy as np

from storyshot import png
from storyshot.baselines import Description, FileStore
from storyshot.compare import compare, content_box, draw, regions
from storyshot.files import write_atomically
from storyshot.keys import split_key
from storyshot.results import Region, Renderer, Results, ResultsFolder, Scope, Shot

LINUX = Renderer(
    browser="chromium 156.0", os="linux", architecture="x86_64", fonts="1a2b3c4d", capture_format=1
)
MAC = LINUX.model_copy(update={"os": "darwin", "architecture": "arm64", "fonts": "9f8e7d6c"})
BLUE, DARK_BLUE, GREEN = (37, 99, 235), (29, 78, 216), (22, 163, 74)


def picture(colour=BLUE, *, label="", size=(320, 180), box=(16, 16, 120, 40)):
    """A button on a white page. Each label draws other "letters" on it."""
    pixels = np.full((size[1], size[0], 4), 255, dtype=np.uint8)
    x, y, width, height = box
    pixels[y : y + height, x : x + width, :3] = colour
    letters = zlib.crc32(label.encode())
    for bit in range(32):
        if letters >> bit & 1:
            pixels[y + 14 : y + 26, x + 12 + bit * 3 : x + 14 + bit * 3] = 255
    return pixels


def sha256(data):
    return hashlib.sha256(data).hexdigest()


class ResultsBuilder:
    """Each method adds a shot, with its images and its baseline, and returns it. Keywords set Shot fields."""

    def __init__(self, project, *, renderer=LINUX, baseline_renderer=None, out="storyshot-results"):
        self.folder = ResultsFolder(project / out)
        self.store = FileStore(project / "storyshot-baselines")
        self.renderer = renderer
        self.baseline_renderer = baseline_renderer or renderer
        self.shots = []
        with self.folder.start():
            pass

    def image(self, key, pixels, *, renderer=None, **description):
        """A PNG that describes itself."""
        return Description(key=key, renderer=renderer or self.renderer, **description).attach(
            png.encode(pixels)
        )

    def baseline(self, key, pixels=None, **description):
        pixels = picture(label=key) if pixels is None else pixels
        image = self.image(key, pixels, renderer=self.baseline_renderer, **description)
        write_atomically(self.store.path(key), image)
        return image

    def passed(self, key, **fields):
        return self._add(key, "passed", {"baseline_sha256": sha256(self.baseline(key))} | fields)

    def skipped(self, key, **fields):
        return self._add(key, "skipped", {"notes": ["The story asks to be skipped."]} | fields)

    def new(self, key, pixels=None, **fields):
        pixels = picture(label=key) if pixels is None else pixels
        return self._add(key, "new", self._candidate(key, pixels) | fields)

    def removed(self, key, pixels=None, **fields):
        pixels = picture(label=key) if pixels is None else pixels
        origin = {name: fields[name] for name in ("file", "export_name") if name in fields}
        return self._add(key, "removed", self._baseline_copy(key, pixels, **origin) | fields)

    def changed(self, key, before=None, after=None, **fields):
        before = picture(BLUE, label=key) if before is None else before
        after = picture(DARK_BLUE, label=key) if after is None else after
        images = self._baseline_copy(key, before) | self._candidate(key, after)
        return self._add(key, "changed", images | self._difference(key, before, after) | fields)

    def moved(self, old_key, key, **fields):
        """A removed shot and a new one with the same pixels. Returns the new one."""
        pixels = picture(label=key)
        old = self.removed(old_key, pixels)
        return self.new(key, pixels, moved_from=old_key, baseline=old.baseline, **fields)

    def flaky(self, key, **fields):
        first, second = picture(label=key), picture(label=key, box=(24, 16, 120, 40))
        takes = [
            self.folder.add_image("takes", key, png.encode(first)),
            self.folder.add_image("retakes", key, png.encode(second)),
        ]
        return self._add(key, "flaky", {"takes": takes} | self._difference(key, first, second) | fields)

    def error(self, key, error="The play function failed: expected 2 to be 3", **fields):
        takes = [self.folder.add_image("takes", key, png.encode(picture((220, 38, 38))))]
        return self._add(key, "error", {"error": error, "takes": takes} | fields)

    def save(self, **fields):
        """Write results.json. Keywords set Results fields."""
        stories = {}
        for shot in self.shots:
            if shot.status != "removed":
                stories.setdefault(shot.story, []).append(shot.mode)
        usual = {"catalog": "storybook", "renderer": self.renderer, "scope": Scope(stories=stories)}
        results = Results(shots=self.shots, **usual | fields)
        self.folder.save(results)
        return results

    def _add(self, key, status, fields):
        mode, story = split_key(key)
        component, _, name = story.partition("--")
        names = {"title": component.title(), "name": name.title()}
        self.shots.append(Shot(key=key, story=story, mode=mode, status=status, **names | fields))
        return self.shots[-1]

    def _candidate(self, key, pixels):
        image = self.image(key, pixels)
        return {
            "candidate": self.folder.add_image("candidates", key, image),
            "candidate_sha256": sha256(image),
            "size": png.size(image),
            "content": content_box(pixels),
        }

    def _baseline_copy(self, key, pixels, **description):
        image = self.baseline(key, pixels, **description)
        return {
            "baseline": self.folder.add_image("baselines", key, image),
            "baseline_sha256": sha256(image),
            "baseline_size": png.size(image),
        }

    def _difference(self, key, before, after):
        difference = compare(before, after)
        return {
            "diff": self.folder.add_image("diffs", key, png.encode(draw(before, after, difference))),
            "diff_pixels": difference.diff_pixels,
            "regions": [Region(box=box, element="button.primary") for box in regions(difference.mask)],
        }


def typical_run(project):
    """Every status: a token change over two modes, a lone change, a rename, and the rest."""
    run = ResultsBuilder(project)
    token = {"causes": ["button.primary: background-color #2563eb → #1d4ed8"], "signature": "token"}
    for mode in ("light", "dark"):
        run.changed(f"{mode}/button--primary", **token)
        run.changed(f"{mode}/dialog--open", **token)
        run.new(f"{mode}/badge--plain")
        run.passed(f"{mode}/input--empty")
    run.changed(
        "light/card--padded",
        picture(GREEN),
        picture(GREEN, size=(320, 188), box=(16, 16, 128, 48)),
        causes=["div.card: padding 8px → 12px; 14 elements below moved 8 px"],
        signature="padding",
    )
    run.moved("light/tag--old-name", "light/tag--new-name")
    run.removed("light/banner--legacy")
    run.flaky("light/spinner--endless")
    run.error("light/form--submit")
    run.skipped("light/map--live")
    run.save()
    return run
