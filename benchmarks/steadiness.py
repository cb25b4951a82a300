"""Whether a catalog matches its own baselines, whatever the workers, order, isolation and load."""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.harness.tables import markdown
from storyshot.baselines import open_store
from storyshot.config import Config
from storyshot.results import Results, ResultsFolder
from storyshot.runner import RunOptions, run
from storyshot_discovery import CATALOGS

# The name, the workers, and whether to isolate, shuffle and load the CPUs.
VARIATIONS = [
    ("defaults", None, False, False, False),
    ("2 workers, shuffled", 2, False, True, False),
    ("6 workers, shuffled", 6, False, True, False),
    ("--isolate", None, True, False, False),
    ("busy CPUs", 4, False, False, True),
]


def record(config: Config) -> Results:
    """Run, and make every candidate a baseline."""
    results = run(config, RunOptions(offline=True, cache=False))
    folder = ResultsFolder(config.out)
    candidates = {shot.key: folder.read_image(shot.candidate) for shot in results.shots if shot.candidate}
    open_store(config, allow_ci_write=True).write(candidates)
    return results


def _shuffle(catalog: Path, seed: str) -> None:
    file = next(path for kind in CATALOGS for name in kind.index_files if (path := catalog / name).exists())
    index = json.loads(file.read_bytes())
    field = "entries" if "entries" in index else "stories"
    is_object = isinstance(index[field], dict)
    items = list(index[field].items() if is_object else index[field])
    random.Random(seed).shuffle(items)
    file.write_text(json.dumps(index | {field: dict(items) if is_object else items}))


@contextmanager
def _busy_cpus() -> Iterator[None]:
    spinners = [
        subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(os.cpu_count() or 1)
    ]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def _row(catalog: Path, name: str, results: Results) -> dict[str, object]:
    for shot in results.shots:
        if shot.status in ("changed", "flaky", "error"):
            typer.echo(f"{catalog.name}, {name}: {shot.status} {shot.key} {shot.error or ''}"[:300], err=True)
    counts = ", ".join(f"{number} {status}" for status, number in results.counts.items())
    typer.echo(f"{catalog.name}, {name}: {counts}", err=True)
    return {"Catalog": catalog.name, "Run": name, "Shots": counts, "Seconds": f"{results.seconds:.0f}"}


def _rows(folder: Path, scratch: Path) -> Iterator[dict[str, object]]:
    with tempfile.TemporaryDirectory() as temporary:
        catalog = shutil.copytree(folder, Path(temporary) / folder.name)
        config = Config(catalog=str(catalog), baselines=scratch / "baselines", out=scratch / "recording")
        if not config.baselines.exists():
            yield _row(folder, "recording", record(config))
        for number, (name, workers, isolate, shuffled, busy) in enumerate(VARIATIONS, 1):
            if shuffled:
                _shuffle(catalog, name)
            varied = config.model_copy(update={"workers": workers, "out": scratch / f"run-{number}"})
            with _busy_cpus() if busy else nullcontext():
                yield _row(folder, name, run(varied, RunOptions(offline=True, cache=False, isolate=isolate)))


def main(
    folders: Annotated[list[Path], typer.Argument(metavar="CATALOG_FOLDER...", exists=True)],
    keep: Annotated[
        Path | None, typer.Option(help="Keep baselines and results here, and reuse the baselines.")
    ] = None,
) -> None:
    """Record each catalog, then verify it five times."""
    with tempfile.TemporaryDirectory() as temporary:
        scratch = keep or Path(temporary)
        typer.echo(markdown([row for folder in folders for row in _rows(folder, scratch / folder.name)]))


if __name__ == "__main__":
    typer.run(main)
