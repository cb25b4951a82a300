"""Read a built catalog, and copy it with fewer stories in its index."""

import json
import re
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import typer

_INDEXES = {"storybook": "index.json", "ladle": "meta.json", "histoire": "histoire.json"}
_STORY_PAGES = {"storybook": "iframe.html", "ladle": "index.html", "histoire": "__sandbox.html"}
KINDS = tuple(_INDEXES)


@dataclass(frozen=True)
class Story:
    id: str
    file: str
    path: str
    """The page that shows the story alone, relative to the catalog's URL."""


@dataclass(frozen=True)
class Catalog:
    folder: Path
    kind: str
    stories: list[Story]
    baselines: Path | None = None
    """Baselines of the whole catalog, if they were recorded before."""

    @property
    def base(self) -> str:
        """The URL path that the catalog was built for, without the last slash."""
        page = (self.folder / _STORY_PAGES[self.kind]).read_text(encoding="utf-8")
        script = re.search(r'src="(/[^"]*)/assets/', page)
        return script[1] if script else ""


def read_catalog(folder: Path) -> Catalog:
    for kind, name in _INDEXES.items():
        if (folder / name).is_file():
            return Catalog(folder.resolve(), kind, _stories(kind, json.loads((folder / name).read_bytes())))
    raise typer.BadParameter(f"{folder} is not a built catalog: it has no {' or '.join(_INDEXES.values())}.")


def sample(catalog: Catalog, target: Path, count: int | None, exclude: Sequence[str] = ()) -> Catalog:
    """Copy the catalog to `target` with about `count` stories, so that no tool needs a filter of its own."""
    stories = [story for story in catalog.stories if not any(fnmatchcase(story.id, glob) for glob in exclude)]
    if not stories:
        raise typer.BadParameter(f"No story of {catalog.folder} is left to shoot.")
    kept = {story.id for story in spread(stories, count or len(stories))}
    shutil.copytree(catalog.folder, target, copy_function=shutil.copyfile)
    # Storybook 7 lists its stories a second time, in stories.json.
    for path in (target / _INDEXES[catalog.kind], target / "stories.json"):
        if path.is_file():
            index = _trimmed(catalog.kind, json.loads(path.read_bytes()), kept)
            path.write_text(json.dumps(index), encoding="utf-8")
    return read_catalog(target)


def spread(stories: Sequence[Story], count: int) -> list[Story]:
    """The evenly spaced story files that come closest to `count` stories.

    Files stay whole because loading one is a cost that its stories share.
    """
    files = list(dict.fromkeys(story.file for story in stories))

    def taking(parts: int) -> list[Story]:
        chosen = {files[(2 * part + 1) * len(files) // (2 * parts)] for part in range(parts)}
        return [story for story in stories if story.file in chosen]

    return min(map(taking, range(len(files), 0, -1)), key=lambda taken: abs(len(taken) - count))


def _stories(kind: str, index: dict[str, Any]) -> list[Story]:
    if kind == "storybook":
        return [
            Story(key, entry["importPath"], "iframe.html?" + urlencode({"id": key, "viewMode": "story"}))
            for key, entry in index["entries"].items()
            if entry["type"] == "story"
        ]
    if kind == "ladle":
        return [
            Story(key, entry["filePath"], "?" + urlencode({"story": key, "mode": "preview"}))
            for key, entry in index["stories"].items()
        ]
    return [
        Story(
            _variant_key(story, variant),
            story["id"],
            "__sandbox.html?" + urlencode({"storyId": story["id"], "variantId": variant["id"]}),
        )
        for story in index["stories"]
        if not story.get("docsOnly")
        for variant in story["variants"]
    ]


def _trimmed(kind: str, index: dict[str, Any], kept: Collection[str]) -> dict[str, Any]:
    if kind == "histoire":
        stories = [
            story | {"variants": [each for each in story["variants"] if _variant_key(story, each) in kept]}
            for story in index["stories"]
        ]
        return index | {"stories": [story for story in stories if story["variants"]]}
    field = "entries" if "entries" in index else "stories"
    return index | {field: {key: entry for key, entry in index[field].items() if key in kept}}


def _variant_key(story: dict[str, Any], variant: dict[str, Any]) -> str:
    return f"{story['id']}--{variant['id']}"
