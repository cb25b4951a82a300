"""Ladle."""

from typing import Any
from urllib.parse import quote

from storyshot_discovery.model import Catalog, Look, Story

_WIDTHS = {"xsmall": 414, "small": 640, "medium": 768, "large": 1024}


def _declared(meta: dict[str, Any]) -> dict[str, Any]:
    pinned: dict[str, Any] = {}
    if meta.get("skip"):
        pinned["skip"] = "meta.skip is set"
    if width := meta.get("width"):
        pinned["viewport"] = _WIDTHS.get(width, width)
    return {"parameters": meta, "pinned": pinned}


class Ladle(Catalog):
    kind = "ladle"
    output_folder = "build"
    index_files = ("meta.json",)
    page = "index.html"

    def stories(self, index: dict[str, Any]) -> list[Story] | None:
        if "about" not in index:
            return None
        return [
            Story(
                id=story_id,
                title="/".join(entry["levels"]),
                name=entry["name"],
                file=entry["filePath"],
                export_name=entry.get("namedExport"),
                line=entry.get("locStart"),
                entry=entry,
                declared=_declared(entry.get("meta") or {}),
            )
            for story_id, entry in index["stories"].items()
            if entry.get("namedExport") != "MDXContent"
        ]

    def document(self, story: Story, look: Look) -> str:
        theme, rtl = "dark" if look.dark else "light", "true" if look.right_to_left else "false"
        return f"?story=storyshot-none&mode=preview&theme={theme}&rtl={rtl}&chromatic=true"

    def live_url(self, story: Story) -> str:
        return f"?story={quote(story.id, safe='')}"
