"""What a baseline says about itself, in its PNG text chunk."""

import json
from typing import Any

from pydantic import Field

from storyshot import png
from storyshot.config import Tolerance
from storyshot.errors import StoryshotError
from storyshot.results import Box, Record, Renderer

DESCRIPTION_VERSION = 1


class Description(Record):
    version: int = DESCRIPTION_VERSION
    key: str = ""
    file: str | None = None
    export_name: str | None = None
    storyshot: str = ""
    playwright: str = ""
    renderer: Renderer | None = None
    mode: dict[str, Any] = {}
    compare: Tolerance = Field(default_factory=Tolerance)
    masks: dict[str, list[Box]] = {}
    """The boxes that each ignore rule covered."""
    failed_resources: list[str] = []
    loaded_resources: list[str] = []
    """Short hashes of the fonts, images and stylesheets that did load."""
    violations: list[str] = []
    """The accessibility violations that came with the accepted shot."""
    aria: str | None = None
    elements: Any = None
    """Boxes and visual styles, from which a later change is explained."""

    def attach(self, image: bytes) -> bytes:
        content = json.dumps(self.model_dump(mode="json", exclude_none=True), separators=(",", ":"))
        return png.with_text(image, content.encode())


def read_description(image: bytes, name: str) -> Description | None:
    """None for a file without the chunk, such as one that went through an optimiser."""
    content = png.text(image, name)
    if content is None:
        return None
    try:
        record = json.loads(content)
        if record["version"] > DESCRIPTION_VERSION:
            raise StoryshotError(f"{name} comes from a newer storyshot. Upgrade storyshot.")
        return Description.model_validate(record)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise StoryshotError(
            f"{name} has a damaged description. Restore it from git, or delete it and run again."
        ) from error
