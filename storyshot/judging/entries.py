"""A planned shot's entry in the results. A run that opens no browser imports this, so it stays light."""

from typing import Any

from storyshot.plan import PlannedShot
from storyshot.results import Shot, Status


def bare_shot(shot: PlannedShot, status: Status, **fields: Any) -> Shot:
    story, quarantine = shot.story, shot.settings.quarantine
    return Shot(
        key=shot.key,
        story=story.id,
        mode=shot.mode,
        status=status,
        title=story.title,
        name=story.name,
        file=story.file,
        export_name=story.export_name,
        line=story.line,
        quarantine=quarantine and f"{quarantine.reason} (until {quarantine.expires})",
        **fields,
    )
