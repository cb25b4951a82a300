"""The configuration: one model for the file, its modes and rules, and a story's own parameters."""

from storyshot.config.base import describe
from storyshot.config.loading import find_config, load_config
from storyshot.config.options import Engine, Ignore, Mode, ShotOptions, StoryOptions, Tolerance, Viewport
from storyshot.config.project import Config

__all__ = [
    "Config",
    "Engine",
    "Ignore",
    "Mode",
    "ShotOptions",
    "StoryOptions",
    "Tolerance",
    "Viewport",
    "describe",
    "find_config",
    "load_config",
]
