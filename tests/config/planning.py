from datetime import date

from storyshot.config import Config
from storyshot.plan import plan_story
from storyshot_discovery import Story

TODAY = date(2027, 1, 2)
SIZES = {"phone": {"width": "320px", "height": "568px"}}


def story(name="button--primary", file="Button.jsx"):
    return Story(id=name, title="Button", name="Primary", file=file)


def plan(config=None, parameters=None, **declared):
    declared = {"parameters": parameters or {}, "viewports": SIZES} | declared
    return plan_story(Config.model_validate(config or {}), story(), declared, TODAY)


def modes(*arguments, **declared):
    """The settings of each shot, by mode."""
    return {shot.mode: shot.settings for shot in plan(*arguments, **declared).shots}
