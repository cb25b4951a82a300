"""What the text reports say about a run. Everything that came from a story leaves here as one inert line."""

import posixpath
from dataclasses import dataclass
from pathlib import PureWindowsPath

from storyshot.results import STATUSES, Finding, Results, Shot, Status
from storyshot.text import count, for_log, one_line

MEANINGS: dict[Status, str] = {
    "error": "The story failed.",
    "flaky": "Two fresh takes disagree.",
    "changed": "The shot differs from its baseline.",
    "new": "The shot has no baseline.",
    "removed": "The baseline's story or mode is gone, or now skipped.",
    "skipped": "The story was skipped.",
    "passed": "The shot matches its baseline.",
}


@dataclass(frozen=True)
class Artifact:
    """A results folder that a GitHub Actions run uploaded."""

    name: str
    url: str
    repository: str
    """`HOST/OWNER/NAME`."""
    run: str
    attempt: str


@dataclass(frozen=True)
class Context:
    """What a report needs to know that the results do not hold."""

    project: str = "."
    """The catalog's project, relative to the repository's root."""
    artifact: Artifact | None = None
    review_options: tuple[str, ...] = ()
    """What `storyshot review` needs to find the same config and baselines."""

    def source(self, shot: Shot) -> str | None:
        """The story file as the repository names it, unless it lies outside."""
        if not shot.file or PureWindowsPath(shot.file).anchor:
            return None
        path = posixpath.normpath(posixpath.join(self.project, shot.file.replace("\\", "/")))
        return None if path.split("/")[0] == ".." else plain(path)


def plain(text: str, limit: int = 500) -> str:
    """One line that holds no CI command, and no character that XML forbids."""
    return for_log(one_line(text.replace("\ufffe", " ").replace("\uffff", " "), limit))


def tally(results: Results) -> str:
    counts = results.counts.items()
    parts = [count(number, status, None if status == "error" else status) for status, number in counts]
    return ", ".join(parts) or "no shots"


def by_urgency(results: Results) -> list[Shot]:
    """The shots that have something to say: those that fail the run first, then by status."""
    shots = (shot for shot in results.shots if shot.reviewable or shot.findings)
    return sorted(shots, key=lambda shot: (not shot.fails, STATUSES.index(shot.status), shot.key))


def label(shot: Shot) -> str:
    """The status, or for a shot whose pixels are in order, the kinds of its findings."""
    if shot.status in ("passed", "skipped") and shot.findings:
        return plain(", ".join(sorted({finding.kind for finding in shot.findings})), 60)
    return shot.status


def causes(shot: Shot) -> list[str]:
    """Why the shot has its status, as far as that is known."""
    moved = shot.moved_from and f"Moved from {shot.moved_from}."
    return [plain(text) for text in (shot.error, moved, *shot.causes, *shot.notes) if text]


def measure(shot: Shot) -> str:
    parts = [count(shot.diff_pixels, "pixel")] if shot.diff_pixels else []
    if shot.size and shot.baseline_size and shot.size != shot.baseline_size:
        parts.append("{}x{} → {}x{}".format(*shot.baseline_size, *shot.size))
    return ", ".join(parts)


def describe_status(shot: Shot) -> list[str]:
    size = measure(shot)
    return [MEANINGS[shot.status].removesuffix(".") + (f" ({size})." if size else "."), *causes(shot)]


def describe_finding(finding: Finding) -> str:
    place = f" at {finding.element}" if finding.element else ""
    return plain(f"{finding.kind}/{finding.rule}{place}: {finding.message}".removesuffix(": "))


def describe_shot(shot: Shot) -> list[str]:
    quarantine = [] if shot.quarantine is None else [plain(f"In quarantine: {shot.quarantine}")]
    return [*describe_status(shot), *map(describe_finding, shot.findings), *quarantine]
