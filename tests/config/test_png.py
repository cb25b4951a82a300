import random
import struct
import zlib
from contextlib import suppress

import numpy as np
import pytest

from storyshot import StoryshotError, png

PIXELS = np.random.default_rng(1).integers(0, 256, (5, 7, 4), dtype=np.uint8)
IMAGE = png.with_text(png.encode(PIXELS), b"about")
READERS = (png.image_digest, png.decode, png.text, png.size)


def assemble(chunks):
    parts = (
        len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4) for kind, body in chunks
    )
    return IMAGE[:8] + b"".join(parts)


def chunks_of(image):
    return [(kind, bytes(body)) for kind, body in png._chunks(image, "a.png")]


def test_the_description_changes_neither_pixels_nor_digest():
    other, bare = png.with_text(IMAGE, b"other"), png.with_text(IMAGE, None)
    assert (png.text(IMAGE), png.text(other), png.text(bare)) == (b"about", b"other", None)
    assert png.image_digest(IMAGE) == png.image_digest(other) == png.image_digest(bare)
    assert png.image_digest(IMAGE) != png.image_digest(png.encode(PIXELS[::-1]))
    assert np.array_equal(png.decode(other), PIXELS)
    assert png.size(IMAGE) == (7, 5)


def test_every_truncation_and_every_flipped_byte_is_refused():
    for at in range(len(IMAGE)):
        for damaged in (IMAGE[:at], IMAGE[:at] + bytes([IMAGE[at] ^ 1]) + IMAGE[at + 1 :]):
            with pytest.raises(StoryshotError, match=r"a\.png is .*Restore it"):
                png.image_digest(damaged, "a.png")


def test_damage_under_valid_checksums_raises_nothing_else():
    seeded = random.Random(1)
    kinds = b"IHDR PLTE tRNS IDAT iCCP zTXt iTXt gAMA cHRM sRGB pHYs eXIf acTL fcTL fdAT".split()
    survivors = 0
    for _ in range(600):
        chunks = chunks_of(IMAGE)
        at = seeded.randrange(len(chunks) - 1)
        kind, body = chunks[at][0], bytearray(chunks[at][1])
        body[seeded.randrange(len(body))] = seeded.choice([0, 1, 2, 3, 4, 8, 16, 255])
        match seeded.randrange(3):
            case 0:
                chunks[at] = kind, bytes(body)
            case 1:
                chunks.insert(
                    at + 1, (seeded.choice(kinds), seeded.randbytes(seeded.choice([0, 1, 4, 13, 26])))
                )
            case 2:
                del chunks[at]
        image = assemble(chunks)
        with suppress(StoryshotError):
            png.text(image)
        with suppress(StoryshotError):
            assert png.decode(image).shape == (*png.size(image)[::-1], 4)
            survivors += 1
    assert 0 < survivors < 600


def test_a_huge_image_is_refused_before_it_is_decoded():
    (kind, header), *rest = chunks_of(IMAGE)
    with pytest.raises(StoryshotError, match="over the limit"):
        png.decode(assemble([(kind, struct.pack(">II", 10**5, 10**5) + header[8:]), *rest]))


def test_a_description_cannot_unpack_without_end():
    assert len(png.text(png.with_text(IMAGE, bytes(2 * png.MAX_TEXT_BYTES)))) == png.MAX_TEXT_BYTES


@pytest.mark.parametrize("read", READERS)
def test_an_lfs_pointer_says_how_to_fetch_it(read):
    with pytest.raises(StoryshotError, match="git lfs pull"):
        read(b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n")
