"""`storyshot schema`: the config file's JSON Schema."""

import typer


def schema() -> None:
    """Print the JSON Schema of storyshot.yaml, for completion in editors."""
    from storyshot.config.schema import config_schema_text

    typer.echo(config_schema_text(), nl=False)
