"""Repeats a pass without a shot when nothing that the shot depends on has changed."""
