"""Perceived colour: pixelmatch 8's HyAB distance in OKLab, and luma."""

import numpy as np

from storyshot.compare.arrays import Colours, Floats, channels

_TOE_K1 = 0.206
_TOE_K2 = 0.03
_TOE_K3 = (1 + _TOE_K1) / (1 + _TOE_K2)

# pixelmatch interpolates these two tables. Exact values would move colours that lie within about 0.0001
# of the threshold to its other side, and the counts would no longer be the same.
_SRGB = np.minimum(np.arange(257), 255) / 255
_LINEAR = np.where(_SRGB <= 0.04045, _SRGB / 12.92, ((_SRGB + 0.055) / 1.055) ** 2.4)
_ROOT_STEPS = 4096
_ROOTS = np.cbrt(np.arange(_ROOT_STEPS + 2) / _ROOT_STEPS)
_EXACT_ROOTS_BELOW = 8 / _ROOT_STEPS


def distance(first: Colours, second: Colours, backdrop: Floats | None = None) -> Floats:
    """How far apart each pair of colours looks, where black to white is 1.

    Translucent colours need the RGB `backdrop` they are seen against.
    """
    cones = _cone_responses(_linear_rgb(first, backdrop))
    other = _cone_responses(_linear_rgb(second, backdrop))
    long, medium, short = cones - other
    green_red = 1.9779984951 * long - 2.4285922050 * medium + 0.4505937099 * short
    blue_yellow = 0.0259040371 * long + 0.7827717662 * medium - 0.8086757660 * short
    chroma: Floats = np.sqrt(green_red**2 + blue_yellow**2)
    return np.abs(_lightness(cones) - _lightness(other)) + chroma


def luma(rgb: Floats) -> Floats:
    """Rec. 601 brightness of gamma-encoded channels, or of differences between them."""
    brightness: Floats = rgb[0] * 0.29889531 + rgb[1] * 0.58662247 + rgb[2] * 0.11448223
    return brightness


def _linear_rgb(colours: Colours, backdrop: Floats | None) -> Floats:
    if backdrop is None:
        return _LINEAR.take([(colours >> shift) & 0xFF for shift in (0, 8, 16)])
    rgba = channels(colours)
    blended = (rgba[:3] * rgba[3] + backdrop[:, np.newaxis] * (255 - rgba[3])) / 255
    return _interpolate(_LINEAR, blended)


def _cone_responses(linear: Floats) -> Floats:
    red, green, blue = linear
    cones = np.array(
        [
            0.4122214708 * red + 0.5363325363 * green + 0.0514459929 * blue,
            0.2119034982 * red + 0.6806995451 * green + 0.1073969566 * blue,
            0.0883024619 * red + 0.2817188376 * green + 0.6299787005 * blue,
        ]
    )
    roots = _interpolate(_ROOTS, cones * _ROOT_STEPS)
    np.cbrt(cones, out=roots, where=cones < _EXACT_ROOTS_BELOW)
    return roots


def _lightness(cones: Floats) -> Floats:
    """OKLab's L with the toe correction, which keeps steps near black from being overrated."""
    plain = 0.2104542553 * cones[0] + 0.7936177850 * cones[1] - 0.0040720468 * cones[2]
    shifted = _TOE_K3 * plain - _TOE_K1
    corrected: Floats = (shifted + np.sqrt(shifted**2 + 4 * _TOE_K2 * _TOE_K3 * plain)) / 2
    return corrected


def _interpolate(table: Floats, positions: Floats) -> Floats:
    steps = positions.astype(np.intp)
    below = table.take(steps)
    return below + (table.take(steps + 1) - below) * (positions - steps)
