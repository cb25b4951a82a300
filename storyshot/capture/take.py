"""What one attempt at a shot gives."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from storyshot import png
from storyshot.results import Box, Finding
from storyshot.secrets import Secrets


class TakeError(Exception):
    """No image came of the take."""


class StoryError(TakeError):
    """The story itself failed, and would again."""


class NoTargetError(TakeError):
    """A step with `if_missing: skip` found nothing, so the story has no such shot."""


class MishapError(TakeError):
    """A crash, a time-out or a lost file, which deserves one more try."""

    def __init__(self, message: str, screen: bytes | None = None) -> None:
        super().__init__(message)
        self.screen = screen


@dataclass
class Take:
    image: bytes
    fresh: bool
    """Whether it was the first story in its document. Only such takes decide a mismatch."""
    clip: Box
    """What the image shows, in CSS pixels of the page."""
    masks: dict[str, list[Box]] = field(default_factory=dict)
    requested: dict[str, str] = field(default_factory=dict)
    """The type of every URL that the document has asked for."""
    requested_earlier: set[str] = field(default_factory=set)
    """What the documents before it asked for, where a step led from one to the next."""
    failed: dict[str, str] = field(default_factory=dict)
    """Why each URL that failed did."""
    notes: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    animating: bool = False
    elements: Any = None
    secrets: Secrets = field(default_factory=Secrets)
    """The credentials, and what this shot types or redacts."""

    @cached_property
    def digest(self) -> str:
        return png.image_digest(self.image)
