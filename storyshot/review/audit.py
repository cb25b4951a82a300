"""The audit trail: who accepted what, and when."""

import getpass
import json
import secrets
import shutil
import subprocess
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from storyshot.files import write_atomically
from storyshot.review.outcome import Change

# A dot-folder, so that it is never taken for a mode.
AUDIT_FOLDER = ".audit"


def record(baselines: Path, changes: Sequence[Change], *, reviewer: str = "") -> None:
    """Each acceptance gets a file of its own, so two branches never edit the same one."""
    now = datetime.now(UTC)
    shared = {"who": _who(baselines), "when": f"{now:%Y-%m-%dT%H:%M:%SZ}"}
    if reviewer:
        shared["reviewer"] = reviewer
    lines = "".join(json.dumps(shared | change.model_dump()) + "\n" for change in changes)
    name = f"{now:%Y%m%dT%H%M%SZ}-{secrets.token_hex(4)}.jsonl"
    write_atomically(baselines / AUDIT_FOLDER / name, lines.encode())


def _who(folder: Path) -> str:
    """The name that the commit will carry, else the account's."""
    if git := shutil.which("git"):
        asked = subprocess.run([git, "config", "user.name"], cwd=folder, capture_output=True, check=False)
        if name := asked.stdout.decode(errors="replace").strip():
            return name
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        # A container may run under a user id that has no name.
        return "unknown"
