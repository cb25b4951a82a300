"""Where a folder lies in its repository. Needs neither git nor any history."""

import os
from pathlib import Path


def checkout_root(folder: Path) -> Path:
    """The top of the checkout, or the folder itself outside one."""
    folder = folder.resolve()
    # actions/checkout makes no .git in a container without git.
    workspace = os.environ.get("GITHUB_WORKSPACE")
    for parent in (folder, *folder.parents):
        if (parent / ".git").exists() or (workspace and parent == Path(workspace).resolve()):
            return parent
    return folder


def place_in_checkout(folder: Path) -> str:
    return folder.resolve().relative_to(checkout_root(folder)).as_posix()
