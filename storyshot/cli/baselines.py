"""`storyshot baselines`: upkeep of the images kept in git."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from storyshot.cli.options import AllowCiWriteOption, BaselinesOption, ConfigOption
from storyshot.errors import StoryshotError
from storyshot.text import count, for_log, some

if TYPE_CHECKING:
    from storyshot.baselines import GitStore

baselines_app = typer.Typer(
    name="baselines", help="Publish, convert and prune baseline images kept in git.", no_args_is_help=True
)


@baselines_app.command()
def push(
    source: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="DIR_OR_ZIP", help="Results whose shots supply images never published."
        ),
    ] = None,
    allow_ci_write: AllowCiWriteOption = False,
    config_file: ConfigOption = None,
    baselines: BaselinesOption = None,
) -> None:
    """Publish the accepted images. Exits with 1 if some baseline still has none on the remote."""
    from storyshot.baselines.git.publishing import publish
    from storyshot.review.source import open_results

    store = _git_store(config_file, baselines, allow_ci_write)
    with open_results(source) if source else nullcontext() as results:
        sent = publish(store, results)
    _say(
        f"Published {count(sent.images, 'image')} to {sent.remote}." if sent.images else "Nothing to publish."
    )
    if sent.missing:
        _say(
            f"No image is published for {count(len(sent.missing), 'baseline')} ({some(sent.missing)}). "
            "Push from the clone that accepted them, or give --from the results of "
            "a `storyshot run --no-cache` in which they pass."
        )
        raise typer.Exit(1)


@baselines_app.command()
def migrate(
    to: Annotated[Literal["git", "files"], typer.Option(help="The store to convert the baselines to.")],
    allow_ci_write: AllowCiWriteOption = False,
    config_file: ConfigOption = None,
    baselines: BaselinesOption = None,
) -> None:
    """Convert the baselines, byte for byte. If it is interrupted, run it again."""
    from storyshot.baselines import both_stores, migration
    from storyshot.config import load_config

    config = load_config(config_file, baselines=baselines)
    files, git = both_stores(config, allow_ci_write=allow_ci_write)
    source, target = (files, git) if to == "git" else (git, files)
    moved = migration.migrate(source, target)
    _say(f"Converted {count(moved, 'baseline')}." if moved else f"Nothing to convert in {config.baselines}.")
    if config.images != to:
        _say(f"Set `images: {to}` in {config_file or 'storyshot.yaml'}.")
    if moved:
        _say("\n".join([*target.next_steps(), f"Commit the config and {config.baselines} together."]))


@baselines_app.command()
def prune(
    apply: Annotated[bool, typer.Option("--apply", help="Drop them. Without it, only list them.")] = False,
    keep_days: Annotated[
        int, typer.Option(min=0, max=10_000, metavar="N", help="How long commits and pushes count as recent.")
    ] = 30,
    allow_ci_write: AllowCiWriteOption = False,
    config_file: ConfigOption = None,
    baselines: BaselinesOption = None,
) -> None:
    """Drop the remote's images that no branch, tag, pull request or recent commit points to."""
    from storyshot.baselines.git import pruning

    pruned = pruning.prune(
        _git_store(config_file, baselines, allow_ci_write), keep_days=keep_days, apply=apply
    )
    for name in pruned.dropped:
        typer.echo(name)
    amounts = f"{count(len(pruned.dropped), 'image')} from {pruned.remote}, keeping {pruned.kept:,}"
    if not pruned.dropped:
        _say(f"Nothing to drop: {pruned.remote} keeps {count(pruned.kept, 'image')}.")
    else:
        _say(f"Dropped {amounts}." if apply else f"Would drop {amounts}. Pass --apply to do it.")


def _git_store(config_file: Path | None, baselines: Path | None, allow_ci_write: bool) -> "GitStore":
    from storyshot.baselines import GitStore, open_store
    from storyshot.config import load_config

    store = open_store(load_config(config_file, baselines=baselines), allow_ci_write=allow_ci_write)
    if not isinstance(store, GitStore):
        raise StoryshotError(
            "This command is for `images: git`, and this project commits its PNG files. "
            "To switch, run `storyshot baselines migrate --to git`."
        )
    return store


def _say(message: str) -> None:
    typer.echo(for_log(message), err=True)
