"""The one place that keeps secrets out of what storyshot writes."""

import html
import json
import os
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, quote_plus

from storyshot.errors import StoryshotError

HIDDEN = "[hidden]"

# Anything shorter would blank out ordinary words.
_SHORTEST = 4
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_URL_QUERY = re.compile(r"""((?:https?://|(?<![\w<])\.?/)[^\s?"'<>]*)\?[^\s"'<>)]*=[^\s"'<>)]*""")
_URL_LOGIN = re.compile(r"(?<=://)[^\s/]+@")


class Secrets:
    def __init__(self) -> None:
        self._spellings: set[str] = set()

    def add(self, values: Iterable[str]) -> None:
        for value in map(str.strip, values):
            if len(value) >= _SHORTEST:
                escaped = (quote(value), quote(value, safe=""), quote_plus(value), html.escape(value))
                self._spellings |= {value, " ".join(value.split()), json.dumps(value)[1:-1], *escaped}

    def expand(self, template: str) -> str:
        """Fill in each `${NAME}` from the environment, and count all of it as secret."""

        def value_of(found: re.Match[str]) -> str:
            if not (value := os.environ.get(found[1], "").strip()):
                raise StoryshotError(f"The config needs the environment variable {found[1]}. Set it.")
            self.add([value])
            return value

        text = _VARIABLE.sub(value_of, template)
        self.add([text])
        return text

    def scrub(self, text: str) -> str:
        """Without known secrets, and without the query or login of any URL."""
        for spelling in sorted((one for one in self._spellings if one in text), key=len, reverse=True):
            text = text.replace(spelling, HIDDEN)
        return _URL_LOGIN.sub("", _URL_QUERY.sub(r"\1", text))

    def scrub_all(self, value: Any) -> Any:
        """Scrub every string in JSON-like data. Keys are storyshot's own."""
        if isinstance(value, dict):
            return {key: self.scrub_all(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.scrub_all(item) for item in value]
        return self.scrub(value) if isinstance(value, str) else value
