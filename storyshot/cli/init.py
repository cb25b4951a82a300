"""`storyshot init`: a config and a workflow to start from."""

from typing import Annotated

import typer

from storyshot.cli.options import CatalogArgument


def init(
    catalog: CatalogArgument = None,
    action: Annotated[
        str | None,
        typer.Option(metavar="OWNER/REPO@REF", help="Where the workflow finds storyshot's GitHub Action."),
    ] = None,
) -> None:
    """Write a short config and a GitHub workflow for the project in this folder. Overwrites nothing."""
    from storyshot.onboarding.init import set_up
    from storyshot.text import for_log

    for line in set_up(catalog, action):
        typer.echo(for_log(line), err=True)
