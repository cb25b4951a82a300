"""Deciding on shots: the groups, the decisions, and the one path by which they become baselines."""
