"""Storybook 7 to 11."""

import re
from typing import Any
from urllib.parse import quote

from storyshot_discovery.model import Catalog, Look, Read, Story, parse_json

_REFS = re.compile(rb"window\[.REFS.\]\s*=\s*(\{.*?\});\s*(?:window\[|</script|\Z)", re.DOTALL)


def _is_story(entry: dict[str, Any]) -> bool:
    if "type" in entry:
        return bool(entry["type"] != "docs")  # An unknown type is tried, so that none is dropped unseen.
    return not (entry.get("parameters", {}).get("docsOnly") or "docs" in entry.get("tags", ()))


class Storybook(Catalog):
    kind = "storybook"
    output_folder = "storybook-static"
    index_files = ("index.json", "stories.json")
    page = "iframe.html"

    def stories(self, index: dict[str, Any]) -> list[Story] | None:
        if "v" not in index:
            return None
        return [
            Story(
                id=story_id,
                title=entry["title"],
                name=entry["name"],
                file=entry["importPath"].removeprefix("./"),
                export_name=entry.get("exportName"),
                entry=entry,
            )
            for story_id, entry in index["entries" if "entries" in index else "stories"].items()
            if _is_story(entry)
        ]

    def document(self, story: Story, look: Look) -> str:
        # No story is named, so that the globals are set before any render. `isChromatic()` reads the flag.
        return f"{self.page}?chromatic=true"

    def live_url(self, story: Story) -> str:
        return f"?path=/story/{quote(story.id, safe='')}"

    def warnings(self, read: Read) -> list[str]:
        found = _REFS.search(read("index.html") or b"")
        refs = found and parse_json(found[1])
        if not refs:
            return []
        names = [f"{key} ({ref['url']})" if "url" in ref else key for key, ref in refs.items()]
        return [f"Composed Storybooks are not tested: {', '.join(names)}. Run storyshot on each of them."]
