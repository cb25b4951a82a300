"""`storyshot run`."""

import re
from typing import Annotated

import typer

from storyshot.cli.options import BaselinesOption, CatalogArgument, ConfigOption, OutOption, project_options


def _parse_shard(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", text)):
        raise typer.BadParameter("give it as I/N, such as 2/4.", param_hint="--shard")
    return int(found[1]), int(found[2])


def run(
    catalog: CatalogArgument = None,
    config_file: ConfigOption = None,
    baselines: BaselinesOption = None,
    out: OutOption = None,
    story: Annotated[list[str], typer.Option(metavar="GLOB", help="Only these story ids. Repeatable.")] = [],  # noqa: B006
    mode: Annotated[list[str], typer.Option(metavar="NAME", help="Only this mode. Repeatable.")] = [],  # noqa: B006
    workers: Annotated[
        int | None, typer.Option(min=1, max=256, metavar="N", help="Pages at work at once.")
    ] = None,
    headed: Annotated[bool, typer.Option("--headed", help="Show the browser.")] = False,
    offline: Annotated[
        bool, typer.Option("--offline", help="Let no request leave the catalog's host.")
    ] = False,
    isolate: Annotated[bool, typer.Option("--isolate", help="A fresh document for every shot.")] = False,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Shoot what has not changed, too.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Say why each shot was not reused.")] = False,
    record_har: Annotated[
        bool, typer.Option("--record-har", help="Save what stories fetch from other hosts, for `har`.")
    ] = False,
    verify_only: Annotated[
        bool, typer.Option("--verify-only", help="Shoot everything afresh; the results cannot be accepted.")
    ] = False,
    shard: Annotated[str | None, typer.Option(metavar="I/N", help="One part of the story files.")] = None,
    connect: Annotated[
        list[str], typer.Option(metavar="WS_URL", help="Use a Playwright server's browser. Repeatable.")
    ] = [],  # noqa: B006
) -> None:
    """Shoot every story in every mode and compare with the baselines.

    Example: storyshot run storybook-static --story 'button-*' --mode dark
    """
    import storyshot
    from storyshot.report import terminal

    config = storyshot.load_config(
        config_file, catalog=catalog, baselines=baselines, out=out, workers=workers
    )
    options = storyshot.RunOptions(
        stories=story,
        modes=mode,
        offline=offline,
        isolate=isolate,
        headed=headed,
        cache=not no_cache,
        record_har=record_har,
        verify_only=verify_only,
        shard=_parse_shard(shard),
        connect=connect,
    )
    with terminal.show_progress() as progress:
        results = storyshot.run(config, options, progress)
    if explain:
        terminal.print_capture_reasons(results)
    terminal.print_results(results, config.out, project_options(config_file, baselines))
    raise typer.Exit(results.exit_code)
