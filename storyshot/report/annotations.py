"""GitHub Actions workflow commands that put each story's problem on its file."""

from collections import defaultdict
from typing import Literal

from storyshot.report import facts
from storyshot.report.facts import Context
from storyshot.results import Results, Shot
from storyshot.text import count, some

Level = Literal["error", "warning", "notice"]

# GitHub drops a step's annotations beyond ten of each level, and cuts a message at 4,096 characters.
MAX_PER_LEVEL = 10
MAX_MESSAGE = 4_000

_IN_MESSAGES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_MESSAGE_ESCAPES = str.maketrans(_IN_MESSAGES)
_PROPERTY_ESCAPES = str.maketrans(_IN_MESSAGES | {":": "%3A", ",": "%2C"})


def render(results: Results, context: Context) -> str:
    levels: dict[Level, dict[str, list[Shot]]] = defaultdict(lambda: defaultdict(list))
    for shot in facts.by_urgency(results):
        level: Level = "error" if shot.fails else "warning" if shot.needs_attention else "notice"
        levels[level][shot.story].append(shot)

    lines = []
    for level, by_story in levels.items():
        stories = list(by_story.values())
        shown = stories if len(stories) <= MAX_PER_LEVEL else stories[: MAX_PER_LEVEL - 1]
        lines += [_annotate(level, shots, context) for shots in shown]
        if rest := len(stories) - len(shown):
            lines.append(command(level, f"{count(rest, 'more story', 'more stories')}. See the summary."))
    return "".join(f"{line}\n" for line in lines)


def command(level: Level, *lines: str, title: str = "storyshot", **place: str | int | None) -> str:
    properties = ",".join(
        f"{name}={facts.plain(str(value)).translate(_PROPERTY_ESCAPES)}"
        for name, value in (place | {"title": title}).items()
        if value
    )
    message = "\n".join(facts.plain(line, MAX_MESSAGE) for line in lines)[:MAX_MESSAGE]
    return f"::{level} {properties}::{message.translate(_MESSAGE_ESCAPES)}"


def _annotate(level: Level, shots: list[Shot], context: Context) -> str:
    """One annotation for a story: its most urgent shot in full, and its other modes by name."""
    first, *others = shots
    lines = facts.describe_shot(first)
    if others:
        lines.append(f"Also: {some([f'{shot.mode} ({facts.label(shot)})' for shot in others], 10)}.")
    file = context.source(first)
    title = facts.plain(f"{facts.label(first)}: {first.key}", 200)
    return command(level, *lines, title=title, file=file, line=file and (first.line or 1))
