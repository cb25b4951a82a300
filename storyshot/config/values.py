"""The kinds of value that many options share."""

import re
from datetime import date
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from storyshot.config.base import Settings

VARIABLE = re.compile(r"\$\{(\w+)\}")


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _as_milliseconds(value: Any) -> Any:
    if isinstance(value, str) and (found := re.fullmatch(r"\s*([\d.]+)\s*(ms|s)\s*", value)):
        return round(float(found[1]) * (1000 if found[2] == "s" else 1))
    return value


OneOrMore = BeforeValidator(_as_list)
Strings = Annotated[list[str], OneOrMore]
Milliseconds = Annotated[int, BeforeValidator(_as_milliseconds), Field(ge=0, le=600_000)]


class Suppression(Settings):
    reason: str | None = None
    """Why it is there."""
    since: date | None = None
    """When it was added."""
    expires: date | None = None
    """The last day on which it applies."""

    def expired(self, today: date) -> bool:
        return self.expires is not None and self.expires < today
