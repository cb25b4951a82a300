"""Edits a Storybook, rebuilds it, and checks that a run with the cache gives the verdicts of one without.

Usage: python -m benchmarks.reuse_soundness [--only GLOB] [FIXTURE ...]
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from scripts.build_fixtures import Edits, build
from storyshot.baselines import open_store
from storyshot.config import Config
from storyshot.results import Results
from storyshot.runner import RunOptions, run

BUNDLERS = {"storybook-10": "Vite", "storybook-8": "webpack"}
STORIES = ["components-badge--*", "components-card--*", "components-extras--*"]

_BADGE = "src/components/Badge.stories.jsx"
_SQUARE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4"><path d="M0 0h3v3H0z" fill="{}"/></svg>'
_LOADED = """
const loaded = (load) => ({
  loaders: [async () => ({ text: await load() })],
  render: (_, { loaded }) => <p>{loaded.text}</p>,
});
const answer = (port) => new Promise((resolve) => { port.onmessage = ({ data }) => resolve(data); });
"""
_EXTRAS = """
import word from "tiny-package";
import "./extras.css";

export default { title: "Components/Extras" };

export const Chunks = loaded(async () => (await import("../one/part.js")).default);
export const Threaded = loaded(() => answer(new Worker("./worker.js")));
export const Assets = () => <div className="dotted">{word} <img src="./later.svg" width="40" alt="" /></div>;

window.otherPart = () => import("../two/part.js");
"""
_WORKERS = """
export default { title: "Components/Workers" };

export const Service = loaded(async () => {
  await navigator.serviceWorker.register("./service.js");
  (await navigator.serviceWorker.ready).active.postMessage("");
  return answer(navigator.serviceWorker);
});
"""
_READ_WORD = 'await (await fetch("./word.txt")).text()'

PROJECT: Edits = {
    ".storybook/shared.js": ('addons: ["@storybook/addon-docs"]', "addons: []"),
    # Storybook copies the public folder too, and the two copies race.
    "vite.config.js": "export default { publicDir: false };",
    "src/components/Extras.stories.jsx": _LOADED + _EXTRAS,
    "src/components/Workers.stories.jsx": _LOADED + _WORKERS,
    "src/components/extras.css": '.dotted { height: 80px; background: url("./dots.svg"); }',
    "src/components/dots.svg": _SQUARE.format("silver"),
    "src/one/part.js": 'export default "One";',
    "src/two/part.js": 'export default "Two";',
    "node_modules/tiny-package/index.js": 'export default "Packaged";',
    "node_modules/tiny-package/package.json": '{"type": "module", "main": "index.js"}',
    "public/word.txt": "Fetched",
    "public/worker.js": 'fetch("./word.txt").then((r) => r.text()).then(postMessage);',
    "public/service.js": f"onmessage = async (event) => event.source.postMessage({_READ_WORD});",
}
"""What is added to the fixture's design system, so that there is one of each thing to edit."""


@dataclass(frozen=True)
class Change:
    sources: Edits = field(default_factory=dict)
    output: tuple[Callable[[Path], object], ...] = ()
    """Edits of files that the bundler only copies."""
    config: dict[str, Any] = field(default_factory=dict)

    def __add__(self, other: "Change") -> "Change":
        return Change(
            {**self.sources, **other.sources}, self.output + other.output, self.config | other.config
        )


def public(name: str, old: str, new: str) -> Change:
    def edit(catalog: Path) -> None:
        file = catalog / name
        file.write_text(file.read_text().replace(old, new) if old else new)

    return Change(output=(edit,))


def _swap_font(catalog: Path) -> None:
    [regular], [bold] = (list(catalog.rglob(f"inter-latin-{weight}-*.woff2")) for weight in (400, 600))
    shutil.copyfile(regular, bold)


