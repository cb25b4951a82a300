"""`storyshot mcp`."""

from pathlib import Path
from typing import Annotated

import typer

from storyshot.cli.options import ConfigOption


def mcp(
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="DIR_OR_ZIP", help="Results from elsewhere, such as a CI artifact."),
    ] = None,
    config_file: ConfigOption = None,
) -> None:
    """Let a coding agent read the last run's results, over MCP on stdio. No tool accepts."""
    from storyshot import load_config
    from storyshot.agents import serve

    serve(source or load_config(config_file).out)
