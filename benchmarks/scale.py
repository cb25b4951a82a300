"""Whether time per shot and memory hold when a run has ten times the shots."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.harness.catalog import read_catalog, sample
from benchmarks.harness.job import Job, Sample, ToolError
from benchmarks.harness.options import DEFAULT_BROWSER, Browser, Exclude, Repeats, Stories
from benchmarks.harness.storyshot_runs import VERIFYING, configure_modes, record, run
from benchmarks.harness.tables import markdown, medians, ratio
from benchmarks.harness.tools import TOOLS


def main(
    folder: Annotated[Path, typer.Argument(metavar="CATALOG_FOLDER", help="A built catalog.")],
    stories: Stories = None,
    exclude: Exclude = None,
    modes: Annotated[int, typer.Option(min=1, help="The number of modes in the smaller run.")] = 1,
    factor: Annotated[int, typer.Option(min=2, help="How many times more the larger run has.")] = 10,
    workers: Annotated[int, typer.Option(min=1)] = TOOLS["storyshot"].workers,
    repeats: Repeats = 1,
    browser: Browser = DEFAULT_BROWSER,
) -> None:
    """Record and verify a catalog at two sizes, made by repeating one mode under many names."""
    with TemporaryDirectory(prefix="storyshot-benchmark-") as scratch:
        catalog = sample(read_catalog(folder), Path(scratch, "catalog"), stories, exclude or ())
        try:
            small, large = (
                _measure(Job(catalog, Path(browser), workers, Path(scratch, str(count))), count, repeats)
                for count in (modes, modes * factor)
            )
        except ToolError as error:
            raise SystemExit(f"storyshot {error}") from None
    typer.echo(markdown([_row(size[row], small[row]) for row in small for size in (small, large)]))


def _measure(job: Job, modes: int, repeats: int) -> dict[str, Sample]:
    job.folder.mkdir()
    configure_modes(job, {f"copy-{number}": {} for number in range(modes)})
    return medians([record(job), *(run(job, VERIFYING, "--no-cache") for _ in range(repeats))])


def _row(measured: Sample, smaller: Sample) -> dict[str, object]:
    return {
        "Run": measured.row,
        "Shots": measured.shots,
        "ms per shot": f"{1000 / measured.shots_per_second:.1f}",
        "Time ÷ smaller run": ratio(smaller.shots_per_second, measured.shots_per_second),
        "Peak MB": f"{measured.usage.peak_megabytes:.0f}",
        "Memory ÷ smaller run": ratio(measured.usage.peak_megabytes, smaller.usage.peak_megabytes),
        "Notes": measured.note,
    }


if __name__ == "__main__":
    typer.run(main)
