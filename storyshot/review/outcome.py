"""What came of an acceptance, and how to say it."""

import shlex
from collections import Counter, defaultdict
from pathlib import Path
from typing import Literal

from storyshot.results import Record
from storyshot.text import count, one_line

_LISTED_KEYS = 20


class Change(Record):
    key: str
    old_sha256: str | None
    new_sha256: str | None

    @property
    def action(self) -> Literal["added", "updated", "deleted"]:
        if self.new_sha256 is None:
            return "deleted"
        return "added" if self.old_sha256 is None else "updated"


class Refusal(Record):
    key: str
    reason: str
    """The cause and the next step."""
    exit_code: Literal[0, 1, 2] = 2
    """1 where the story needs a person (0 under quarantine), 2 where its candidate cannot be trusted."""


class Outcome(Record):
    accepted: list[Change] = []
    done: list[str] = []
    """Keys that were accepted before."""
    refused: list[Refusal] = []
    notes: dict[str, str] = {}
    """What the reviewer wrote about shots that they did not reject, by key."""
    dry_run: bool = False
    next_steps: list[str] = []
    """What the store asks for besides a commit."""

    @property
    def exit_code(self) -> int:
        return max((refusal.exit_code for refusal in self.refused), default=0)

    def change_lines(self) -> list[str]:
        return [f"{change.action:<8}{one_line(change.key)}" for change in self.accepted]

    def summary_lines(self, baselines: Path) -> list[str]:
        """What was left and why, the counts, and last what to commit."""
        notes = [f"Note on {one_line(key)}: {one_line(note)}" for key, note in self.notes.items()]
        return [
            *notes,
            *self._refusal_lines(),
            self._counts(),
            *self.next_steps,
            *self._commit_lines(baselines),
        ]

    def _refusal_lines(self) -> list[str]:
        keys_by_reason = defaultdict(list)
        for refusal in self.refused:
            keys_by_reason[refusal.reason].append(refusal.key)
        lines = []
        for reason, keys in keys_by_reason.items():
            lines.append(f"Not accepted: {one_line(reason, 1000)}")
            lines += [f"  - {one_line(key)}" for key in keys[:_LISTED_KEYS]]
            if len(keys) > _LISTED_KEYS:
                lines.append(f"  and {len(keys) - _LISTED_KEYS:,} more")
        return lines

    def _counts(self) -> str:
        sentences = []
        if self.accepted:
            actions = Counter(change.action for change in self.accepted)
            detail = ", ".join(f"{number:,} {action}" for action, number in actions.items())
            verb = "Would accept" if self.dry_run else "Accepted"
            sentences.append(f"{verb} {count(len(self.accepted), 'shot')}: {detail}.")
        if self.done:
            sentences.append(f"{count(len(self.done), 'shot')} already accepted.")
        if self.refused:
            sentences.append(f"{count(len(self.refused), 'shot')} not accepted.")
        return " ".join(sentences) or "Nothing to accept."

    def _commit_lines(self, baselines: Path) -> list[str]:
        if self.dry_run or not self.accepted:
            return []
        return [f"Commit the baselines with your change: git add {shlex.quote(baselines.as_posix())}"]
