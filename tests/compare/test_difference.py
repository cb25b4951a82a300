import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from storyshot.compare import compare, draw
from tests.compare.images import filled

RED = (255, 0, 0, 255)

law = settings(max_examples=60, deadline=None, derandomize=True)
sides = st.integers(1, 10)
images = arrays(np.uint8, st.tuples(sides, sides, st.just(4)))
thresholds = st.floats(0, 1)


@pytest.mark.parametrize(
    ("old", "new"), [("white", "#f3f4f6"), ("#111827", "#1f2937"), ("#3b82f6", "#2563eb"), ("#fff", "#fff0")]
)
def test_a_changed_colour_token_is_caught_by_default(old, new):
    assert compare(filled(8, 8, old), filled(8, 8, new)).diff_pixels == 64


def test_a_step_nobody_can_see_passes_by_default():
    before, after = filled(8, 8), filled(8, 8, "#fefefe")
    assert compare(before, after).diff_pixels == 0
    assert compare(before, after, threshold=0).diff_pixels == 64


def test_a_recoloured_border_is_caught_by_default_but_mostly_excused_as_antialiasing():
    def button(border):
        page = filled(140, 60)
        page[10:50, 10:130] = filled(120, 40, border)
        page[11:49, 11:129] = filled(118, 38, "#111827")
        return page

    assert compare(button("red"), button("green")).diff_pixels == 316
    assert compare(button("red"), button("green"), ignore_antialiasing=True).diff_pixels == 8


def test_a_size_change_counts_the_pixels_that_only_one_image_has():
    wide, tall = filled(3, 1), filled(1, 2)
    difference = compare(wide, tall)
    assert difference.size_changed
    assert difference.mask.tolist() == [[False, True, True], [True, False, False]]
    assert np.array_equal((draw(wide, tall, difference) == RED).all(axis=2), difference.mask)


@pytest.mark.parametrize(
    ("box", "left"), [((-2, -2, 4, 4), 96), ((8, 8, 50, 50), 96), ((-9, -9, 4, 4), 100), ((3, 3, 0, 5), 100)]
)
def test_only_the_part_of_a_box_inside_the_image_is_ignored(box, left):
    assert compare(filled(10, 10), filled(10, 10, "black"), ignore=[box]).diff_pixels == left


def test_read_only_and_strided_arrays_are_accepted():
    before = filled(6, 4)[::-1, ::2]
    after = np.broadcast_to(np.uint8(0), before.shape)
    assert compare(before, after, ignore_antialiasing=True).diff_pixels == 12


def test_a_very_tall_page_needs_little_more_memory_than_its_masks():
    before, after = (np.full((10_000, 1280, 4), shade, dtype=np.uint8) for shade in (255, 200))
    tracemalloc.start()
    try:
        difference = compare(before, after, ignore_antialiasing=True, window_size=16)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert difference.diff_pixels == 256
    assert peak < 2 * difference.mask.nbytes + 8_000_000


@law
@given(images, thresholds)
def test_an_image_equals_itself(image, threshold):
    difference = compare(image, image.copy(), threshold=threshold)
    assert (difference.diff_pixels, difference.size_changed) == (0, False)


@law
@given(images, images, thresholds, st.booleans())
def test_the_order_of_the_images_does_not_matter(first, second, threshold, ignore_antialiasing):
    options = {"threshold": threshold, "ignore_antialiasing": ignore_antialiasing}
    assert np.array_equal(compare(first, second, **options).mask, compare(second, first, **options).mask)


@law
@given(images, images, thresholds, thresholds)
def test_a_looser_threshold_never_finds_more(before, after, one, other):
    strict, loose = (compare(before, after, threshold=value).mask for value in sorted([one, other]))
    assert not (loose & ~strict).any()


@law
@given(images, images)
def test_every_differing_pixel_is_either_counted_or_excused(before, after):
    lenient = compare(before, after, ignore_antialiasing=True)
    assert np.array_equal(lenient.mask ^ lenient.antialiased, compare(before, after).mask)
    assert not (lenient.mask & lenient.antialiased).any()


@law
@given(images, images, sides)
def test_no_option_hides_a_size_change(before, after, window_size):
    difference = compare(before, after, threshold=1, window_size=window_size, ignore=[(0, 0, 99, 99)])
    assert (difference.diff_pixels > 0) == difference.size_changed == (before.shape != after.shape)
