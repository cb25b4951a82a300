"""`storyshot merge`: one verdict from the shards of a run."""

from pathlib import Path
from typing import Annotated

import typer

from storyshot.cli.options import BaselinesOption, ConfigOption, OutOption, project_options


def merge(
    shards: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Each shard's folder or zip.")],
    out: OutOption = None,
    baselines: BaselinesOption = None,
    config_file: ConfigOption = None,
) -> None:
    """Join the results of `run --shard` into one verdict and one folder to review. Exits as `run` does."""
    from storyshot.config import load_config
    from storyshot.merge import merge_shards
    from storyshot.report.terminal import print_results

    config = load_config(config_file, out=out, baselines=baselines)
    results = merge_shards(shards, config)
    print_results(results, config.out, project_options(config_file, baselines))
    raise typer.Exit(results.exit_code)
