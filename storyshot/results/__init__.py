"""The record of a run, and the folder that it travels in."""

from storyshot.results.folder import RESULTS_FILE, ResultsFolder, parse_results
from storyshot.results.model import (
    ACCEPTABLE,
    STATUSES,
    Box,
    Finding,
    Record,
    Region,
    Renderer,
    Results,
    Scope,
    Shot,
    Status,
)

__all__ = [
    "ACCEPTABLE",
    "RESULTS_FILE",
    "STATUSES",
    "Box",
    "Finding",
    "Record",
    "Region",
    "Renderer",
    "Results",
    "ResultsFolder",
    "Scope",
    "Shot",
    "Status",
    "parse_results",
]
