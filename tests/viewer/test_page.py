"""What holds for the page as a whole."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from storyshot.report.html import write_report
from storyshot.results import Finding, Region, Shot
from tests.support.results import ResultsBuilder
from tests.viewer.driving import heading, open_shot, press, wait_for_images

MARKUP = "</script><!--<img src=x onerror=alert(1)>{{ 7 * 7 }}\u2028"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_view_is_clean_under_axe(report, scheme):
    report.emulate_media(color_scheme=scheme)
    for keys in ("j j r", "k Enter", "Enter 2", "?", "Escape k k", "f"):
        press(report, keys)
        report.evaluate("document.getAnimations().forEach((animation) => animation.cancel())")
        found = Axe().run(report)
        assert found.violations_count == 0, f"after {keys}: {found.generate_report()}"


def test_story_text_stays_text_and_no_request_leaves_the_folder(tmp_path, page, open_report):
    run = ResultsBuilder(tmp_path / "résultats #1")
    finding = Finding(kind=MARKUP, rule=MARKUP, message=MARKUP, help_url="javascript:alert(1)")
    texts = {
        "causes": [MARKUP],
        "notes": [MARKUP],
        "name": MARKUP,
        "aria_diff": MARKUP,
        "findings": [finding],
    }
    regions = [Region(box=(0, 0, 9, 9), element=MARKUP)]
    run.changed("light/a--50% #é", url="javascript:alert(1)", **texts).regions = regions
    run.changed("light/b--elsewhere", baseline="//localhost/x.png", candidate="../../outside.png")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    open_report(run)

    press(page, "Enter")
    wait_for_images(page)
    expect(heading(page)).to_contain_text(MARKUP.strip())
    expect(page.locator("img, a, .broken")).to_have_count(0)
    press(page, "j")
    expect(page.locator(".broken")).to_have_count(2)
    assert all(url.startswith(run.folder.path.as_uri()) for url in requests)


def test_the_live_story_is_linked(run, open_report):
    run.new("light/menu--open", url="http://localhost:6006/?path=/story/menu--open")
    page = open_report(run)
    open_shot(page, "light/menu--open")
    expect(page.get_by_role("link", name="Live story")).to_have_attribute("href", run.shots[-1].url)


def test_help_lists_the_keys_and_takes_none_as_a_decision(report):
    press(report, "j j ? a")
    expect(report.get_by_role("dialog")).to_contain_text("Onion skin3")
    press(report, "Escape")
    expect(report.locator(".progress")).to_have_text("0 of 9 decided")


def test_a_chosen_theme_wins_over_the_system_and_is_kept(report):
    press(report, "t")
    report.reload()
    expect(report.locator("html")).to_have_css("color-scheme", "dark")


def test_a_narrow_window_does_not_scroll_sideways(report):
    report.set_viewport_size({"width": 380, "height": 700})
    for keys in ("j j", "Enter", "Enter", "f"):
        press(report, keys)
        assert report.evaluate("document.documentElement.scrollWidth") == 380


def test_only_what_is_on_screen_is_drawn_of_5000_shots(tmp_path, open_report):
    run = ResultsBuilder(tmp_path)
    first = run.changed("light/a--0")
    for number in range(1, 5000):
        names = {"key": f"light/a--{number}", "story": f"a--{number}", "name": str(number)}
        run.shots.append(first.model_copy(update=names | {"signature": "token" if number % 2 else None}))
    page = open_report(run)

    expect(heading(page)).to_have_text("5,000 shots to review, in 2,501 decisions")
    assert page.locator("*").count() < 1000
    press(page, "Enter")
    page.get_by_label("Shots of the group").evaluate("list => list.scrollTo(0, list.scrollHeight)")
    expect(page.get_by_role("heading", name="999 A", exact=True)).to_be_visible()
    assert page.locator("*").count() < 1000


def test_passed_shots_add_little_to_the_report(tmp_path, page):
    run = ResultsBuilder(tmp_path)
    run.shots += [
        Shot(key=f"light/a--{n}", story=f"a--{n}", mode="light", status="passed", baseline_sha256="0" * 64)
        for n in range(10_000)
    ]
    path = write_report(run.save(), run.folder)
    page.goto(path.as_uri())
    expect(heading(page)).to_have_text("Nothing changed")
    assert path.stat().st_size < 2**20
