"""`storyshot report`: a finished run as text for other tools."""

from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from storyshot.cli.options import ConfigOption


class Format(StrEnum):
    """Each is a module of `storyshot.report` with a `render` function."""

    markdown = "markdown"
    junit = "junit"
    sarif = "sarif"
    annotations = "annotations"


def report(
    kind: Annotated[Format, typer.Option("--format", help="The kind of report.")] = Format.markdown,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="DIR_OR_ZIP", help="The results. [default: storyshot-results]"),
    ] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Write here, not to stdout.")] = None,
    config_file: ConfigOption = None,
) -> None:
    """Print the last run as Markdown, JUnit, SARIF or GitHub annotations. Exits with 0 whatever it found."""
    from storyshot.checkout import place_in_checkout
    from storyshot.config import load_config
    from storyshot.errors import StoryshotError
    from storyshot.files import write_atomically
    from storyshot.report.facts import Context
    from storyshot.review.source import open_results

    config = load_config(config_file)
    if output and (output.is_dir() or output.resolve().is_relative_to(config.baselines.resolve())):
        raise StoryshotError(f"--output {output} is a folder, or among the baselines. Name another file.")
    with open_results(source or config.out) as folder:
        results = folder.load()
    context = Context(project=place_in_checkout(config.root))
    text = import_module(f"storyshot.report.{kind}").render(results, context)
    if output:
        write_atomically(output, text.encode())
    else:
        typer.echo(text, nl=False)
