"""Deep gray, label masks and transparency stay visible, in pixels and in thumbnails."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.test_decoding import encode, quadrants, shows_quadrants
from tui_nav.imaging.decode import decode
from tui_nav.imaging.display import fit, open_thumbnail, thumbnail

RAMP = np.tile(np.linspace(0, 1, 256), (16, 1))


def shown(values, format="PNG"):
    image = decode(encode(Image.fromarray(values), format), None).image
    return np.asarray(image.convert("L"), int)


@pytest.mark.parametrize(
    ("format", "dtype", "low", "high"),
    [
        ("PNG", "u2", 0, 65535),
        ("PNG", "u2", 0, 4095),
        ("PPM", "u2", 0, 1023),
        ("TIFF", ">u2", 30_000, 31_000),
        ("TIFF", "i4", -1000, 3000),
        ("TIFF", "f4", 0, 1),
        ("TIFF", "f4", 0.5, 80),
        ("TIFF", "f4", 0, 0.001),
    ],
)
def test_deep_gray_fills_the_visible_range(format, dtype, low, high):
    values = (low + RAMP * (high - low)).astype(dtype)
    assert np.allclose(shown(values, format), RAMP * 255, atol=1.5)


def test_deep_gray_that_uses_its_range_is_not_stretched():
    assert np.allclose(shown((RAMP * 32768).astype("u2")), RAMP * 128, atol=1.5)


@pytest.mark.parametrize(
    ("dtype", "gap"), [("u2", 65535), ("f4", np.nan), ("f4", np.inf), ("f4", -3.4e38)]
)
def test_gaps_in_a_depth_map_do_not_hide_the_rest(dtype, gap):
    values = (RAMP * 4000).astype(dtype)
    values[0] = gap
    assert np.allclose(shown(values, "TIFF")[1:], RAMP[1:] * 255, atol=1.5)


def mask(labels, dtype="u1"):
    return np.array(labels, dtype).repeat(24, axis=0).repeat(24, axis=1)


@pytest.mark.parametrize("mode", ["L", "P", "RGB", "I;16"])
def test_labels_are_told_apart(mode):
    image = Image.fromarray(mask([[0, 1], [2, 3]])).convert(mode)
    levels = np.unique(decode(encode(image, "PNG"), 256).image)
    assert list(levels) == [0, 85, 170, 255]


def test_masks_of_one_shape_and_different_classes_differ():
    grays = [shown(mask([[0, label]])).max() for label in (1, 2, 3, 7)]
    assert min(grays) > 50
    assert len(set(grays)) == 4


def test_a_small_object_in_a_mask_with_an_unlabeled_border_is_visible():
    values = np.zeros((400, 400), "u1")
    values[100:112, 100:112] = 255
    values[102:110, 102:110] = 1
    assert shown(values)[105, 105] > 50


NOISE = np.random.default_rng(0).random(RAMP.shape)


@pytest.mark.parametrize(
    "values",
    [NOISE * 4, NOISE > 0.99, RAMP * 20, RAMP * 3 + NOISE * 0.4, RAMP * 0 + 2],
    ids=["noise", "hot pixels", "smooth shading", "dark photo", "flat"],
)
def test_a_dark_picture_stays_dark(values):
    values = values.astype("u1")
    assert np.array_equal(shown(values), values)


@pytest.mark.parametrize("edge", [None, 100])
def test_hidden_pixels_count_for_nothing(edge):
    def with_hidden(color):
        image = Image.new("RGBA", (400, 400), (*color, 0))
        image.paste((200, 0, 0, 255), (101, 101, 299, 299))
        return decode(encode(image, "PNG"), edge).image

    assert with_hidden((0, 255, 0)).mode == "RGBA"
    assert with_hidden((0, 255, 0)) == with_hidden((0, 0, 255))


def test_an_unused_alpha_channel_is_dropped():
    assert decode(encode(quadrants().convert("RGBA"), "PNG"), 256).image.mode == "RGB"


def test_a_large_palette_picture_is_reduced_without_seams():
    picture = decode(encode(quadrants((2600, 2000)).quantize(4), "GIF"), 260)
    assert picture.image == quadrants((260, 200))


@pytest.mark.parametrize("ink", ["black", "white"])
def test_line_art_stands_out_from_its_backdrop(ink):
    art = Image.new("RGBA", (64, 64))
    ImageDraw.Draw(art).line((0, 32, 64, 32), ink, width=4)
    small = open_thumbnail(thumbnail(decode(encode(art, "PNG"), 256).image)).convert("L")
    assert abs(small.getpixel((32, 32)) - small.getpixel((32, 8))) > 180


def test_thumbnails_shrink_but_never_grow_or_vanish():
    small = open_thumbnail(thumbnail(quadrants((900, 600))))
    assert small.size == (256, 171)
    assert shows_quadrants(small)
    assert fit(quadrants(), (500, 500)).size == (96, 64)
    assert fit(quadrants((20_000, 10)), (100, 100)).size == (100, 1)
