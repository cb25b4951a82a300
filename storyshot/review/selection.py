"""Which shots a command line means."""

from collections.abc import Collection, Sequence

from storyshot.errors import StoryshotError
from storyshot.keys import matches_any
from storyshot.results import Results, Status


def select(results: Results, globs: Sequence[str], statuses: Collection[Status]) -> list[str]:
    """The keys that match a glob and have one of the statuses. Either, left empty, lets all through."""
    for glob in globs:
        if not any(matches_any(shot.key, [glob]) for shot in results.shots):
            is_story = any(matches_any(shot.story, [glob]) for shot in results.shots)
            advice = f"Try '*/{glob}'." if is_story else "Check it against the run's output."
            raise StoryshotError(f"No shot's key matches {glob!r}. A key is <mode>/<story id>. {advice}")
    return [
        shot.key
        for shot in results.shots
        if (not globs or matches_any(shot.key, globs)) and (not statuses or shot.status in statuses)
    ]
