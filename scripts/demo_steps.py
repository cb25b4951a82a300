"""The steps of scripts/demo."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.build_fixtures import Edits, build

PROJECT = Path(__file__).parent.parent / ".demo"
CONFIG = """\
modes:
  light: {}
  dark: { color_scheme: dark, globals: { theme: dark } }
  arabic: { locale: ar-EG, direction: rtl, globals: { locale: ar } }
"""


def _rebuild(edits: Edits | None = None) -> None:
    shutil.rmtree(PROJECT / "storybook-static", ignore_errors=True)
    shutil.copytree(build("storybook-11", design_only=True, edits=edits), PROJECT / "storybook-static")


def _storyshot(*arguments: str, expect: int) -> None:
    print(f"\n$ storyshot {shlex.join(arguments)}", flush=True)
    code = subprocess.run(
        [sys.executable, "-m", "storyshot", *arguments], cwd=PROJECT, check=False
    ).returncode
    if code != expect:
        sys.exit(f"The demo expected exit code {expect}, not {code}.")


def main() -> None:
    shutil.rmtree(PROJECT, ignore_errors=True)
    PROJECT.mkdir()
    (PROJECT / "storyshot.yaml").write_text(CONFIG, encoding="utf-8")
    print("Building a small design system with Storybook 11…", flush=True)
    _rebuild()
    _storyshot("run", expect=1)
    _storyshot("accept", "--new", "--allow-ci-write", expect=0)
    print("\nChanging the light theme's primary colour from #2563eb to #1d4ed8…", flush=True)
    _rebuild({"src/tokens.css": ("#2563eb", "#1d4ed8")})
    _storyshot("run", expect=1)
    print("\nTo review the change: cd .demo && ../.venv/bin/storyshot review")


if __name__ == "__main__":
    main()
