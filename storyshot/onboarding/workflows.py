"""Finds the GitHub workflows that run storyshot."""

import re
from pathlib import Path

PLACEHOLDER = "OWNER/storyshot@REF"

_RUNS_STORYSHOT = re.compile(r"^[^#\n]*(uses:\s*\S*storyshot|storyshot (run|merge)\b)", re.MULTILINE)


def workflows_folder(root: Path) -> Path:
    return root / ".github" / "workflows"


def find_workflows(root: Path) -> dict[Path, str]:
    """Each workflow with its text."""
    files = sorted(workflows_folder(root).glob("*.y*ml"))
    texts = {file: file.read_text(encoding="utf-8-sig", errors="replace") for file in files}
    return {file: text for file, text in texts.items() if _RUNS_STORYSHOT.search(text)}
