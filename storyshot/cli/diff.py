"""`storyshot diff`: the comparator alone."""

import json
from pathlib import Path
from typing import Annotated

import typer

from storyshot.errors import StoryshotError


def diff(
    before: Annotated[Path, typer.Argument(metavar="A.png", help="The image before.")],
    after: Annotated[Path, typer.Argument(metavar="B.png", help="The image after.")],
    threshold: Annotated[
        float, typer.Option(metavar="0..1", help="The largest colour distance that counts as equal.")
    ] = 0.01,
    ignore_antialiasing: Annotated[
        bool, typer.Option("--ignore-antialiasing", help="Excuse pixels that look like anti-aliasing.")
    ] = False,
    window_size: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Count only the densest square of N x N pixels.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the diff image, as a PNG.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts and regions as JSON.")] = False,
) -> None:
    """Compare two PNG images. Exits with 0 if they are the same and 1 if they differ."""
    from storyshot import png
    from storyshot.compare import compare, draw, regions
    from storyshot.files import write_atomically
    from storyshot.text import count

    # Not typer's range check, which lets "nan" through, and nothing is further apart than that.
    if not 0 <= threshold <= 1:
        raise StoryshotError(f"--threshold is {threshold}. Give a number from 0 to 1.")
    old, new = (png.decode(png.read(path), str(path)) for path in (before, after))
    if out and out.exists() and (out.is_dir() or out.samefile(before) or out.samefile(after)):
        raise StoryshotError(f"--out {out} is a folder or one of the two images. Name another file.")

    difference = compare(
        old, new, threshold=threshold, ignore_antialiasing=ignore_antialiasing, window_size=window_size
    )
    if out:
        write_atomically(out, png.encode(draw(old, new, difference)))

    if as_json:
        report = {
            "diff_pixels": difference.diff_pixels,
            "total_pixels": difference.total_pixels,
            "size_changed": difference.size_changed,
            "before": {"width": old.shape[1], "height": old.shape[0]},
            "after": {"width": new.shape[1], "height": new.shape[0]},
            "regions": regions(difference.mask),
        }
        typer.echo(json.dumps(report))
    elif difference.total_pixels:
        facts = [count(difference.total_pixels, "pixel")]
        if window_size:
            facts.append(f"{difference.diff_pixels:,} in the densest window")
        if difference.size_changed:
            facts.append(f"size {old.shape[1]}x{old.shape[0]} → {new.shape[1]}x{new.shape[0]}")
        typer.echo(f"Different: {', '.join(facts)}.")
    else:
        typer.echo("Same.")
    raise typer.Exit(1 if difference.total_pixels else 0)
