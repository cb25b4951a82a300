"""A read-only view of a run for coding agents, over the Model Context Protocol."""

from importlib.util import find_spec
from pathlib import Path

from storyshot.errors import StoryshotError


def serve(results: Path) -> None:
    """Answer on stdin and stdout until the client leaves."""
    if not find_spec("mcp"):
        raise StoryshotError(
            "`storyshot mcp` needs the MCP SDK. Install storyshot with its extra: `storyshot[mcp]`."
        )
    from storyshot.agents.server import make_server

    make_server(results).run("stdio")
