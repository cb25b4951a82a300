"""`storyshot install`."""

from typing import Annotated

import typer


def install(
    engines: Annotated[
        list[str] | None, typer.Argument(help="chromium, firefox or webkit. [default: chromium]")
    ] = None,
    with_deps: Annotated[
        bool, typer.Option("--with-deps", help="Also the system libraries they need.")
    ] = False,
    headed: Annotated[
        bool, typer.Option("--headed", help="Also the full Chromium, for `run --headed`.")
    ] = False,
) -> None:
    """Install the browser that matches storyshot's Playwright."""
    from storyshot.capture.installing import install_browsers

    install_browsers(engines or ["chromium"], with_deps=with_deps, headed=headed)
