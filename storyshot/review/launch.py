"""Starts the review server and brings a person to its page."""

import asyncio
import sys
import webbrowser

from storyshot.baselines import BaselineStore
from storyshot.errors import StoryshotError
from storyshot.results import Results, ResultsFolder
from storyshot.review.outcome import Outcome
from storyshot.review.server import ReviewServer
from storyshot.text import for_log

_NOBODY_THERE = """There is no browser to open and no terminal to ask in. These work without either:
  storyshot accept --all --dry-run    lists what would be accepted
  storyshot accept GLOB               accepts shots by key; or --new, --changed, --removed, --all
  storyshot accept --decisions FILE   applies what was saved from report.html
  storyshot review --no-open          serves the page and prints its address"""


def review_in_browser(
    results: Results,
    folder: ResultsFolder,
    store: BaselineStore,
    *,
    new_renderer: bool = False,
    port: int = 0,
    open_browser: bool = True,
) -> Outcome:
    """Wait for the page to end the review, and say what to commit."""
    server = ReviewServer(results, folder, store, new_renderer=new_renderer)

    async def invite(url: str) -> None:
        # In a thread, since some browsers ask for the page before their command returns.
        if open_browser and not await asyncio.to_thread(webbrowser.open, url):
            if not sys.stdin.isatty():
                raise StoryshotError(_NOBODY_THERE)
            print("No browser opened. Open this address yourself, or use --terminal.", file=sys.stderr)
        print(url, flush=True)
        print("Finish in the page to write the baselines. Ctrl-C stops and writes nothing.", file=sys.stderr)

    outcome = asyncio.run(server.serve(port, invite))
    print(for_log("\n".join(outcome.summary_lines(store.root))), file=sys.stderr)
    return outcome
