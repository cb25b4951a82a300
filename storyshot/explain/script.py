"""The script that records a page's elements."""

from pathlib import Path

from storyshot.bundle import bundle

ELEMENTS_SCRIPT = f"(shot) => {bundle(Path(__file__).parent / 'page' / 'elements.js')}.recordElements(shot)"
"""For `page.evaluate`, with `{clip: [x, y, width, height] in CSS pixels of the page, scale}`."""
