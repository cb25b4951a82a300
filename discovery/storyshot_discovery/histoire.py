"""Histoire. Each variant is one story of ours."""

import re
from typing import Any
from urllib.parse import quote, urlencode

from storyshot_discovery.model import Catalog, Look, Read, Story, merge

_DEV_SCRIPT = re.compile(rb"/bundle-sandbox(-dev)?\.js")


class Histoire(Catalog):
    kind = "histoire"
    output_folder = ".histoire/dist"
    index_files = ("histoire.json",)
    page = "__sandbox.html"
    switches_in_place = False

    def stories(self, index: dict[str, Any]) -> list[Story] | None:
        if not isinstance(index.get("stories"), list):
            return None
        return [
            Story(
                # A variant without an id of its own is named `<story id>-<position>`.
                id=f"{story['id']}--{variant['id'].removeprefix(story['id'] + '-')}",
                title="/".join(story.get("treePath") or [story["title"]]),
                name=variant["title"],
                file=story.get("relativePath") or story["id"],
                export_name=variant["title"],
                entry={"storyId": story["id"], "variantId": variant["id"]},
                declared={"parameters": merge(story.get("meta") or {}, variant.get("meta") or {})},
            )
            for story in index["stories"]
            if not story.get("docsOnly")
            for variant in story["variants"]
        ]

    def document(self, story: Story, look: Look) -> str:
        return f"{self.page}?{urlencode(story.entry)}&chromatic=true"

    def live_url(self, story: Story) -> str:
        return f"story/{quote(story.entry['storyId'])}?variantId={quote(story.entry['variantId'])}"

    def index_page(self, read: Read) -> str | None:
        return self.page if _DEV_SCRIPT.search(read(self.page) or b"") else None
