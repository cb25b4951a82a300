import os
import shutil

import pytest

from storyshot import environment


def pytest_configure():
    # The tests run in CI too, and must see the machine of a user who is not.
    for name in (
        "STORYSHOT_VERIFY_ONLY",
        *environment._CI_VARIABLES,
        *environment._BRANCH_VARIABLES,
        *environment._EXACT_QUEUE_SIGNS,
        *environment._COMMIT_VARIABLES,
        *environment._PULL_REQUEST_VARIABLES,
    ):
        os.environ.pop(name, None)
    # Tests that drive Playwright themselves need to be told of a system browser.
    if system_browser := shutil.which("chromium-headless-shell"):
        os.environ.setdefault("STORYSHOT_BROWSER", system_browser)


@pytest.fixture
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path
