"""Small helpers for sentences."""

import re
from collections.abc import Sequence

# Control characters, and the marks that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(items: Sequence[str], limit: int = 3) -> str:
    """The first few items, and how many more there are."""
    rest = len(items) - limit
    return ", ".join(items[:limit]) + (f" and {rest:,} more" if rest > 0 else "")


def one_line(text: str, limit: int = 500) -> str:
    """Text from a story, made unable to move the cursor or start a line of its own."""
    line = _UNPRINTABLE.sub(" ", _COLOUR_CODE.sub("", text)).strip()
    return line if len(line) <= limit else line[: limit - 1] + "…"


def for_log(text: str) -> str:
    """Lines in which no CI runner can find a command: `::` counts at a line's start, `##[` anywhere."""
    lines = (one_line(line, 2000) for line in text.split("\n"))
    return "\n".join(
        re.sub(r"^::", ": :", line).replace("##[", "## [").replace("##vso[", "## vso[") for line in lines
    )
