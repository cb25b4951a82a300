"""Makes docs/images/review.png: the review page, after the fixture's primary colour token has changed.

python scripts/picture_review.py
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from scripts.build_fixtures import build  # noqa: E402

PICTURE = ROOT / "docs/images/review.png"
TOKENS = "src/tokens.css"
NEW_PRIMARY = {"#2563eb": "#7c3aed", "#60a5fa": "#a78bfa"}
CONFIG = "modes: {light: {}, dark: {color_scheme: dark, globals: {theme: dark}}}"


def storyshot(project: Path, *arguments: str | Path) -> None:
    done = subprocess.run([sys.executable, "-m", "storyshot", *arguments], cwd=project, check=False)
    if done.returncode > 1:
        sys.exit(done.returncode)


def shoot_token_change(project: Path) -> Path:
    """Returns the report."""
    tokens = (ROOT / "fixtures/storybook-7-11" / TOKENS).read_text(encoding="utf-8")
    for old, new in NEW_PRIMARY.items():
        tokens = tokens.replace(old, new)
    (project / "storyshot.yaml").write_text(CONFIG, encoding="utf-8")
    storyshot(project, "run", build("storybook-11", design_only=True))
    storyshot(project, "accept", "--all", "--allow-ci-write")
    storyshot(project, "run", build("storybook-11", design_only=True, edits={TOKENS: tokens}))
    return project / "storyshot-results/report.html"


def take_picture(report: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("STORYSHOT_BROWSER"))
        page = browser.new_page(viewport={"width": 1440, "height": 820})
        page.goto(report.as_uri())
        page.get_by_role("heading", name="#2563eb").first.click()
        page.mouse.move(0, 0)
        page.locator("image").evaluate_all("images => Promise.all(images.map((image) => image.decode()))")
        page.screenshot(path=PICTURE)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        take_picture(shoot_token_change(Path(scratch)))
    print(PICTURE)
