"""`storyshot accept`: decisions from a script."""

from pathlib import Path
from typing import Annotated

import typer

from storyshot.cli.options import AllowCiWriteOption, BaselinesOption, ConfigOption, NewRendererOption
from storyshot.errors import StoryshotError


def accept(
    globs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[GLOB]...", help="Shots by key, such as 'dark/*' or '*/button--*'."),
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="Shots that have no baseline.")] = False,
    changed: Annotated[bool, typer.Option("--changed", help="Shots that differ from theirs.")] = False,
    removed: Annotated[bool, typer.Option("--removed", help="Delete baselines whose shot is gone.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="New, changed and removed shots.")] = False,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="DIR_OR_ZIP", help="Results from elsewhere, such as a CI artifact."),
    ] = None,
    decisions_file: Annotated[
        Path | None, typer.Option("--decisions", metavar="FILE", help="A file saved from report.html.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would change; write nothing.")] = False,
    new_renderer: NewRendererOption = False,
    allow_ci_write: AllowCiWriteOption = False,
    config_file: ConfigOption = None,
    baselines: BaselinesOption = None,
) -> None:
    """Make the last run's shots the baselines. Accepts what it can and lists the rest.

    Globs narrow --new, --changed and --removed. Exits with 0 when every selected shot is accepted, 1 when
    some need a person, and 2 when some are refused.
    """
    from storyshot.baselines import open_store
    from storyshot.config import load_config
    from storyshot.results import ACCEPTABLE
    from storyshot.review import acceptance
    from storyshot.review.decisions import load_decisions
    from storyshot.review.selection import select
    from storyshot.review.source import open_results
    from storyshot.text import for_log

    flags = {"new": new, "changed": changed, "removed": removed}
    statuses = [status for status in ACCEPTABLE if flags[status]]
    selects = bool(globs or statuses or everything)
    if decisions_file and selects:
        raise StoryshotError(
            "--decisions says which shots to accept. Leave out the globs and status options."
        )
    if not decisions_file and not selects:
        raise StoryshotError(
            "Say what to accept: globs over shot keys, --new, --changed, --removed, --all or --decisions. "
            "To look first, run `storyshot review`."
        )

    config = load_config(config_file, baselines=baselines)
    store = open_store(config, allow_ci_write=allow_ci_write)
    with open_results(source or config.out) as folder:
        results = folder.load()
        if decisions_file:
            outcome = acceptance.accept_decisions(
                load_decisions(decisions_file),
                results,
                folder,
                store,
                new_renderer=new_renderer,
                dry_run=dry_run,
            )
        else:
            keys = select(results, globs or [], [] if everything else statuses)
            outcome = acceptance.accept(
                keys, results, folder, store, new_renderer=new_renderer, dry_run=dry_run
            )

    for line in outcome.change_lines():
        typer.echo(for_log(line))
    typer.echo(for_log("\n".join(outcome.summary_lines(store.root))), err=True)
    raise typer.Exit(outcome.exit_code)
