import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from storyshot.compare import content_box, regions
from tests.compare.images import filled


def mask_of(boxes):
    mask = np.zeros((200, 300), dtype=bool)
    for x, y, width, height in boxes:
        mask[y : y + height, x : x + width] = True
    return mask


def test_no_change_has_no_regions():
    assert regions(mask_of([])) == []


def test_nearby_pixels_share_a_region():
    assert regions(mask_of([(10, 10, 5, 8), (20, 12, 5, 8)])) == [(10, 10, 15, 10)]


def test_regions_come_in_reading_order():
    boxes = [(10, 12, 20, 10), (250, 10, 20, 10), (5, 60, 1, 1), (250, 60, 50, 140)]
    assert regions(mask_of(boxes)) == boxes


def test_past_the_limit_the_closest_areas_are_joined():
    mask = mask_of([(0, 0, 1, 1), (30, 0, 1, 1), (200, 0, 1, 1)])
    assert regions(mask, limit=2) == [(0, 0, 31, 1), (200, 0, 1, 1)]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(0, 299), st.integers(0, 199), st.integers(1, 30), st.integers(1, 30))),
    st.integers(1, 12),
)
def test_regions_are_tight_and_disjoint_and_cover_every_pixel(boxes, limit):
    mask = mask_of(boxes)
    found = regions(mask, limit=limit)
    assert len(found) <= limit
    assert not (mask & ~mask_of(found)).any()
    assert mask_of(found).sum() == sum(width * height for _, _, width, height in found)
    for x, y, width, height in found:
        part = mask[y : y + height, x : x + width]
        assert all(side.any() for side in (part[0], part[-1], part[:, 0], part[:, -1]))


def test_a_blank_image_has_no_content():
    assert content_box(filled(40, 30, "#111827")) is None


def test_content_in_the_corner_is_not_taken_for_the_background():
    page = filled(40, 30, "#111827")
    page[:5, :12] = 255
    assert content_box(page) == (0, 0, 12, 5)


def test_content_that_fills_most_of_the_page_is_not_taken_for_the_background():
    page = filled(40, 30)
    page[1:29, 2:38, :3] = 0
    assert content_box(page) == (2, 1, 36, 28)
