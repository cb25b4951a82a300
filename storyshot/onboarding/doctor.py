"""Runs the checks. Each is a function in `checks`, and one that fails does not stop the others."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from storyshot.config import find_config, load_config
from storyshot.errors import StoryshotError
from storyshot.onboarding.checks import CHECKS, Note, Setup


def examine(config_file: Path | None = None, **overrides: Any) -> Iterator[tuple[str, Note]]:
    """What each check found, under its subject."""
    try:
        setup = Setup(load_config(config_file, **overrides))
    except StoryshotError as error:
        yield "config", Note("failed", f"{error} The other checks need a valid config.")
        return
    file = config_file or find_config()
    yield "config", Note("ok", f"{file} is valid." if file else "There is no file, so the defaults apply.")

    for check in CHECKS:
        try:
            for note in check(setup):
                yield check.__name__, note
        except (StoryshotError, OSError) as error:
            yield check.__name__, Note("failed", str(error))
