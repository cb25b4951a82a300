"""`storyshot list`."""

from typing import Annotated

import typer

from storyshot.cli.options import CatalogArgument, ConfigOption


def list_stories(
    catalog: CatalogArgument = None,
    config_file: ConfigOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """List the stories, and the projected number of shots.

    A Storybook story's own parameters are known only in a run, and may add modes or skip it.
    """
    import json

    from storyshot.catalogs import discover
    from storyshot.config import load_config
    from storyshot.plan import projected_modes
    from storyshot.text import count, for_log, one_line

    config = load_config(config_file, catalog=catalog)
    index = discover(config)
    modes = projected_modes(config, index.stories)
    shots = sum(map(len, modes.values()))
    if as_json:
        stories = [
            {"id": one.id, "title": one.title, "name": one.name, "file": one.file, "modes": modes[one.id]}
            for one in index.stories
        ]
        typer.echo(json.dumps({"catalog": index.kind, "stories": stories, "shots": shots}))
    else:
        typer.echo("\n".join(for_log(one_line(story.id)) for story in index.stories))
    summary = f"{count(len(index.stories), 'story', 'stories')}, {count(shots, 'shot')}"
    typer.echo(for_log("\n".join([*index.warnings, summary])), err=True)
