"""Runs: discover, plan, capture, compare, record."""

from storyshot.runner.finishing import finish
from storyshot.runner.options import RunOptions
from storyshot.runner.run import run

__all__ = ["RunOptions", "finish", "run"]
