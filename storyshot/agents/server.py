"""The MCP server. It holds no baseline store, so nothing here can accept."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from mcp.server.mcpserver import Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from storyshot._version import __version__
from storyshot.agents import evidence
from storyshot.agents.crops import crops
from storyshot.errors import StoryshotError
from storyshot.results import ResultsFolder
from storyshot.review.source import open_results
from storyshot.text import one_line

_INSTRUCTIONS = (
    "Evidence from the last `storyshot run`, a visual test of a component catalog. Start with list_changes. "
    "Fix what you did not mean to change, and run again. Leave intended changes for a person to accept "
    f"with `storyshot review`. {evidence.NOTICE}"
)
_READ_ONLY = ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)

KeyGlob = Annotated[str, Field(description="A glob over shot keys, such as `dark/button-*`.")]
Offset = Annotated[int, Field(ge=0)]
Limit = Annotated[int, Field(ge=1, le=100)]


def make_server(path: Path) -> MCPServer:
    server = MCPServer("storyshot", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")

    @contextmanager
    def latest() -> Iterator[ResultsFolder]:
        """Opened for each call, since the agent runs storyshot again between calls."""
        try:
            with open_results(path) as folder:
                yield folder
        except StoryshotError as error:
            raise ToolError(one_line(str(error))) from error

    @server.tool(annotations=_READ_ONLY)
    def list_changes(key: KeyGlob = "*", offset: Offset = 0, limit: Limit = 25) -> evidence.Changes:
        """The last run's verdict, and the shots that failed, changed, are new or are gone, by cause."""
        with latest() as folder:
            return evidence.changes(folder.load(), key, offset, limit)

    @server.tool(annotations=_READ_ONLY)
    def inspect_shot(
        key: Annotated[str, Field(description="`<mode>/<story id>`, from list_changes.")],
        region: Annotated[int | None, Field(ge=0, description="Crop to this entry of `regions`.")] = None,
    ) -> Annotated[CallToolResult, evidence.ShotDetails]:
        """Why one shot changed or failed, its story file, and unscaled crops of before and after."""
        with latest() as folder:
            shot = evidence.find_shot(folder.load(), key)
            images = crops(shot, folder, region)
        details = evidence.details(shot, [crop for crop, _ in images])
        return CallToolResult(
            content=[
                TextContent(type="text", text=details.model_dump_json()),
                *(Image(data=image, format="png").to_image_content() for _, image in images),
            ],
            structured_content=details.model_dump(mode="json"),
        )

    @server.tool(annotations=_READ_ONLY)
    def list_findings(
        key: KeyGlob = "*",
        kind: Annotated[str | None, Field(description="`a11y` or `overflow`.")] = None,
        offset: Offset = 0,
        limit: Limit = 25,
    ) -> evidence.Findings:
        """Accessibility violations and overflow, also in shots that passed. Those that fail the run lead."""
        with latest() as folder:
            return evidence.findings(folder.load(), key, kind, offset, limit)

    return server
