"""Sorts the shots that need a person into as few decisions as is safe."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal, get_args

from storyshot.results import Record, Results, Shot
from storyshot.text import one_line

# In the order in which a person should look at them. `passed` holds shots that are blocked or outdated.
GroupStatus = Literal["error", "flaky", "changed", "new", "moved", "removed", "passed", "skipped"]

_TITLE_LENGTH = 160
_TITLE_CAUSES = 2
# A cause without its elements, its sides and its effects.
_CHANGE = re.compile(r": (.+?)(?: \(at |; |$)")


class Group(Record):
    id: str
    """The same for the same results, so that a saved review can refer to it."""
    title: str
    status: GroupStatus
    keys: list[str]
    """A story's modes are next to each other."""


def renames(results: Results) -> dict[str, Shot]:
    """The removed shot that each new shot continues, by the new shot's key."""
    removed = {shot.key: shot for shot in results.shots if shot.status == "removed"}
    return {
        shot.key: removed[shot.moved_from]
        for shot in results.shots
        if shot.status == "new" and shot.moved_from in removed
    }


def group_shots(results: Results) -> list[Group]:
    """Each shot that needs attention is in one group. A renamed shot is there under its new key alone."""
    renamed = renames(results)
    continued = {shot.key for shot in renamed.values()}
    members: defaultdict[tuple[GroupStatus, str], list[Shot]] = defaultdict(list)
    for shot in sorted(results.shots, key=lambda shot: (shot.story, shot.mode)):
        if shot.reviewable and shot.key not in continued:
            members[_identity(shot, renamed=shot.key in renamed)].append(shot)
    groups = [
        Group(
            id=hashlib.sha256(ascii((status, bond)).encode()).hexdigest()[:12],
            title=one_line(_title(status, shots), _TITLE_LENGTH),
            status=status,
            keys=[shot.key for shot in shots],
        )
        for (status, bond), shots in members.items()
    ]
    return sorted(groups, key=lambda group: (get_args(GroupStatus).index(group.status), -len(group.keys)))


def _identity(shot: Shot, *, renamed: bool) -> tuple[GroupStatus, str]:
    """The status of a shot's group, and what all of that group's members have in common."""
    if shot.status == "error":
        return "error", _first_line(shot.error)
    if shot.blocked:
        return shot.status, f"blocked {shot.story}"
    if renamed and not shot.diff:
        return "moved", ""
    if renamed:
        return "changed", f"renamed {shot.signature or shot.key}"
    if shot.status == "changed":
        # What a screen reader hears is a further change too, though no pixel shows it.
        bond = f"cause {shot.signature} {shot.aria_diff}"
        return "changed", bond if shot.signature else f"alone {shot.key}"
    if shot.status == "flaky":
        return "flaky", shot.story
    return shot.status, _component(shot)


def _title(status: GroupStatus, shots: list[Shot]) -> str:
    first = shots[0]
    if status == "error":
        return _first_line(first.error) or "The story failed"
    if first.blocked:
        rules = sorted({finding.rule for shot in shots for finding in shot.findings if finding.gates})
        return f"{first.story}: fails {', '.join(rules)}"
    if status == "passed":
        return f"{_component(first)}: same pixels, other accessibility"
    if status == "moved":
        return "Renamed, with the same pixels"
    if status == "changed":
        return ("Renamed, and " if first.status == "new" else "") + _shared_causes(shots)
    return first.story if status == "flaky" else _component(first)


def _shared_causes(shots: list[Shot]) -> str:
    """The causes as they stand if all shots have the same; else what changed, without the elements."""
    if all(shot.causes == shots[0].causes for shot in shots):
        parts = shots[0].causes or [shots[0].story]
    else:
        parts = _changes(cause for shot in shots for cause in shot.causes)
    rest = len(parts) - _TITLE_CAUSES
    return "; ".join(parts[:_TITLE_CAUSES]) + (f"; {rest:,} more" if rest > 0 else "")


def _changes(causes: Iterable[str]) -> list[str]:
    """Commonest first, with the properties that took the same new value named together."""
    phrases = Counter(found[1] for found in map(_CHANGE.search, causes) if found)
    names: defaultdict[str, list[str]] = defaultdict(list)
    for phrase in dict(phrases.most_common()):
        name, _, values = phrase.partition(" ")
        names[values].append(name)
    return [f"{', '.join(sharers)} {values}".strip() for values, sharers in names.items()] or [
        "Cause unknown"
    ]


def _component(shot: Shot) -> str:
    return shot.title or shot.story.split("--")[0]


def _first_line(text: str | None) -> str:
    return (text or "").strip().split("\n")[0]
