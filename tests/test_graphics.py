"""From pixels to blocks, Kitty graphics and Sixel."""

import base64
import io
import re

import numpy as np
import pyte
import pytest
from PIL import Image

from tui_nav.graphics import kitty
from tui_nav.graphics.blocks import Blocks
from tui_nav.graphics.fitted import FittedPicture, fit
from tui_nav.graphics.palette import quantize
from tui_nav.graphics.printing import print_pictures
from tui_nav.graphics.replies import ReplyFilter
from tui_nav.graphics.sample_card import sample_card
from tui_nav.graphics.terminal import Terminal


def shown(text, columns=80, rows=30):
    screen = pyte.Screen(columns, rows)
    pyte.Stream(screen).feed(text.replace("\n", "\r\n"))
    return screen


def error(image, original):
    return np.abs(np.asarray(image.convert("RGB"), int) - np.asarray(original))


def decode_sixel(sequence):
    """Decode as strictly as xterm: defining a color does not select it."""
    width, height, body = re.search(r'"1;1;(\d+);(\d+)(.*)\x1b', sequence).groups()
    pixels, colors, color, x, y = np.zeros((int(height), int(width), 3)), {}, 0, 0, 0
    for number, rgb, count, char in re.findall(r"#(\d+)(?:;2;([\d;]+))?|(?:!(\d+))?(.)", body):
        if rgb:
            colors[number] = [2.55 * int(share) for share in rgb.split(";")]
        elif number:
            color = colors[number]
        elif char in "$-":
            x, y = 0, y + 6 * (char == "-")
        else:
            rows = [y + bit for bit in range(6) if (ord(char) - 63) >> bit & 1]
            pixels[rows, x : (x := x + int(count or 1))] = color
    return Image.fromarray(pixels.round().astype(np.uint8))


@pytest.mark.parametrize(
    ("box", "glyph"), [((0, 10, 8, 16), "▃"), ((0, 0, 2, 16), "▎"), ((4, 0, 8, 8), "▝")]
)
def test_a_cell_gets_the_glyph_and_colors_of_its_edge(box, glyph):
    image = Image.new("RGB", (8, 16), "#0000c8")
    image.paste("#fa6400", box)
    cell = shown(Blocks(image, 1, 1, truecolor=True).lines[0]).buffer[0][0]
    assert (cell.data, cell.fg, cell.bg) == (glyph, "fa6400", "0000c8")


def test_a_plain_stretch_names_its_color_once_but_any_part_stands_alone():
    blocks = Blocks(Image.new("RGB", (50, 20), "#005f87"), 5, 1, truecolor=False)
    assert blocks.lines == ["\x1b[48;5;24m     "]
    assert blocks.run(0, 2, 4) == "\x1b[48;5;24m  "


def test_at_256_colors_a_dark_green_is_mixed_rather_than_turned_gray():
    forest = Image.new("RGB", (8, 16), "#284b28")
    cell = shown(Blocks(forest, 1, 1, truecolor=False).lines[0]).buffer[0][0]
    assert (cell.data, cell.fg) == ("▒", "005f00")


@pytest.mark.parametrize(
    ("size", "box"),
    [
        ((3, 2), (0, 0, 24, 8)),
        ((2000, 4000), (8, 0, 8, 8)),
        ((600, 100), (0, 6, 24, 2)),
        ((1, 9000), (11, 0, 1, 8)),
    ],
)
def test_a_thumbnail_stands_on_its_caption_and_keeps_its_shape(size, box):
    assert fit(size, 24, 8, (10, 20)) == box


def test_a_palette_leaves_no_bands_in_a_sky_and_keeps_a_small_vivid_detail():
    pixels = np.random.default_rng(0).integers(40, 140, (160, 240, 3), np.uint8)
    pixels[:80] = np.linspace((90, 140, 220), (150, 180, 240), 80)[:, None]
    pixels[120:126, 100:106] = 255, 0, 0
    errors = error(quantize(Image.fromarray(pixels), 128), pixels)
    assert errors[:76].max() <= 6
    assert errors[120, 100].max() <= 6


def test_a_gray_picture_keeps_every_level():
    ramp = Image.linear_gradient("L").convert("RGB")
    assert not error(quantize(ramp, 256), ramp).any()


@pytest.mark.parametrize("protocol", ["kitty", "iterm2", "sixel"])
def test_the_patches_of_a_large_picture_add_up_to_it(protocol):
    original = sample_card().resize((700, 360))
    picture = FittedPicture(original, 70, 18, Terminal(protocol))
    whole = Image.new("RGB", original.size)
    for patch in picture.patches:
        picture.encode(patch)
        if protocol == "sixel":
            part = decode_sixel(patch.data)
        else:
            part = Image.open(io.BytesIO(base64.b64decode(patch.data.split(":")[-1])))
        whole.paste(part, (patch.box.x * 10, patch.box.y * 20))
    assert len(picture.patches) == 4
    assert error(whole, original).mean() < 2


def test_kitty_gets_a_drawn_gradient_without_loss():
    drawing = Image.fromarray(np.dstack([*np.mgrid[:160, :240], np.zeros((160, 240))]).astype("B"))
    picture = FittedPicture(drawing, 24, 8, Terminal("kitty"))
    picture.encode(patch := picture.patches[0])
    assert not error(Image.open(io.BytesIO(base64.b64decode(patch.data))), drawing).any()


def test_the_terminal_is_told_to_free_the_least_recently_shown_picture():
    store, half = kitty.ImageStore(tmux=False), kitty.MOST_PIXELS // 2
    first, second = (store.add(key, "AAAA", half, (1, 1))[0] for key in "ab")
    assert store.find("a") == first
    assert f"a=d,d=I,i={second}," in store.add("c", "AAAA", half, (1, 1))[1]
    assert store.find("b") is None


def test_replies_are_found_wherever_the_input_is_cut():
    data = b"a\x1b[A\x1bP>|kitty(0.35)\x1b\\\x1b_Gi=1;OK\x1b\\b\x1b[6;20;10t\x1b[?62;4cq"
    for cut in range(len(data)):
        reply_filter = ReplyFilter()
        (keys, replies), (more_keys, more_replies) = (
            reply_filter.feed(data[:cut]),
            reply_filter.feed(data[cut:]),
        )
        assert keys + more_keys == b"a\x1b[Abq"
        assert len(replies + more_replies) == 4


def test_printed_pictures_wrap_and_stand_above_their_captions(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("LINES", "30")
    colors = ["ff0000", "00ff00", "0000ff"]
    pictures = [(Image.new("RGB", (30, 20), f"#{color}"), color * 5) for color in colors]
    print_pictures(Terminal(), pictures, output := io.StringIO())
    screen = shown(output.getvalue(), 60)
    for color, (x, y) in zip(colors, [(0, 8), (26, 8), (0, 18)], strict=True):
        assert screen.display[y][x : x + 24] == (color * 4)[:23] + "…"
        assert screen.buffer[y - 1][x].bg == screen.buffer[y - 8][x + 23].bg == color
