"""Downloads Playwright's browsers."""

import subprocess
import sys
from typing import get_args

from storyshot.config import Engine
from storyshot.errors import StoryshotError


def install_browsers(engines: list[str], *, with_deps: bool, headed: bool) -> None:
    if unknown := set(engines) - set(get_args(Engine)):
        raise StoryshotError(
            f"There is no browser {unknown.pop()!r}. Choose from {', '.join(get_args(Engine))}."
        )
    flags = [*(["--with-deps"] if with_deps else []), *([] if headed else ["--only-shell"])]
    if subprocess.run(
        [sys.executable, "-m", "playwright", "install", *flags, *engines], check=False
    ).returncode:
        raise StoryshotError(
            "Playwright could not install the browser. Install your system's Chromium instead "
            "(Debian: `apt-get install chromium-headless-shell`); storyshot finds it on PATH."
        )
