"""`python -m storyshot.action STEP`."""

import sys

from storyshot.action import runner
from storyshot.action.steps import prepare, publish, run
from storyshot.errors import StoryshotError
from storyshot.report import annotations, markdown

try:
    {"prepare": prepare, "run": run, "publish": publish}[sys.argv[1]]()
except StoryshotError as error:
    runner.log(annotations.command("error", str(error)))
    runner.add_summary(markdown.render_error(str(error)))
    sys.exit(2)
