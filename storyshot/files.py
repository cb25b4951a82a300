"""Writing files so that a crash leaves the old content or the new, never a part."""

import os
import secrets
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def make_ignored_folder(path: Path, purpose: str) -> None:
    """Create a folder that ignores itself in git."""
    path.mkdir(parents=True, exist_ok=True)
    (path / ".gitignore").write_text(f"# {purpose}\n*\n", encoding="utf-8")
