"""The last step of a run or a merge."""

from storyshot.baselines import BaselineStore
from storyshot.removed import add_removed
from storyshot.report.html import write_report
from storyshot.results import Results, ResultsFolder


def finish(results: Results, store: BaselineStore, folder: ResultsFolder) -> None:
    if results.scope.shard is None:
        add_removed(results, store, folder)
    if {"removed", "new"} <= results.counts.keys():
        from storyshot.explain import pair_renames

        pair_renames(results, folder)
    results.shots.sort(key=lambda shot: (shot.story, shot.mode))
    write_report(results, folder)
    folder.save(results)
