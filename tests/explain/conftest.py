import os
import shutil
from dataclasses import dataclass

import pytest
from playwright.sync_api import sync_playwright

from storyshot import png
from storyshot.compare import Pixels, compare
from storyshot.explain import ELEMENTS_SCRIPT, explain


@dataclass
class Take:
    record: str
    pixels: Pixels


class Camera:
    """Shoots small pages in a real browser, and explains the difference between two."""

    def __init__(self, page, scale=1):
        self.page, self.scale = page, scale
        self._takes = {}

    def take(self, html):
        if html not in self._takes:
            self.page.set_content(f"<!doctype html><body style='font-family: sans-serif'>{html}")
            pixels = png.decode(self.page.screenshot(full_page=True))
            clip = [0, 0, pixels.shape[1] / self.scale, pixels.shape[0] / self.scale]
            record = self.page.evaluate(ELEMENTS_SCRIPT, {"clip": clip, "scale": self.scale})
            self._takes[html] = Take(record, pixels)
        return self._takes[html]

    def explain(self, before, after, **options):
        old, new = self.take(before), self.take(after)
        return explain(
            old.record, new.record, compare(old.pixels, new.pixels, **options), old.pixels, new.pixels
        )


# Not for the whole session: while it is open, Playwright's sync API keeps an event loop running.
@pytest.fixture(scope="module")
def browser():
    executable = os.environ.get("STORYSHOT_BROWSER") or shutil.which("chromium-headless-shell")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-lcd-text"])


@pytest.fixture(scope="module")
def camera(browser):
    return Camera(browser.new_page(viewport={"width": 360, "height": 240}))


@pytest.fixture
def retina_camera(browser):
    return Camera(browser.new_page(viewport={"width": 360, "height": 240}, device_scale_factor=2), scale=2)
