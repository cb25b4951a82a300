"""Holds an inspection against the baseline's record: which violations are new, and how the tree changed."""

from __future__ import annotations

import difflib
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from storyshot.baselines import BaselineStore, Description
from storyshot.baselines.store import ARIA_SUFFIX
from storyshot.config.a11y import Audit
from storyshot.plan import PlannedShot
from storyshot.results import Finding
from storyshot.text import count

if TYPE_CHECKING:
    from storyshot.capture.inspecting import Inspection, Violation

_LONGEST_DIFF = 400


@dataclass
class Assessment:
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    record: dict[str, Any] = field(default_factory=dict)
    """The fields of a `Description` that accepting the shot would set."""
    aria_diff: str | None = None
    differs: bool = False
    """Whether the baseline records something else."""
    finished: bool = True

    @property
    def confirms_baseline(self) -> bool:
        """Only then may it come from a used document."""
        return self.finished and not self.differs


def needs_baseline(found: Inspection, store: BaselineStore, key: str) -> bool:
    """Whether it is worth fetching an image for its description. The ARIA tree also lies beside it."""
    if any(violation.acceptance is None for violation in found.violations or ()):
        return True
    tree = store.path(key, ARIA_SUFFIX)
    return found.aria is not None and not (
        tree.is_file() and tree.read_text(encoding="utf-8-sig", errors="replace") == found.aria
    )


def assess(shot: PlannedShot, found: Inspection, recorded: Description | None) -> Assessment:
    """`recorded` is None for a shot without a baseline."""
    result = Assessment(finished=not found.failures)
    if audit := shot.settings.audit:
        _assess_audit(result, audit, found, recorded.violations if recorded else [])
    if found.aria is not None:
        result.record["aria"] = found.aria
        if recorded and recorded.aria != found.aria:
            result.differs = True
            result.aria_diff = _diff(recorded.aria or "", found.aria)
            result.notes.append(
                "The ARIA tree changed." if recorded.aria else "The baseline has no ARIA tree."
            )
    elif shot.settings.aria_snapshot:
        result.notes.append("The ARIA tree could not be read.")
    return result


def _assess_audit(result: Assessment, audit: Audit, found: Inspection, before: list[str]) -> None:
    if found.violations is None:
        message = f"The audit did not finish: {found.failures[0].rstrip('.')}."
        result.findings.append(
            Finding(kind="a11y", rule="audit-incomplete", message=message, gates=audit.fail_on_violation)
        )
        result.record["violations"] = before
        return
    unmatched, now, new = Counter(before), [], 0
    for violation in found.violations:
        if violation.acceptance is not None:
            # The baseline must not record it, or it would outlive its acceptance.
            reason = audit.accept[violation.acceptance].reason
            result.findings.append(_finding(violation, f"Accepted: {reason}" if reason else "Accepted."))
            continue
        identity = f"{violation.rule} {violation.label}"
        now.append(identity)
        if unmatched[identity]:
            unmatched[identity] -= 1
            result.findings.append(_finding(violation, "The baseline has it too."))
        else:
            new += 1
            result.findings.append(_finding(violation, gates=audit.fail_on_violation))
    result.record["violations"] = sorted(now)
    result.differs = bool(new or unmatched.total())
    if new and audit.fail_on_violation:
        result.notes.append(
            f"Fix {count(new, 'new violation')}, or list {'it' if new == 1 else 'them'} in `a11y.accept`. "
            "To record what is there already, run and accept once without `fail_on_violation`."
        )
    if unmatched.total():
        result.notes.append(f"{count(unmatched.total(), 'violation')} of the baseline no longer counts.")


def _finding(violation: Violation, remark: str = "", *, gates: bool = False) -> Finding:
    return Finding(
        kind="a11y",
        rule=violation.rule,
        message=f"{violation.message} {remark}".strip(),
        element=violation.place,
        impact=violation.impact,
        help_url=violation.help_url,
        gates=gates,
    )


def _diff(before: str, after: str) -> str:
    lines = list(difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm=""))[2:]
    rest = len(lines) - _LONGEST_DIFF
    return "\n".join(lines[:_LONGEST_DIFF] + ([f"… and {count(rest, 'more line')}"] if rest > 0 else []))
