"""Writes a verdict down: the shot's entry in the results, and its images in the folder."""

import hashlib
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from storyshot import png
from storyshot._version import __version__
from storyshot.baselines import Baseline, Description
from storyshot.capture import emulation
from storyshot.capture.take import Take
from storyshot.judging import resources
from storyshot.judging.entries import bare_shot
from storyshot.judging.matching import Mismatch
from storyshot.judging.verdict import Verdict
from storyshot.plan import PlannedShot
from storyshot.results import Region, Renderer, ResultsFolder, Shot
from storyshot.secrets import Secrets
from storyshot.text import some

_MAX_ERROR_LENGTH = 2000


@dataclass(frozen=True)
class Recorder:
    folder: ResultsFolder
    secrets: Secrets

    def record(self, shot: PlannedShot, verdict: Verdict, renderer: Renderer | None) -> Shot:
        """`renderer` is needed only for a candidate."""
        take, notes = verdict.take, [*shot.notes, *verdict.notes]
        fields: dict[str, Any] = {}
        assessment = verdict.assessment
        if assessment:
            notes += assessment.notes
            fields["aria_diff"] = assessment.aria_diff and self.secrets.scrub(assessment.aria_diff)
        if take:
            notes += take.notes
            if take.failed and take.fresh:
                notes.append(
                    f"Failed to load: {some(resources.describe_failures(take, sorted(take.failed)))}."
                )
            fields["findings"] = [
                one.model_copy(update=self.secrets.scrub_all(one.model_dump(include={"message", "element"})))
                for one in [*take.findings, *(assessment.findings if assessment else ())]
            ]
        if verdict.screens:
            kinds = zip(("takes", "retakes"), verdict.screens, strict=False)
            fields["takes"] = [self.folder.add_image(kind, shot.key, image) for kind, image in kinds]  # type: ignore[arg-type]
            fields["size"] = png.size(verdict.screens[-1])
        if verdict.status == "flaky" and verdict.mismatch:
            fields |= self._motion(shot, verdict.mismatch)
        elif verdict.status in ("changed", "new") and take:
            fields |= self._candidate(shot, verdict, take, renderer)
            if fields["content"] is None:
                notes.append("The shot is blank.")
            if verdict.mismatch and verdict.mismatch.only_as_recorded:
                notes.append(
                    "It passes today's tolerance and masks, but not those that its baseline records."
                )
        elif assessment and assessment.differs and take and verdict.baseline:
            fields |= self._amendment(shot, take, verdict.baseline, assessment.record)
        if verdict.error:
            fields["error"] = self.secrets.scrub(verdict.error)[:_MAX_ERROR_LENGTH]
        return bare_shot(shot, verdict.status, notes=self.secrets.scrub_all(notes), **fields)

    def keep(self, shot: PlannedShot, verdict: Verdict, renderer: Renderer) -> str:
        """Store a take that passed, for `baselines push --from`. Returns its path."""
        return self.folder.add_image("candidates", shot.key, self._described(shot, verdict, renderer))

    def _described(self, shot: PlannedShot, verdict: Verdict, renderer: Renderer | None) -> bytes:
        take = verdict.take
        assert take
        return Description(
            key=shot.key,
            file=shot.story.file,
            export_name=shot.story.export_name,
            storyshot=__version__,
            playwright=version("playwright"),
            renderer=renderer,
            mode=take.secrets.scrub_all(emulation.description(shot.settings)),
            compare=shot.settings.compare,
            masks=take.masks,
            failed_resources=take.secrets.scrub_all(
                [*map(resources.short_url, resources.failed_visuals(take))]
            ),
            loaded_resources=resources.loaded_identities(take),
            elements=take.elements and take.secrets.scrub_json(take.elements),
            **(verdict.assessment.record if verdict.assessment else {}),
        ).attach(take.image)

    def _motion(self, shot: PlannedShot, mismatch: Mismatch) -> dict[str, Any]:
        from storyshot.compare import content_box, draw, regions

        picture = png.encode(draw(mismatch.before, mismatch.after, mismatch.difference))
        return {
            "diff": self.folder.add_image("diffs", shot.key, picture),
            "diff_pixels": mismatch.difference.total_pixels,
            "regions": [Region(box=box) for box in regions(mismatch.difference.mask)],
            "content": content_box(mismatch.after),
        }

    def _amendment(
        self, shot: PlannedShot, take: Take, baseline: Baseline, record: dict[str, Any]
    ) -> dict[str, Any]:
        """For a shot that passed: the baseline's own pixels, with today's violations and ARIA tree."""
        from storyshot.compare import content_box

        recorded = baseline.description or Description(compare=shot.settings.compare, masks=take.masks)
        image = recorded.model_copy(update=record | {"key": shot.key}).attach(baseline.image)
        return {
            "outdated": True,
            "candidate": self.folder.add_image("candidates", shot.key, image),
            "candidate_sha256": hashlib.sha256(image).hexdigest(),
            "baseline_sha256": baseline.sha256,
            "size": png.size(image),
            "content": content_box(png.decode(image)),
        }

    def _candidate(
        self, shot: PlannedShot, verdict: Verdict, take: Take, renderer: Renderer | None
    ) -> dict[str, Any]:
        from storyshot.compare import content_box
        from storyshot.explain import diff_evidence

        image = self._described(shot, verdict, renderer)
        fields: dict[str, Any] = {
            "candidate": self.folder.add_image("candidates", shot.key, image),
            "candidate_sha256": hashlib.sha256(image).hexdigest(),
        }
        baseline, mismatch = verdict.baseline, verdict.mismatch
        if not (baseline and mismatch):
            return fields | {"size": png.size(image), "content": content_box(png.decode(take.image))}
        fields["baseline"] = self.folder.add_image("baselines", shot.key, baseline.image)
        fields["baseline_sha256"] = baseline.sha256
        return fields | diff_evidence(
            shot.key, baseline.image, image, mismatch.before, mismatch.after, mismatch.difference, self.folder
        )
