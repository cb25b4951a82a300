"""The peers' packages, at the versions in the lock file."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
BIN = ROOT / "node_modules" / ".bin"
SCRIPTS = ROOT / "js"


def install() -> None:
    installed = ROOT / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (ROOT / "package-lock.json").stat().st_mtime:
        # Install scripts are what would download browsers.
        command = ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=True)
