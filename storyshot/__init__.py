"""Visual tests for Storybook, Ladle and Histoire.

results = storyshot.run(storyshot.load_config(), storyshot.RunOptions(stories=["button-*"]))
"""

from importlib import import_module
from typing import TYPE_CHECKING

from storyshot._version import __version__
from storyshot.errors import StoryshotError

if TYPE_CHECKING:
    from storyshot.config import Config, load_config
    from storyshot.results import Finding, Results, Shot, Status
    from storyshot.runner.options import RunOptions
    from storyshot.runner.run import run

__all__ = [
    "Config",
    "Finding",
    "Results",
    "RunOptions",
    "Shot",
    "Status",
    "StoryshotError",
    "__version__",
    "load_config",
    "run",
]

# Imported at first use, so that `storyshot --help` pays for neither pydantic nor Playwright.
_HOMES = {
    **dict.fromkeys(["Config", "load_config"], "storyshot.config"),
    **dict.fromkeys(["Finding", "Results", "Shot", "Status"], "storyshot.results"),
    **dict.fromkeys(["RunOptions", "run"], "storyshot.runner"),
}

if not TYPE_CHECKING:  # Type checkers would otherwise let every misspelt name through.

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'storyshot' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
