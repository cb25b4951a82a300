"""Baselines as pointers on the code branch, with their images on a git ref of their own."""

from storyshot.baselines.git.store import GitStore

__all__ = ["GitStore"]
