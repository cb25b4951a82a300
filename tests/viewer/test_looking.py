"""The ways to compare, judged by the pixels that reach the screen."""

import numpy as np
import pytest
from playwright.sync_api import expect

from storyshot import png
from storyshot.results import Region
from tests.support.results import BLUE, GREEN, ResultsBuilder, picture
from tests.viewer.driving import button, press, wait_for_images

MARKER = (255, 26, 140)
FAR_CORNER = {"size": (1280, 720), "box": (1100, 640, 120, 40)}


@pytest.fixture
def shot(tmp_path, open_report):
    """A small button, far from the corner of a large page, that turns from blue to green."""
    run = ResultsBuilder(tmp_path)
    regions = [
        Region(box=(1100, 640, 10, 10), element="i.icon"),
        Region(box=(1120, 640, 100, 40), element="b"),
    ]
    run.changed("light/a--b", picture(BLUE, **FAR_CORNER), picture(GREEN, **FAR_CORNER), regions=regions)
    return open_report(run)


def area(locator, colour):
    wait_for_images(locator.page)
    pixels = png.decode(locator.screenshot())[..., :3].astype(int)
    return int((np.abs(pixels - colour).max(axis=2) <= 2).sum())


def test_thumbnails_and_panes_start_on_the_content(shot):
    assert area(shot.locator(".thumbnail").first, BLUE) == 120 * 40
    press(shot, "Enter b")
    expect(shot.locator(".zoom")).to_have_text("300%")
    before, after = shot.locator(".pane").all()
    # Exact counts: a smoothed zoom would blend the edges into other colours.
    assert (area(before, BLUE), area(after, GREEN)) == (120 * 40 * 9, 120 * 40 * 9)


def test_swipe_onion_blink_and_diff(shot):
    pane, whole = shot.locator(".pane"), 120 * 40 * 9
    press(shot, "Enter b 2")
    assert min(area(pane, BLUE), area(pane, GREEN)) > whole / 4
    press(shot, ". " * 10)
    assert (area(pane, BLUE), area(pane, GREEN)) == (0, whole)
    shot.locator(".handle").hover(position={"x": 24, "y": 100})
    shot.mouse.down()
    shot.mouse.move(1430, 400)
    shot.mouse.up()
    assert (area(pane, BLUE), area(pane, GREEN)) == (whole, 0)

    press(shot, "3")
    assert area(pane, np.mean([BLUE, GREEN], axis=0)) == whole

    press(shot, "4")
    assert pane.locator(".over").evaluate("layer => layer.getAnimations().length") == 1
    press(shot, ",")
    assert area(pane, BLUE) == whole
    press(shot, ".")
    assert area(pane, GREEN) == whole

    button(shot, "Diff").click()
    assert area(pane, MARKER) == whole


def test_zoom_pan_and_regions(shot):
    zoom, worlds = shot.locator(".zoom"), shot.locator(".under g")
    press(shot, "Enter +")
    expect(zoom).to_have_text("400%")
    places = {worlds.first.get_attribute("transform")}
    press(shot, "Shift+ArrowLeft")
    places.add(worlds.first.get_attribute("transform"))
    shot.locator(".pane").first.hover()
    shot.mouse.down()
    shot.mouse.move(500, 700, steps=2)
    shot.mouse.up()
    places.add(worlds.first.get_attribute("transform"))
    assert len(places) == 3
    assert worlds.first.get_attribute("transform") == worlds.last.get_attribute("transform")

    press(shot, "n")
    expect(shot.get_by_role("status")).to_have_text("Region 1 of 2: i.icon")
    press(shot, "3")
    expect(zoom).to_have_text("600%")
    press(shot, "p")
    expect(shot.locator(".region[aria-current] code")).to_have_text("b")
    press(shot, "0")
    expect(zoom).to_have_text("300%")
