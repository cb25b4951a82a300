"""Joins the results of a run's shards into the results that one run would have had."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from storyshot import environment
from storyshot.baselines import open_store
from storyshot.config import Config
from storyshot.errors import StoryshotError
from storyshot.keys import KeyRegistry
from storyshot.results import Results, ResultsFolder, Shot
from storyshot.results.folder import ImageKind
from storyshot.review.source import open_results
from storyshot.runner import finish
from storyshot.text import some

_MUST_AGREE: dict[str, Callable[[Results], object]] = {
    "commits": lambda results: results.scope.commit,
    "story indexes": lambda results: results.scope.index_digest,
    "configs": lambda results: results.scope.config_digest,
    "filters": lambda results: (results.scope.story_filter, results.scope.mode_filter),
    "verify-only settings": lambda results: results.verify_only,
    "storyshot versions": lambda results: results.storyshot,
}


@dataclass(frozen=True)
class _Shard:
    source: Path
    folder: ResultsFolder
    results: Results


def merge_shards(sources: Sequence[Path], config: Config) -> Results:
    """Write the joined results to `config.out`, which stays as it was if the shards are refused."""
    for needed in (*sources, config.baselines):
        if needed.resolve().is_relative_to(config.out.resolve()):
            raise StoryshotError(f"Merging empties {config.out}, and with it {needed}. Give another --out.")
    with ExitStack() as stack:
        folders = [(source, stack.enter_context(open_results(source))) for source in sources]
        shards = [_Shard(source, folder, folder.load()) for source, folder in folders]
        _check_complete(shards)
        _check_one_run(shards)
        _check_shots(shards)
        shards.sort(key=lambda shard: shard.results.scope.shard or ())

        merged = _join([shard.results for shard in shards])
        out = ResultsFolder(config.out)
        with out.start():
            for shard in shards:
                merged.shots += [_carry(shot, shard.folder, out) for shot in shard.results.shots]
            finish(merged, open_store(config), out)
    return merged


def _check_complete(shards: list[_Shard]) -> None:
    seen: dict[int, Path] = {}
    total = 0
    for shard in shards:
        if shard.results.scope.shard is None:
            raise StoryshotError(f"{shard.source} is not a shard. Merge only the results of `run --shard`.")
        number, of = shard.results.scope.shard
        if total not in (0, of) or not 1 <= number <= of:
            raise StoryshotError(
                f"{shard.source} is shard {number}/{of}, which is not one of {total or of}. "
                "Give every job the same total."
            )
        if number in seen:
            raise StoryshotError(
                f"Shard {number}/{of} is repeated: {seen[number]} and {shard.source}. Give each shard once."
            )
        seen[number], total = shard.source, of
    if len(seen) < total:
        first = next(number for number in range(1, total + 1) if number not in seen)
        others = total - len(seen) - 1
        raise StoryshotError(
            f"Shard {first}/{total} is missing{f', and {others:,} more' if others else ''}. "
            "Check that every shard's job ran and kept its results."
        )


def _check_one_run(shards: list[_Shard]) -> None:
    first, *others = shards
    for what, read in _MUST_AGREE.items():
        for other in others:
            if read(other.results) != read(first.results):
                raise StoryshotError(
                    f"{first.source} and {other.source} come from different {what}. "
                    "Run every shard again, the same way and on the same build."
                )
    here, there = environment.ci_commit(), first.results.scope.commit
    if here and there and here != there:
        raise StoryshotError(
            f"The shards come from commit {there[:12]}, but this job checks {here[:12]}. Run them again."
        )
    if (sign := environment.verify_only_sign()) and not first.results.verify_only:
        raise StoryshotError(
            f"This job is verify-only ({sign}), but the shards were not. Run them with --verify-only."
        )


def _check_shots(shards: list[_Shard]) -> None:
    shots = [shot for shard in shards for shot in shard.results.shots]
    keys = Counter(shot.key for shot in shots)
    if repeated := [key for key, times in keys.items() if times > 1]:
        raise StoryshotError(f"More than one shard holds {some(repeated)}. Run every shard again.")
    registry = KeyRegistry()
    for key in keys:
        registry.claim(key)
    if all(shot.status == "skipped" for shot in shots):
        raise StoryshotError(
            "No shard took a shot: every story is skipped or filtered out. Check the config."
        )


def _join(parts: list[Results]) -> Results:
    """Everything but the shots."""
    stories: dict[str, list[str] | None] = {}
    for part in parts:
        for story, modes in part.scope.stories.items():
            if stories.get(story) is None:
                stories[story] = modes

    warnings = list(dict.fromkeys(warning for part in parts for warning in part.warnings))
    renderers = list(dict.fromkeys(part.renderer for part in parts if part.renderer))
    if len(renderers) > 1:
        warnings.append(f"The shards ran on different renderers: {'; '.join(map(str, renderers))}.")
    return parts[0].model_copy(
        update={
            "started": min(part.started for part in parts),
            "seconds": max(part.seconds for part in parts),
            "renderer": renderers[0] if renderers else None,
            "scope": parts[0].scope.model_copy(update={"shard": None, "stories": stories}),
            "warnings": warnings,
            "shots": [],
        }
    )


def _carry(shot: Shot, source: ResultsFolder, destination: ResultsFolder) -> Shot:
    """Copy a shot's images, under names made from its key rather than those that the shard gives."""

    def copy(kind: ImageKind, path: str | None) -> str | None:
        return path and destination.add_image(kind, shot.key, source.read_image(path))

    take_kinds: tuple[ImageKind, ...] = ("takes", "retakes")
    return shot.model_copy(
        update={
            "candidate": copy("candidates", shot.candidate),
            "baseline": copy("baselines", shot.baseline),
            "diff": copy("diffs", shot.diff),
            "takes": [copy(kind, path) for kind, path in zip(take_kinds, shot.takes, strict=False)],
        }
    )
