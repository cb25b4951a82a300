"""The one place that keeps secrets out of what storyshot writes."""

import html
import json
import os
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, quote_plus, unquote_plus

from storyshot.config.values import VARIABLE
from storyshot.errors import StoryshotError

HIDDEN = "[hidden]"

# Anything shorter would blank out ordinary words.
_SHORTEST = 4
_URL_QUERY = re.compile(r"""((?:https?://|(?<![\w<])\.?/)[^\s?"'<>]*)\?[^\s"'<>)]*=[^\s"'<>)]*""")
_URL_LOGIN = re.compile(r"(?<=://)[^\s/]+@")
_QUERY_PAIR = re.compile(r"""(?<=[?&])([\w.%\[\]-]+)=([^\s&#"'<>)\\]+)""")
_TOKEN_NAME = re.compile(
    r"token|secret|passw|credential|signature|session|jwt|key$|auth(?!or$|or[^i])"
    r"|(^|[^a-z])(sig|sid|code|pass|pwd|policy|hmac|appid)$",
    re.IGNORECASE,
)
_TOKEN_SHAPE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w.~+/=-]{12,}")


def without_tokens(text: str, *, by_shape: bool = False) -> str:
    """Blanks the query values that are named like a token; with `by_shape`, also those that look like one."""

    def blank(pair: re.Match[str]) -> str:
        is_token = _TOKEN_NAME.search(pair[1]) or (by_shape and _TOKEN_SHAPE.fullmatch(unquote_plus(pair[2])))
        return f"{pair[1]}=hidden" if is_token else pair[0]

    return _QUERY_PAIR.sub(blank, text)


class Secrets:
    def __init__(self) -> None:
        # Replaced and never changed, since other threads read them.
        self._own: frozenset[str] = frozenset()
        self._all: frozenset[str] = frozenset()
        self._run: Secrets | None = None

    def for_shot(self) -> "Secrets":
        """Knows the run's credentials and no other shot's secrets, so that order cannot change a baseline.

        The run learns all that is added to it.
        """
        shots = Secrets()
        shots._all, shots._run = self._own, self
        return shots

    def add(self, values: Iterable[str]) -> None:
        spellings: set[str] = set()
        for value in map(str.strip, values):
            if len(value) >= _SHORTEST:
                escaped = (quote(value), quote(value, safe=""), quote_plus(value), html.escape(value))
                quoted = (json.dumps(value, ensure_ascii=ascii_only)[1:-1] for ascii_only in (True, False))
                spellings |= {value, " ".join(value.split()), *quoted, *escaped}
        if not spellings:
            return
        self._own |= spellings
        self._all |= spellings
        if self._run:
            self._run._all |= spellings

    def add_tokens_of(self, url: str) -> None:
        self.add(unquote_plus(value) for name, value in _QUERY_PAIR.findall(url) if _TOKEN_NAME.search(name))

    def _from_environment(self, found: re.Match[str]) -> str:
        if not (value := os.environ.get(found[1], "").strip()):
            raise StoryshotError(f"The config needs the environment variable {found[1]}. Set it.")
        self.add([value])
        return value

    def expand(self, template: str) -> str:
        """Fill in each `${NAME}` from the environment, and count all of it as secret."""
        text = VARIABLE.sub(self._from_environment, template)
        self.add([text])
        return text

    def expand_url(self, template: str) -> str:
        """Likewise, but only the variables and the query's tokens are secret."""
        url = VARIABLE.sub(self._from_environment, template)
        self.add_tokens_of(url)
        return url

    def hide(self, text: str, shortest: int = _SHORTEST) -> str:
        """Without known secrets."""
        present = (one for one in self._all if len(one) >= shortest and one in text)
        for spelling in sorted(present, key=lambda one: (-len(one), one)):
            text = text.replace(spelling, HIDDEN)
        return text

    def scrub(self, text: str) -> str:
        """Without known secrets, and without the query or login of any URL."""
        return _URL_LOGIN.sub("", _URL_QUERY.sub(r"\1", self.hide(text)))

    def scrub_all(self, value: Any) -> Any:
        """Scrub every string in JSON-like data. Keys are storyshot's own."""
        if isinstance(value, dict):
            return {key: self.scrub_all(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.scrub_all(item) for item in value]
        return self.scrub(value) if isinstance(value, str) else value

    def scrub_json(self, text: str) -> str:
        """JSON text that stays JSON, even where a secret looks like a number or a keyword."""
        if self.scrub(text) == text:
            return text
        return json.dumps(self.scrub_all(json.loads(text)), separators=(",", ":"))
