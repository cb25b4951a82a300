"""Finds the baselines whose story or mode is gone, or now skipped."""

from storyshot import png
from storyshot.baselines import BaselineStore
from storyshot.keys import key_stem, matches_any, safe_name, split_key
from storyshot.results import Results, ResultsFolder, Scope, Shot


def _gone(scope: Scope, stems: list[str]) -> list[str]:
    """Their keys, as far as the index can tell them. What the run could not see is never among them."""
    stories = {safe_name(story): story for story in scope.stories}
    wanted_modes = [safe_name(mode) for mode in scope.mode_filter]
    keys = []
    for stem in stems:
        mode, name = split_key(stem)
        story = stories.get(name, name)
        modes = scope.stories.get(story, [])
        if modes is None or mode in map(safe_name, modes):
            continue
        if (not wanted_modes or mode in wanted_modes) and matches_any(story, scope.story_filter or ["*"]):
            keys.append(f"{mode}/{story}")
    return keys


def add_removed(results: Results, store: BaselineStore, folder: ResultsFolder) -> None:
    keys = _gone(results.scope, store.stems())
    store.fetch(keys)
    skipped = {key_stem(shot.key): shot for shot in results.shots if shot.status == "skipped"}
    for found_as in keys:
        baseline = store.read(found_as)
        assert baseline
        recorded = baseline.description
        key = recorded.key if recorded and key_stem(recorded.key) == key_stem(found_as) else found_as
        shot = skipped.get(key_stem(key))
        if shot is None:
            mode, story = split_key(key)
            lost = (
                "story is no longer shot in this mode" if story in results.scope.stories else "story is gone"
            )
            shot = Shot(key=key, story=story, mode=mode, status="removed", notes=[f"The {lost}."])
            if recorded:
                shot.file, shot.export_name = recorded.file, recorded.export_name
            results.shots.append(shot)
        shot.status, shot.quarantine = "removed", None
        shot.baseline = folder.add_image("baselines", key, baseline.image)
        shot.baseline_sha256, shot.baseline_size = baseline.sha256, png.size(baseline.image)
