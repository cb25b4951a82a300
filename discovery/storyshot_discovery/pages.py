"""The pages of any site. Their index is a list of names and addresses that the caller supplies."""

from typing import Any

from storyshot_discovery.model import PAGE_PREFIX, Catalog, Look, Story


class Pages(Catalog):
    kind = "pages"
    index_files = ()
    switches_in_place = False
    has_whole_pages = True

    def stories(self, index: dict[str, Any]) -> list[Story]:
        """`index` gives each page's address, whole or relative to the site, by its name."""
        return [
            Story(
                id=PAGE_PREFIX + name,
                title="Pages",
                name=name,
                # A query may hold a token, and the file's name is written into results and baselines.
                file="/" + address.partition("?")[0].split("://")[-1].rpartition("@")[2],
                entry={"address": address},
                declared={"parameters": {}},
                catalog=self,
            )
            for name, address in index.items()
        ]

    def document(self, story: Story, look: Look) -> str:
        return str(story.entry["address"])

    def live_url(self, story: Story) -> str:
        return str(story.entry["address"]).partition("?")[0]
