"""`storyshot review`: decide in the browser, or at a prompt."""

from pathlib import Path
from typing import Annotated

import typer

from storyshot.cli.options import AllowCiWriteOption, BaselinesOption, ConfigOption, NewRendererOption


def review(
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="DIR_OR_ZIP", help="Results from elsewhere, such as a CI artifact."),
    ] = None,
    terminal: Annotated[bool, typer.Option("--terminal", help="Decide at a prompt, not in a page.")] = False,
    no_open: Annotated[
        bool, typer.Option("--no-open", help="Print the page's address and open no browser.")
    ] = False,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port on loopback; 0 takes a free one.")
    ] = 0,
    new_renderer: NewRendererOption = False,
    allow_ci_write: AllowCiWriteOption = False,
    config_file: ConfigOption = None,
    baselines: BaselinesOption = None,
) -> None:
    """Go through what the last run left to decide, and write the baselines that you accept.

    Exits as `storyshot accept` does: 1 when a shot was rejected, 2 when an accepted one was refused.
    """
    from storyshot.baselines import open_store
    from storyshot.config import load_config
    from storyshot.review.launch import review_in_browser
    from storyshot.review.source import open_results
    from storyshot.review.terminal import review_in_terminal

    config = load_config(config_file, baselines=baselines)
    store = open_store(config, allow_ci_write=allow_ci_write)
    store.check_writable()
    with open_results(source or config.out) as folder:
        results = folder.load()
        if not any(shot.reviewable for shot in results.shots):
            typer.echo("Nothing to review: every shot passed or was skipped.", err=True)
            return
        if terminal:
            outcome = review_in_terminal(results, folder, store, new_renderer=new_renderer)
        else:
            outcome = review_in_browser(
                results, folder, store, new_renderer=new_renderer, port=port, open_browser=not no_open
            )
    raise typer.Exit(outcome.exit_code)
