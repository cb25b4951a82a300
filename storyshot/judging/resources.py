"""Tells a font, image or stylesheet that broke from one that was never meant to load."""

import hashlib
import re

from storyshot.baselines import Description
from storyshot.capture.take import Take
from storyshot.capture.traffic import VISUAL
from storyshot.hosting.site import FIXED_ORIGIN

_CONTENT_HASH = re.compile(r"[-.](?:[0-9a-f]{8,32}|(?=[\w-]{0,7}[A-Z\d])[\w-]{8})(?=\.\w+$)")
_LOOPBACK = re.compile(rf"^({re.escape(FIXED_ORIGIN)}|https?://(localhost|127\.0\.0\.1)(:\d+)?)")


def short_url(url: str) -> str:
    return _LOOPBACK.sub("", url.partition("?")[0])


def _identity(url: str) -> str:
    """The same from build to build."""
    return hashlib.sha256(_CONTENT_HASH.sub("", short_url(url)).encode()).hexdigest()[:8]


def failed_visuals(take: Take) -> list[str]:
    return sorted(url for url in take.failed if take.requested[url] in VISUAL)


def loaded_identities(take: Take) -> list[str]:
    loaded = {url for url, kind in take.requested.items() if kind in VISUAL} - take.failed.keys()
    return sorted({*map(_identity, loaded)} - {*map(_identity, take.failed)})


def newly_failed(take: Take, recorded: Description | None) -> list[str]:
    loaded = recorded.loaded_resources if recorded else []
    return [url for url in failed_visuals(take) if _identity(url) in loaded]


def describe_failures(take: Take, urls: list[str]) -> list[str]:
    return list(dict.fromkeys(f"{short_url(url)} ({take.failed[url]})" for url in urls))
