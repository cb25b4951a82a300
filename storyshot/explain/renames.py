"""Pairs removed shots with new ones, so that a rename is one decision and hides nothing."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from difflib import SequenceMatcher

from storyshot import png
from storyshot.baselines import Description, read_description
from storyshot.compare import compare
from storyshot.explain.evidence import diff_evidence
from storyshot.results import Results, ResultsFolder, Shot

# Among more look-alikes than this, weighing every name against every other takes too long.
_MAX_RIVALS = 50


@dataclass(frozen=True, eq=False)
class _Half:
    shot: Shot
    path: str
    digest: str
    origin: tuple[str, str] | None
    """The story's file and export name."""


_BONDS: list[Callable[[_Half], Hashable]] = [
    lambda half: half.origin and (half.digest, half.origin),
    lambda half: half.digest,
    lambda half: half.origin,
]


def pair_renames(results: Results, folder: ResultsFolder) -> None:
    """Give each new shot that continues a removed one `moved_from`, that baseline, and any difference."""
    taken = {shot.moved_from for shot in results.shots}
    gone = [shot for shot in results.shots if shot.status == "removed" and shot.key not in taken]
    fresh = [shot for shot in results.shots if shot.status == "new" and not shot.moved_from]
    modes = {shot.mode for shot in gone} & {shot.mode for shot in fresh}
    olds = [_half(shot, shot.baseline, folder) for shot in gone if shot.baseline and shot.mode in modes]
    news = [_half(shot, shot.candidate, folder) for shot in fresh if shot.candidate and shot.mode in modes]

    for bond in _BONDS:
        unpaired: defaultdict[Hashable, list[_Half]] = defaultdict(list)
        for old in olds:
            if old.shot.key not in taken and bond(old):
                unpaired[old.shot.mode, bond(old)].append(old)
        for new in news:
            if not new.shot.moved_from and (rivals := unpaired[new.shot.mode, bond(new)]):
                old = _nearest_by_name(new, rivals)
                rivals.remove(old)
                taken.add(old.shot.key)
                _join(old, new, folder)


def _half(shot: Shot, path: str, folder: ResultsFolder) -> _Half:
    image = folder.read_image(path)
    description = read_description(image, path) or Description()
    file, export_name = shot.file or description.file, shot.export_name or description.export_name
    return _Half(
        shot, path, png.image_digest(image, path), (file, export_name) if file and export_name else None
    )


def _nearest_by_name(new: _Half, rivals: list[_Half]) -> _Half:
    return max(
        rivals[:_MAX_RIVALS], key=lambda old: SequenceMatcher(None, old.shot.story, new.shot.story).ratio()
    )


def _join(old: _Half, new: _Half, folder: ResultsFolder) -> None:
    shot = new.shot
    shot.moved_from, shot.baseline = old.shot.key, old.path
    before, after = folder.read_image(old.path), folder.read_image(new.path)
    shot.baseline_size = png.size(before)
    if old.digest == new.digest:
        return
    old_pixels, new_pixels = png.decode(before, old.path), png.decode(after, new.path)
    # With no tolerance and no masks: "moved" promises the same pixels.
    difference = compare(old_pixels, new_pixels, threshold=0)
    if difference.total_pixels:
        for name, value in diff_evidence(
            shot.key, before, after, old_pixels, new_pixels, difference, folder
        ).items():
            setattr(shot, name, value)
