"""The one error that storyshot raises on purpose."""


class StoryshotError(Exception):
    """storyshot could not or would not do the job. The message gives the cause and the next step."""
