"""Runs the command line as a user does."""

import os
import subprocess
import sys


def storyshot(*arguments, cwd=None, env=None, stdin=""):
    return subprocess.run(
        [sys.executable, "-m", "storyshot", *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        check=False,
        timeout=300,
    )