STORY = Change({_BADGE: ('tone="success"', 'tone="info"')})
LOGO = public("logo.svg", "#4f46e5", "#dc2626")
TEAM = public("team.json", "Design", "Research")
WORD = public("word.txt", "", "Edited")
FOUND = public("later.svg", "", _SQUARE.format("teal"))
SWAP = Change({"src/one/part.js": 'export default "Two";', "src/two/part.js": 'export default "One";'})
_OPTIONS = Change(config={"stories": {"components-card--brand": {"viewport": "400x300"}}})
CHANGES = {
    "nothing": Change(),
    "a story": STORY,
    "a story, with a new import": Change(
        {_BADGE: ("export const Tones", 'import "./badge.css";\nexport const Tones')}
        | {"src/components/badge.css": ".row { gap: 30px; }"}
    ),
    "a new story": Change({_BADGE: ("export const Tones", "export const Empty = {};\nexport const Tones")}),
    "a new story file": Change(
        {"src/components/Added.stories.jsx": 'export default { title: "A" };\nexport const B = () => "B";'}
    ),
    "a component": Change({"src/components/index.jsx": ('tone = "neutral"', 'tone = "danger"')}),
    "a shared token": Change({"src/tokens.css": ("--color-success: #15803d", "--color-success: #7e22ce")}),
    "global CSS": Change({"src/components.css": ("padding: 2px 10px", "padding: 2px 14px")}),
    "the preview file": Change({".storybook/preview.jsx": ("brand={globals.brand}", 'brand="Quay"')}),
    "Storybook's config": Change({".storybook/preview-head.html": "<style>.avatar { opacity: 0.5 }</style>"}),
    "storyshot's config": _OPTIONS,
    "a dependency": Change({"node_modules/tiny-package/index.js": 'export default "Upgraded";'}),
    "a CSS background": Change({"src/components/dots.svg": _SQUARE.format("gold")}),
    "a public background": public("cover.svg", "#312e81", "#065f46"),
    "a public SVG": LOGO,
    "a font": Change(output=(_swap_font,)),
    "a fetched JSON file": TEAM,
    "a worker's file": WORD,
    "a file that was a 404": FOUND,
    "two chunks of one name, swapped": SWAP,
    "a public SVG and an unrelated story": LOGO + STORY,
    "the swap, the JSON file and the config": SWAP + TEAM + _OPTIONS,
    "a story, the 404 and the worker's file": STORY + FOUND + WORD,
}


@dataclass(frozen=True)
class Project:
    """A folder with a built catalog, baselines and a cache."""

    fixture: str
    root: Path
    stories: list[str]
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def catalog(self) -> Path:
        return self.root / "catalog"

    @property
    def config(self) -> Config:
        # A busy machine must not turn a shot into an error.
        usual = {"catalog": str(self.catalog), "root": self.root, "timeout": "120s", "workers": 2}
        folders = {name: self.root / name for name in ("baselines", "out", "cache")}
        return Config.model_validate(usual | folders | self.settings)

    def built(self, change: Change) -> "Project":
        shutil.rmtree(self.catalog, ignore_errors=True)
        output = build(self.fixture, design_only=True, edits={**PROJECT, **change.sources})
        shutil.copytree(output, self.catalog, ignore=shutil.ignore_patterns("sb-manager", "sb-addons"))
        for edit in change.output:
            edit(self.catalog)
        return Project(self.fixture, self.root, self.stories, self.settings | change.config)

    def copy(self, root: Path) -> "Project":
        shutil.copytree(self.root, root)
        return Project(self.fixture, root, self.stories, self.settings)

    def run(self, **options: Any) -> Results:
        return run(self.config, RunOptions(**{"stories": self.stories, **options}))

    def accept(self, results: Results) -> None:
        images = {shot.key: shot.candidate for shot in results.shots if shot.candidate}
        store = open_store(self.config, allow_ci_write=True)
        store.write({key: (self.config.out / image).read_bytes() for key, image in images.items()})


def verdicts(results: Results) -> dict[str, str]:
    return {shot.key: shot.status for shot in results.shots}


def _rows(fixture: str, names: list[str], scratch: Path) -> Iterator[dict[str, Any]]:
    original = Project(fixture, scratch / fixture, STORIES).built(Change())
    first = original.run()
    if set(first.counts) != {"new"}:
        sys.exit(f"The first run on {fixture} gave {first.counts}; every shot should be new.")
    original.accept(first)
    for number, name in enumerate(names):
        project = original.copy(scratch / f"{fixture}-{number}").built(CHANGES[name])
        cached, truth = project.run(), project.run(cache=False)
        yield {
            "bundler": BUNDLERS.get(fixture, fixture),
            "change": name,
            "shots": len(truth.shots),
            "captured": sum(not shot.reused for shot in cached.shots),
            "not_passed": sum(shot.status != "passed" for shot in truth.shots),
            "same_verdicts": verdicts(cached) == verdicts(truth),
            "reasons": sorted({shot.captured_because or "" for shot in cached.shots} - {""}),
        }
        shutil.rmtree(project.root)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fixtures", nargs="*", metavar="FIXTURE", default=list(BUNDLERS))
    parser.add_argument("--only", default="*", metavar="GLOB", help="over the names of the changes")
    arguments = parser.parse_args()
    names = [name for name in CHANGES if fnmatch(name, arguments.only)]
    is_sound = True
    with tempfile.TemporaryDirectory() as scratch:
        for fixture in arguments.fixtures:
            for row in _rows(fixture, names, Path(scratch)):
                print(json.dumps(row), flush=True)
                is_sound &= row["same_verdicts"]
    sys.exit(0 if is_sound else "The cache changed a verdict.")


if __name__ == "__main__":
    main()
