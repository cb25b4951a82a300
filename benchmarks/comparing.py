"""A changed pair of PNG files to a verdict: storyshot, pixelmatch 8 with pngjs, and odiff."""

import json
import random
import subprocess
import timeit
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import typer
from PIL import Image, ImageDraw

from benchmarks.harness import npm
from benchmarks.harness.options import Repeats
from benchmarks.harness.tables import markdown, ratio
from storyshot import png
from storyshot.compare import DEFAULT_THRESHOLD, compare

_WORDS = [
    "invoice",
    "overdue",
    "account",
    "settings",
    "due",
    "today",
    "paid",
    "review",
    "the",
    "team",
    "4,210",
]


def main(repeats: Repeats = 21) -> None:
    """Time each comparator in a warm process, on three changes to a drawn 1280x720 page."""
    npm.install()
    changes = {
        "Small edit": _page(first_button="Send"),
        "Page shift": _page(top=27),
        "Background change": _page(background="#f3f4f6"),
    }
    rows = []
    with TemporaryDirectory(prefix="storyshot-benchmark-") as scratch:
        before, after = Path(scratch, "before.png"), Path(scratch, "after.png")
        _page().save(before)
        for change, image in changes.items():
            image.save(after)
            rows.append({"Change": change, **_race(before, after, repeats)})
    typer.echo(markdown(rows))


def _race(before: Path, after: Path, repeats: int) -> dict[str, object]:
    def verdict() -> int:
        return compare(*png.decode_pair(png.read(before), png.read(after))).diff_pixels

    script = npm.SCRIPTS / "comparing.js"
    peers = json.loads(
        subprocess.check_output(["node", script, before, after, str(DEFAULT_THRESHOLD), str(repeats)])
    )
    pixels = verdict()
    if pixels != peers["pixelmatch"]["pixels"]:
        raise SystemExit(f"storyshot counts {pixels} pixels, pixelmatch {peers['pixelmatch']['pixels']}.")
    ours = median(timeit.repeat(verdict, number=1, repeat=repeats))
    theirs = {name: median(timing["seconds"]) for name, timing in peers.items()}
    return {
        "Pixels": pixels,
        **{f"{name}, ms": f"{seconds * 1000:.1f}" for name, seconds in {"storyshot": ours, **theirs}.items()},
        **{f"Speed ÷ {name}": ratio(seconds, ours) for name, seconds in theirs.items()},
    }


def _page(*, background: str = "white", top: int = 24, first_button: str = "Save") -> Image.Image:
    """A list of outlined rows, each with a line of text and a button. Opaque RGB, like a screenshot."""
    words = random.Random(0)
    image = Image.new("RGB", (1280, 720), background)
    pen = ImageDraw.Draw(image)
    for row, label in enumerate([first_button, *["Open"] * 7]):
        y = top + row * 84
        pen.rounded_rectangle((24, y, 1256, y + 68), radius=8, outline="#d1d5db")
        pen.text((44, y + 24), " ".join(words.choices(_WORDS, k=14)), fill="#111827", font_size=16)
        pen.rounded_rectangle((1140, y + 14, 1236, y + 54), radius=6, fill="#2563eb")
        pen.text((1188, y + 34), label, fill="white", font_size=16, anchor="mm")
    return image


if __name__ == "__main__":
    typer.run(main)
