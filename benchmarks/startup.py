"""How long the commands that open no browser take, against importing typer alone."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import Annotated

import typer

from benchmarks.harness.options import Repeats
from benchmarks.harness.storyshot_runs import STORYSHOT
from benchmarks.harness.tables import markdown, ratio


def main(
    folder: Annotated[
        Path, typer.Argument(metavar="CATALOG_FOLDER", exists=True, help="A built catalog to list.")
    ],
    repeats: Repeats = 15,
) -> None:
    """Time `storyshot --help` and `storyshot list`."""
    commands = {
        'python -c "import typer"': [sys.executable, "-c", "import typer"],
        "storyshot --help": [str(STORYSHOT), "--help"],
        "storyshot list": [str(STORYSHOT), "list", str(folder)],
    }
    # The first round compiles bytecode and fills the disk cache.
    _, *rounds = ([_seconds(command) for command in commands.values()] for _ in range(repeats + 1))
    times = [median(column) for column in zip(*rounds, strict=True)]
    rows = [
        {"Command": f"`{name}`", "ms": f"{seconds * 1000:.0f}", "Ratio": ratio(seconds, times[0])}
        for name, seconds in zip(commands, times, strict=True)
    ]
    typer.echo(markdown(rows))


def _seconds(command: list[str]) -> float:
    start = time.perf_counter()
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if finished.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{finished.stderr}")
    return time.perf_counter() - start


if __name__ == "__main__":
    typer.run(main)
