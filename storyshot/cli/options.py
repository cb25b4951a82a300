"""Options that several commands share."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

CatalogArgument = Annotated[
    str | None,
    typer.Argument(help="A built folder or a URL. Left out, the config's, else a usual output folder."),
]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="The config file. [default: storyshot.yaml]")
]
BaselinesOption = Annotated[
    Path | None,
    typer.Option("--baselines", metavar="DIR", help="The baselines. [default: storyshot-baselines]"),
]
OutOption = Annotated[
    Path | None, typer.Option("--out", metavar="DIR", help="The results folder. [default: storyshot-results]")
]
NewRendererOption = Annotated[
    bool, typer.Option("--new-renderer", help="Accept shots from another renderer than the baselines'.")
]
AllowCiWriteOption = Annotated[
    bool,
    typer.Option("--allow-ci-write", help="Write baselines although this is CI. Never in a merge queue."),
]


def project_options(config_file: Path | None, baselines: Path | None) -> str:
    """What a suggested command needs to find the same config and baselines."""
    given = {"--config": config_file, "--baselines": baselines}
    return "".join(f" {name} {shlex.quote(str(path))}" for name, path in given.items() if path)
