"""The tools in the race, and how to give one a turn."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from benchmarks.harness import peer_runs, storyshot_runs
from benchmarks.harness.catalog import KINDS, Catalog
from benchmarks.harness.job import Job, Sample
from storyshot.runner.shooting import default_workers


@dataclass(frozen=True)
class Tool:
    runs: Callable[[Job], Iterator[Sample]]
    main_row: str
    workers: int = 4
    kinds: Sequence[str] = KINDS

    def take_turn(self, catalog: Catalog, browser: Path, workers: int, *, brief: bool) -> list[Sample]:
        """Run in an empty folder. A `brief` turn ends with the main row."""
        samples = []
        with TemporaryDirectory(prefix="storyshot-benchmark-") as folder:
            for sample in self.runs(Job(catalog, browser, workers, Path(folder))):
                progress = f"{sample.shots} shots in {sample.usage.seconds:.1f} s with {workers} workers"
                typer.echo(f"{catalog.folder.name}: {sample.row}: {progress}", err=True)
                samples.append(sample)
                if brief and sample.row == self.main_row:
                    break
        return samples

    def best_workers(self, catalog: Catalog, browser: Path, counts: Sequence[int]) -> int:
        trials = [self.take_turn(catalog, browser, count, brief=True)[-1] for count in counts]
        return max(trials, key=lambda trial: trial.shots_per_second).workers


TOOLS = {
    "storyshot": Tool(storyshot_runs.storyshot, storyshot_runs.VERIFYING, workers=default_workers()),
    "storycap": Tool(peer_runs.storycap, peer_runs.STORYCAP, workers=2, kinds=["storybook"]),
    "playwright": Tool(peer_runs.playwright, peer_runs.PLAYWRIGHT_VERIFYING),
    "lost-pixel": Tool(peer_runs.lost_pixel, peer_runs.LOST_PIXEL),
    "floor": Tool(peer_runs.floor, peer_runs.FLOOR),
}
