"""What every baseline store does, and the one guard that can refuse a write."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, final

from storyshot import environment, png
from storyshot.baselines.description import Description, read_description
from storyshot.errors import StoryshotError
from storyshot.files import write_atomically
from storyshot.keys import key_stem

ARIA_SUFFIX = ".aria.yml"


@dataclass(frozen=True)
class Digests:
    image: str
    """`png.image_digest`: a shot that has it passes with nothing read or decoded."""
    file: str
    """SHA-256 of the whole PNG file."""

    @classmethod
    def of(cls, image: bytes, name: str) -> "Digests":
        return cls(png.image_digest(image, name), hashlib.sha256(image).hexdigest())


@dataclass(frozen=True)
class Baseline:
    image: bytes
    description: Description | None
    sha256: str
    """`Digests.file`. It is not the hash of `image` where that stands in for a file never published."""


class BaselineStore(ABC):
    suffix: ClassVar[str]

    def __init__(self, root: Path, *, allow_ci_write: bool = False) -> None:
        self.root = root
        self._allow_ci_write = allow_ci_write

    def path(self, key: str, suffix: str | None = None) -> Path:
        return self.root / (key_stem(key) + (suffix or self.suffix))

    def stems(self) -> list[str]:
        """Every baseline by its `key_stem`, which is its key unless that needed a safe name."""
        files = self.root.glob(f"[!.]*/[!.]*{self.suffix}")
        return sorted(key_stem(f"{file.parent.name}/{file.name.removesuffix(self.suffix)}") for file in files)

    @abstractmethod
    def digests(self, key: str) -> Digests | None:
        """None when there is no baseline. Needs no `fetch`."""

    def is_local(self, key: str) -> bool:
        """Whether `read` can answer without a `fetch`."""
        return True

    def fetch(self, keys: Iterable[str]) -> None:  # noqa: B027 - a store of files has nothing to fetch
        """Bring these baselines' images to this machine, in one go."""

    @abstractmethod
    def _image(self, key: str) -> bytes | None: ...

    def read(self, key: str) -> Baseline | None:
        digests, image = self.digests(key), self._image(key)
        if digests is None or image is None:
            return None
        return Baseline(image, read_description(image, str(self.path(key))), digests.file)

    def unpublished(self) -> list[str]:
        """The stems of the baselines whose images other machines cannot get."""
        return []

    def wants_passed_shots(self) -> bool:
        """Whether this run's results should hold the shots that pass, to supply unpublished images."""
        return False

    def next_steps(self) -> list[str]:
        """What a person does after a write besides committing the folder, in sentences."""
        return []

    @final
    def check_writable(self) -> None:
        if sign := environment.verify_only_sign():
            raise StoryshotError(
                f"Baselines are never written in a verify-only run ({sign}). "
                "Accept the change on its pull request."
            )
        if (sign := environment.ci_sign()) and not self._allow_ci_write:
            raise StoryshotError(
                f"Baselines are not written in CI ({sign} is set). "
                "Accept them on your own machine, or pass --allow-ci-write."
            )

    @final
    def write(self, changes: Mapping[str, bytes | None]) -> None:
        """Set each key's baseline to a PNG, or delete it for None. Each is replaced whole or not at all."""
        self.check_writable()
        images = {key: image for key, image in changes.items() if image is not None}
        for key, image in images.items():
            png.image_digest(image, key)  # Refuses a damaged image before any is written.
        descriptions = {key: read_description(image, key) for key, image in images.items()}
        self._put(images)
        for key, description in descriptions.items():
            if description and description.aria is not None:
                write_atomically(self.path(key, ARIA_SUFFIX), description.aria.encode())
            else:
                self.path(key, ARIA_SUFFIX).unlink(missing_ok=True)
        for key in changes.keys() - images.keys():
            self.path(key).unlink(missing_ok=True)
            self.path(key, ARIA_SUFFIX).unlink(missing_ok=True)

    @abstractmethod
    def _put(self, images: Mapping[str, bytes]) -> None: ...
