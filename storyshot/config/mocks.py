"""Answers that stand in for a server's."""

from typing import Any, Self

from pydantic import Field, JsonValue, model_validator

from storyshot.config.base import Settings
from storyshot.config.values import Milliseconds, Strings


class Mock(Settings):
    """The answer to every request whose URL matches. A later mock wins."""

    url: str = Field(min_length=1)
    """A path, a host or a whole URL, in which `*` is any text."""
    status: int = Field(200, ge=200, le=599)
    """The HTTP status."""
    body: str | None = None
    """The answer as text."""
    data: JsonValue = Field(None, alias="json")
    """The answer as JSON."""
    content_type: str | None = None
    """The default is JSON for `json`, and otherwise follows the URL's extension."""
    delay: Milliseconds = 0
    """Real time before the answer. The shot waits for it."""
    abort: bool = False
    """Fail as a lost connection does."""
    hang: bool = False
    """Never answer, and take the shot without waiting."""

    @property
    def has_json(self) -> bool:
        return "data" in self.model_fields_set

    @model_validator(mode="after")
    def _one_outcome(self) -> Self:
        if sum([self.body is not None, self.has_json, self.abort, self.hang]) > 1:
            raise ValueError("give only one of body, json, abort and hang.")
        return self


class Har(Settings):
    """A recording of what stories fetch from other hosts."""

    path: str = Field("storyshot.har", min_length=1)
    """The file."""
    content_types: Strings = ["font/*", "image/*", "text/css", "application/*font*"]
    """Globs over the content types whose bodies are recorded."""

    @classmethod
    def expand(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value
