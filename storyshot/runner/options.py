"""What one run is asked to do, beyond the config."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from storyshot import environment
from storyshot.errors import StoryshotError
from storyshot.results import Shot


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    stories: Sequence[str] = ()
    """Globs over story ids."""
    modes: Sequence[str] = ()
    offline: bool = False
    isolate: bool = False
    headed: bool = False
    cache: bool = True
    record_har: bool = False
    """Save what stories fetch from other hosts. Nothing is reused in such a run."""
    verify_only: bool = False
    shard: tuple[int, int] | None = None
    connect: Sequence[str] = ()

    def checked(self) -> "RunOptions":
        """With what verify-only implies, whether it was asked for or detected."""
        if self.shard and not 1 <= self.shard[0] <= self.shard[1]:
            raise StoryshotError("Shards count from 1 to N. Give --shard as I/N, such as 2/4.")
        if self.record_har and self.offline:
            raise StoryshotError("--record-har needs the network. Remove --offline.")
        reason = "--verify-only" if self.verify_only else environment.verify_only_sign()
        if not reason:
            return self
        if self.record_har:
            raise StoryshotError(f"A verify-only run ({reason}) records nothing. Remove --record-har.")
        if self.stories or self.modes:
            raise StoryshotError(
                f"A verify-only run ({reason}) shoots everything. Remove --story and --mode."
            )
        return replace(self, verify_only=True, isolate=True, cache=False)


class Progress(Protocol):
    def __call__(self, shot: Shot, expected: int, /) -> None:
        """Called as each shot is decided. `expected` is the total so far as it is known."""
