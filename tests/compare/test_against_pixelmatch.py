"""The comparator gives the answers of the libraries whose algorithm it follows."""

import json
import subprocess
from base64 import b64decode, b64encode
from itertools import product
from pathlib import Path

import numpy as np
import pixelmatch
import pytest

from storyshot.compare import arrays, compare, draw
from tests.compare.images import few_colours, noise, nudged, shapes, shifted, speckled

SIZES = [(1, 1), (1, 23), (23, 1), (2, 2), (3, 40), (64, 48), (97, 61)]
TALLER_THAN_A_BAND = (300, arrays.BAND_PIXELS // 300 + 40)


def generate_cases():
    rng = np.random.default_rng(8)
    recipes = [
        *product(
            SIZES, (shapes, noise, few_colours), (nudged, shifted, speckled), (False, True), (False, True)
        ),
        (TALLER_THAN_A_BAND, shapes, shifted, True, True),
        (TALLER_THAN_A_BAND, noise, nudged, False, False),
    ]
    for size, paint, edit, translucent, ignore_antialiasing in recipes:
        before = paint(rng, *size, translucent=translucent)
        options = {
            "threshold": float(rng.choice([0, 0.01, 0.01, 0.05, 0.2])),
            "ignore_antialiasing": ignore_antialiasing,
            "window_size": [None, None, 1, 5, 16, 500][rng.integers(6)],
            "ignore": [tuple(rng.integers([-9, -9, 0, 0], 40).tolist()) for _ in range(rng.integers(3))],
        }
        yield before, edit(rng, before), options


def as_npm_case(before, after, options):
    height, width = before.shape[:2]
    y, x = np.indices((height, width))
    ignored = np.zeros((height, width), dtype=bool)
    for left, top, box_width, box_height in options["ignore"]:
        ignored |= (left <= x) & (x < left + box_width) & (top <= y) & (y < top + box_height)
    buffers = {"before": before, "after": after, "ignored": ignored}
    return {name: b64encode(array.tobytes()).decode() for name, array in buffers.items()} | {
        "width": width,
        "height": height,
        "options": {
            "threshold": options["threshold"],
            "includeAA": not options["ignore_antialiasing"],
            "windowSize": options["window_size"],
        },
    }


@pytest.fixture(scope="module")
def answered_cases():
    cases = list(generate_cases())
    node = subprocess.run(
        ["node", Path(__file__).with_name("pixelmatch.js")],
        input=json.dumps([as_npm_case(*case) for case in cases]).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    return list(zip(cases, json.loads(node.stdout), strict=True))


@pytest.mark.parametrize("band_pixels", [arrays.BAND_PIXELS, 1500])
def test_counts_and_diff_images_equal_those_of_pixelmatch_8(answered_cases, band_pixels, monkeypatch):
    monkeypatch.setattr(arrays, "BAND_PIXELS", band_pixels)
    excused = 0
    for number, ((before, after, options), answer) in enumerate(answered_cases):
        difference = compare(before, after, **options)
        image = np.frombuffer(b64decode(answer["image"]), dtype=np.uint8).reshape(before.shape)
        assert difference.diff_pixels == answer["count"], (number, options)
        assert np.array_equal(draw(before, after, difference), image), (number, options)
        excused += np.count_nonzero(difference.antialiased)
    assert excused > 1000, "the cases no longer exercise the anti-aliasing rule"


@pytest.mark.parametrize("seed", range(8))
def test_antialiasing_rule_excuses_what_pypis_pixelmatch_does(seed):
    # That library has an older colour metric, but at threshold 0 both count every unequal opaque pixel.
    rng = np.random.default_rng(seed)
    before = shapes(rng, 24, 18)
    after = shifted(rng, before)
    output = [0] * before.size
    count = pixelmatch.pixelmatch(before.tobytes(), after.tobytes(), 24, 18, output, threshold=0)
    yellow = (np.reshape(output, before.shape) == (255, 255, 0, 255)).all(axis=2)

    difference = compare(before, after, threshold=0, ignore_antialiasing=True)

    assert yellow.any()
    assert np.array_equal(difference.antialiased, yellow)
    assert difference.diff_pixels == count
