"""Generated images for the comparator's tests."""

import numpy as np
from PIL import Image, ImageDraw


def filled(width, height, colour="white"):
    return np.array(Image.new("RGBA", (width, height), colour))


def shapes(rng, width, height, *, translucent=False):
    """Flat shapes with anti-aliased edges, as in a screenshot."""
    scale = 3

    def colour():
        return (*rng.integers(256, size=3).tolist(), int(rng.choice([0, 90, 255])) if translucent else 255)

    image = Image.new("RGBA", (width * scale, height * scale), colour())
    pen = ImageDraw.Draw(image)
    for shape in (pen.ellipse, pen.rectangle, pen.line) * 3:
        corners = np.sort(rng.integers(image.size, size=(2, 2)), axis=0)
        shape(corners.ravel().tolist(), fill=colour(), width=scale)
    return np.array(image.reduce(scale))


def noise(rng, width, height, *, translucent=False):
    pixels = rng.integers(256, size=(height, width, 4), dtype=np.uint8)
    if not translucent:
        pixels[..., 3] = 255
    return pixels


def few_colours(rng, width, height, *, translucent=False):
    """Full of ties in brightness. White at any alpha is as bright as white."""
    palette = [(0, 0, 0, 255), (3, 2, 4, 255), (128, 128, 128, 255), (255, 255, 255, 255)]
    if translucent:
        palette += [(255, 255, 255, 100), (0, 0, 0, 0), (9, 9, 9, 0)]
    return rng.choice(np.array(palette, dtype=np.uint8), size=(height, width))


def nudged(rng, pixels):
    """Colours moved by about as much as the default threshold allows."""
    steps = rng.integers(-3, 4, size=pixels.shape)
    steps[..., 3] *= pixels[..., 3] < 255
    return (pixels + steps).clip(0, 255).astype(np.uint8)


def shifted(rng, pixels):
    return np.roll(pixels, 1, axis=rng.integers(2))


def speckled(rng, pixels):
    return np.where(rng.random((*pixels.shape[:2], 1)) < 0.2, rng.permutation(pixels, axis=1), pixels)
