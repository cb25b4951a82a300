"""`storyshot doctor`: explains the environment."""

import typer

from storyshot.cli.options import BaselinesOption, CatalogArgument, ConfigOption


def doctor(
    catalog: CatalogArgument = None, config_file: ConfigOption = None, baselines: BaselinesOption = None
) -> None:
    """Check the config, browser, fonts, catalog, baselines and workflows. Exits with 2 if a check fails."""
    from storyshot.onboarding.doctor import examine
    from storyshot.text import for_log

    failed = False
    for subject, note in examine(config_file, catalog=catalog, baselines=baselines):
        typer.echo(f"{note.level:<8}{subject:<14}{for_log(note.text)}")
        failed |= note.level == "failed"
    raise typer.Exit(2 if failed else 0)
