"""What a reviewer does with the page, and reads from it."""

import json


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def wait_for_images(page):
    page.locator("image").evaluate_all("images => Promise.allSettled(images.map((image) => image.decode()))")


def heading(page):
    return page.locator("h1")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def open_shot(page, key):
    page.goto(f"{page.url.partition('#')[0]}#view=shot&key={key}")
    page.locator(".facts code", has_text=key).wait_for()


def save_decisions(page):
    """The path of the file that the report saves."""
    press(page, "f")
    with page.expect_download() as download:
        button(page, "Save decisions").click()
    return download.value.path()


def verdicts(page):
    saved = json.loads(save_decisions(page).read_text(encoding="utf-8"))
    return {decision["key"]: decision["verdict"] for decision in saved["decisions"]}
