"""Baselines as PNG files, committed with the code."""

from collections.abc import Mapping

from storyshot import png
from storyshot.baselines.store import BaselineStore, Digests
from storyshot.files import write_atomically


class FileStore(BaselineStore):
    suffix = ".png"

    def digests(self, key: str) -> Digests | None:
        image = self._image(key)
        return None if image is None else Digests.of(image, str(self.path(key)))

    def _image(self, key: str) -> bytes | None:
        path = self.path(key)
        return png.read(path) if path.exists() else None

    def _put(self, images: Mapping[str, bytes]) -> None:
        for key, image in images.items():
            write_atomically(self.path(key), image)
