"""Says why a shot changed. It explains and groups, and never decides a status."""

from storyshot.explain.evidence import diff_evidence
from storyshot.explain.explanation import Explanation, explain
from storyshot.explain.renames import pair_renames
from storyshot.explain.script import ELEMENTS_SCRIPT

__all__ = ["ELEMENTS_SCRIPT", "Explanation", "diff_evidence", "explain", "pair_renames"]
