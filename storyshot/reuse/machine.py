"""What draws the shots: storyshot's code, the browser and the fonts."""

import os
import platform
import shutil
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import storyshot
import storyshot_discovery
from storyshot.results import Renderer
from storyshot.reuse.build import files_under, stamp
from storyshot.reuse.records import Probe, digest

_FONT_FOLDERS = (
    "/etc/fonts",
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.fonts",
    "~/.config/fontconfig",
    "~/.local/share/fonts",
    "$XDG_CONFIG_HOME/fontconfig",
    "$XDG_DATA_HOME/fonts",
    "$FONTCONFIG_PATH",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    "$WINDIR/Fonts",
    "$LOCALAPPDATA/Microsoft/Windows/Fonts",
)
# Each changes when a browser or a system library is installed.
_INSTALLATIONS = (
    "/etc/ld.so.cache",
    "$PLAYWRIGHT_BROWSERS_PATH",
    "$XDG_CACHE_HOME/ms-playwright",
    "~/.cache/ms-playwright",
    "~/Library/Caches/ms-playwright",
    "$LOCALAPPDATA/ms-playwright",
)
_DRAWING_VARIABLES = ("FONTCONFIG_", "FREETYPE_")
_LAUNCH_VARIABLES = ("PLAYWRIGHT_", "CHROM", "LD_", "DYLD_", "XDG_DATA_", *_DRAWING_VARIABLES)


def _expand(place: str) -> str:
    return os.path.expanduser(os.path.expandvars(place))  # noqa: PTH111 - Path raises where there is no home


def _variables(prefixes: tuple[str, ...]) -> list[tuple[str, str]]:
    return sorted(item for item in os.environ.items() if item[0].startswith(prefixes))


def _sizes(files: list[str]) -> list[object]:
    """Without dates and folders, which differ between two CI runners of one image."""
    return [(Path(file).name, (stamp(file) or ())[:1]) for file in files]


@cache
def code_digest() -> str:
    """The version alone would miss an edit to a checkout."""
    folders = [package.__path__[0] for package in (storyshot, storyshot_discovery)]
    contents = []
    for file in (file for folder in folders for file in files_under(folder)):
        with suppress(OSError):
            contents.append(digest(Path(file).read_bytes()))
    return digest([version("playwright"), version("axe-playwright-python"), contents])


def _browsers_in(folder: str) -> list[str]:
    with suppress(OSError):
        return sorted(map(str, Path(folder).glob("*chrom*")))
    return []


def _running_browsers() -> list[str]:
    """The real executables, since what was launched may be a script that starts another file."""
    import psutil

    programs = set()
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "--remote-debugging-pipe" in " ".join(process.cmdline()):
                programs.add(process.exe())
    return sorted(programs)


class Machine:
    def __init__(self, named_browser: str | None, *, headed: bool) -> None:
        self._headed = headed
        named_browser = os.environ.get("STORYSHOT_BROWSER") or named_browser
        self._fonts = [file for folder in _FONT_FOLDERS for file in files_under(_expand(folder))]
        self._fonts += filter(None, [os.environ.get("FONTCONFIG_FILE")])
        launchers = [file for folder in os.get_exec_path() for file in _browsers_in(folder)]
        launchers += filter(None, [named_browser and shutil.which(named_browser)])
        watched = [*launchers, *map(_expand, _INSTALLATIONS), *self._fonts]
        self._surroundings = digest(
            [
                [named_browser, headed, code_digest(), _variables(_LAUNCH_VARIABLES)],
                [platform.system(), platform.release(), platform.machine()],
                [(file, stamp(file)) for file in watched],
            ]
        )

    def _stamp(self, programs: list[str]) -> str:
        return digest([self._surroundings, [(file, stamp(file)) for file in programs]])

    def record(self, engine: str, renderer: Renderer) -> Probe:
        """Called while the browser runs."""
        programs = _running_browsers() if engine == "chromium" else []
        return Probe(renderer=renderer, programs=programs, stamp=self._stamp(programs))

    def still_has(self, probe: Probe) -> bool:
        """Where this is false, the browser is asked again, and may turn out to be the same."""
        return bool(probe.programs) and probe.stamp == self._stamp(probe.programs)

    def identity(self, probe: Probe) -> str:
        """The renderer's fingerprint draws a few font families. This also tells of the others."""
        files = _sizes([*probe.programs, *self._fonts])
        return digest([str(probe.renderer), self._headed, files, _variables(_DRAWING_VARIABLES)])
