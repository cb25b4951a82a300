"""The file that the report saves and `storyshot accept --decisions` reads."""

from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from storyshot.config import describe
from storyshot.errors import StoryshotError
from storyshot.results import Record, Shot

Verdict = Literal["accept", "reject", "skip"]

MAX_BYTES = 32 * 2**20


class Decision(Record):
    key: str
    verdict: Verdict
    candidate_sha256: str | None = None
    """The shot's own, as `results.json` has it. A removed shot has none."""
    baseline_sha256: str | None = None
    """The shot's own, as `results.json` has it. A new shot has none."""
    note: str = ""

    def is_about(self, shot: Shot) -> bool:
        """Whether the person saw the very images that this shot has."""
        return (self.candidate_sha256, self.baseline_sha256) == (shot.candidate_sha256, shot.baseline_sha256)


class Decisions(Record):
    version: Literal[1] = 1
    reviewer: str = ""
    """Whatever name the person gave. It goes into the audit trail, unverified."""
    decisions: list[Decision]


def load_decisions(path: Path) -> Decisions:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise StoryshotError(f"{path} is over the limit of 32 MiB. Check that it is the decisions file.")
        return Decisions.model_validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
    except OSError as error:
        raise StoryshotError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except ValidationError as error:
        raise StoryshotError(
            f"{path} is not a decisions file: {describe(error)[:300]} Save it again from report.html."
        ) from error
