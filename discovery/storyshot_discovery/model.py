"""What every kind of catalog has in common."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

DRIVERS = Path(__file__).parent / "drivers"

PAGE_PREFIX = "pages--"

Read = Callable[[str], bytes | None]
"""Gives a file of the catalog by its relative path, or None when there is none."""


class DiscoveryError(Exception):
    """The catalog cannot be listed. The message gives the cause and the next step."""


@dataclass(frozen=True)
class Story:
    id: str
    title: str
    name: str
    file: str
    export_name: str | None = None
    line: int | None = None
    entry: dict[str, Any] = field(default_factory=dict, compare=False)
    """Its entry in the index. The driver is handed this."""
    declared: dict[str, Any] | None = field(default=None, compare=False)
    """A `Declared` of driver.d.ts, or None where only the page knows it."""
    catalog: "Catalog | None" = field(default=None, compare=False)
    """What opens it, for a story that can stand in the index of another kind."""


@dataclass(frozen=True)
class Look:
    """The part of a mode that a catalog may want in its URL."""

    dark: bool = False
    right_to_left: bool = False


class Catalog(ABC):
    """One kind of catalog: how to read its index, and how to open its stories."""

    kind: ClassVar[str]
    output_folder: ClassVar[str]
    index_files: ClassVar[tuple[str, ...]]
    page: ClassVar[str]
    """The HTML file that shows one story."""
    switches_in_place: ClassVar[bool] = True
    has_whole_pages: ClassVar[bool] = False

    @property
    def driver(self) -> Path:
        return DRIVERS / f"{self.kind}.js"

    @abstractmethod
    def stories(self, index: dict[str, Any]) -> list[Story] | None:
        """None when the JSON is not this kind's index."""

    @abstractmethod
    def document(self, story: Story, look: Look) -> str:
        """The relative URL of a document in which the driver can render the story."""

    @abstractmethod
    def live_url(self, story: Story) -> str:
        """The relative URL at which a person sees the story."""

    def warnings(self, read: Read) -> list[str]:
        return []

    def index_page(self, read: Read) -> str | None:
        """For a dev server without an index file: the page in which the driver's `index` can list it."""
        return None


@dataclass(frozen=True)
class Index:
    catalog: Catalog
    stories: list[Story]
    warnings: list[str] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return self.catalog.kind


def parse_json(data: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    """Merge objects deeply, as Storybook merges parameters."""
    merged = dict(base)
    for key, value in over.items():
        both = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merge(merged[key], value) if both else value
    return merged
