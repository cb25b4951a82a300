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
        # Not `npm ci`, which wants odiff's binaries for all platforms locked; only Linux x64's is.
        # Install scripts are what would download browsers.
        command = ["npm", "install", "--no-save", "--ignore-scripts", "--no-audit", "--no-fund"]
        if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
            raise SystemExit(f"npm could not install the peers in {ROOT}. Its output is above.")
