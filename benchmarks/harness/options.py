"""Command-line options that several benchmarks take."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_BROWSER = "chromium-headless-shell"


def _executable(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise typer.BadParameter(f"{name} is not a program here. Name a Chromium headless shell.")
    return str(Path(found).absolute())


Browser = Annotated[
    str, typer.Option(envvar="STORYSHOT_BROWSER", callback=_executable, help="The browser for every run.")
]
Stories = Annotated[
    int | None, typer.Option(min=1, help="Take about this many stories, as evenly spread whole files.")
]
Exclude = Annotated[
    list[str] | None, typer.Option(metavar="GLOB", help="Story ids to leave out; repeatable.")
]
Repeats = Annotated[int, typer.Option(min=1, help="Report the median of this many runs.")]
