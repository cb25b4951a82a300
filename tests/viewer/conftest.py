import os
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

from storyshot.report.html import write_report
from tests.support.results import typical_run


# Not for the session: while sync Playwright is up, no other test could start an event loop.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ.get("STORYSHOT_BROWSER"))


@pytest.fixture
def page(browser):
    """A page that fails its test on a script error or a breach of its content security policy."""
    faults = []
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        yield page
    assert faults == []


@pytest.fixture
def run(tmp_path):
    return typical_run(tmp_path)


@pytest.fixture
def open_report(page):
    def open_report(run):
        page.goto(write_report(run.save(), run.folder).as_uri())
        return page

    return open_report


@pytest.fixture
def report(run, open_report):
    return open_report(run)


@pytest.fixture
def start_review(tmp_path):
    """Starts `storyshot review` in the project, and returns its process and the page's address."""
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "storyshot", "review", "--no-open", *map(str, arguments)]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(command, cwd=tmp_path, encoding="utf-8", **pipes)
        processes.append(process)
        url = process.stdout.readline().strip()
        assert url, process.stderr.read()
        return process, url

    yield start
    for process in processes:
        with process:
            process.kill()
