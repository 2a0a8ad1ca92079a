"""What the screens look like: frames, captions, the pyramid, and what a move must not repaint."""

import re
import sys
from pathlib import PurePath

import numpy as np
import pytest
from PIL import ExifTags, Image
from rich.cells import cell_len
from rich.style import Style
from textual.geometry import Region

from tests.photos import index, picture, save
from tests.pilot import browsing
from tests.terminal import FakeTerminal
from tui_nav import Library
from tui_nav.browsing.listing import Shape
from tui_nav.browsing.pyramid import screen_of
from tui_nav.search.arrays import normalized
from tui_nav.search.pyramid import Group, StoredSpace
from tui_nav.tui.cards import box_labels, short_name


def frames(user, corner):
    return len(re.findall(corner, user.text))


async def test_a_small_terminal_without_color_tells_all(originals, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with browsing(originals, size=(80, 24)) as user:
        assert "Arrows move ◄►" in user.text
        assert user.text.count("◄►") == 2
        assert user.text.count("· ") >= np.count_nonzero(user.model.side.counts == 0) > 0
        await user.press("enter space l space l v j")
        assert [frames(user, it) for it in ("▗▄{15}", "╔═+╗", "┏╍+┓")] == [1, 2, 3]
        assert all(f"{folder}/" in user.text for folder in user.folders if len(folder) < 9)
        assert user.text.count(user.current.suffix) == 1  # on the status line

        example = user.current
        await user.press("s")
        assert user.shown[:4] == [it.path for it in originals.find(like=example, limit=4)]
        assert frames(user, "╭─ best matches ─+╮") == 1
        assert (frames(user, "╭─ 16 images ─+╮"), frames(user, "╰─+╯")) == (4, 5)
        assert "examples" not in user.text
        await user.press("tab")
        assert "examples" in user.text


async def test_few_images_grow_and_no_room_is_kept_for_an_empty_tray(library):
    async with browsing(library, size=(160, 48)) as user:
        grid = user.main.panes.grid
        await user.press("3")
        assert grid.size.width == 160
        usual = next(grid.spots()).box
        await user.answer("/", "red0")
        assert next(grid.spots()).box.width > 3 * usual.width


async def test_the_viewer_has_the_fields_and_unreadable_files_give_way(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Model] = "Pinhole [b]3"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.ISOSpeedRatings] = 400
    picture().save(tmp_path / "a photo with a rather long name.jpg", exif=exif)
    (tmp_path / "empty.jpg").touch()
    with Library.open(tmp_path) as library:
        async with browsing(library, size=(80, 24), refresh=True) as user:
            await user.sees("1 unreadable")
            await user.press("i")
            assert "unreadable" not in user.text
            assert f"{user.model.item.entry.date:%Y-%m-%d}" in user.text.splitlines()[-2]
            for _ in ("beside the picture", "and below it"):
                assert all(fact in user.text for fact in ("Pinhole [b]3", "ISO 400", "1 of 1"))
                await user.press("+")


@pytest.fixture(scope="module")
def reds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reds")
    for seed in range(6):
        save(folder / f"red/red{seed}.png", (200, 30, 30), seed=seed)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TUI_NAV_CACHE", cache := str(tmp_path_factory.mktemp("cache")))
        index(folder)
    return folder, cache


@pytest.mark.parametrize("protocol", ["blocks", "kitty", "sixel"])
def test_moving_the_cursor_and_marking_repaint_no_picture(reds, protocol):
    folder, cache = reds
    command = [sys.executable, "-m", "tui_nav", folder, "--no-refresh"]
    with FakeTerminal(command, protocol, (80, 24), {"TUI_NAV_CACHE": cache}) as terminal:
        # The pictures are red, and nothing else has a red background but the diagram.
        def red_cells():
            lines = terminal.screen.buffer
            backs = (lines[y][x].bg for y in range(24) for x in range(24, 80))
            return sum(it != "default" and int(it[:2], 16) > 2 * int(it[2:4], 16) for it in backs)

        terminal.wait_for("red/red")
        terminal.press("enter")
        terminal.wait_for("Space mark")
        if protocol == "blocks":
            terminal.wait_until(lambda: red_cells() >= 6 * 16 * 6)
        else:
            terminal.wait_until(lambda: len(terminal.pictures) + len(terminal.sixels) >= 6)
        terminal.settle()
        before = len(terminal.output)
        terminal.press("space", "right", "down", "space")
        terminal.wait_for("2 marked")
        terminal.settle()
        sent = terminal.output[before:]
        assert not re.search(b"\x1b_G|\x1bP|" + "\U0010eeee".encode(), sent)
        backs = re.findall(rb"48;2;(\d+);(\d+)", sent)
        assert not [it for it in backs if int(it[0]) > 2 * int(it[1])]


@pytest.mark.parametrize("count", [1, 2, 5, 9, 16, 17, 37, 64, 100])
def test_every_image_of_a_pyramid_is_reached_and_none_is_lost_on_the_way_down(count):
    chance = np.random.default_rng(count)
    vectors = normalized(chance.normal(size=(count, 5)).astype(np.float32))
    top = Group(chance.permutation(count), StoredSpace(vectors))

    def walk(way, came_with, **options):
        screen = screen_of(way, **options)
        rows = {row for row, _ in screen}
        assert len({slot.position for _, slot in screen}) == len(screen)
        if len(way[-1].rows) >= 64 and not options["ranked"]:  # no frame stands half empty
            assert len(rows) == (16 if options["roomy"] else 8)
        assert came_with <= rows <= set(way[-1].rows)
        if options["ranked"]:
            assert next(it for it in top.rows if it in way[-1].rows) in rows
        for number, group in enumerate(way[-1].children):
            faces = {row for row, slot in screen if slot.group == number}
            assert set() < faces <= set(group.rows)
            rows |= walk([*way, group], faces, **options)
        return rows

    for ranked, roomy in np.ndindex(2, 2):
        assert walk([top], set(), ranked=bool(ranked), roomy=bool(roomy)) == set(range(count))


def test_a_large_group_is_shown_by_its_sketch_and_keeps_those_faces_when_opened():
    vectors = normalized(np.random.default_rng(0).normal(size=(6000, 5)).astype(np.float32))
    top = Group(np.arange(len(vectors)), StoredSpace(vectors))
    screen = screen_of([top], ranked=False, roomy=True)
    for number, group in enumerate(top.children):
        assert group.sketch is not group
        faces = [row for row, slot in screen if slot.group == number]
        assert [row in it.rows for row, it in zip(faces, group.children, strict=True)] == [True] * 4
        assert set(faces) < {row for row, _ in screen_of([top, group], ranked=False, roomy=True)}


def test_captions_and_shapes_fit():
    assert short_name(PurePath("train/stethoscope/n04317175_8152.jpg"), 17) == "stethoscope/…8152"
    for name in ("a.jpg", "写真/夕焼けの海.png", "a\x1b[31m/b\n.tif", "x" * 40 + "/1.jpeg"):
        for width in range(30):
            caption = short_name(PurePath(name), width)
            assert caption.isprintable()
            assert cell_len(caption) <= width
    assert all(Shape(7, 5).snug(count).size >= count for count in range(36))


def test_a_box_cuts_no_phrase():
    def words(width, title, footer=""):
        top, *_, foot = box_labels(Region(0, 0, width, 4), title, Style(), Style(), footer)
        return [it.text.plain.strip("╭╮╰╯─ ") for it in (top, foot)]

    assert words(20, "16 · animals: dogs, cats…") == ["16 · animals", "dogs, cats…"]
    assert words(20, "1,234 · motorcycles") == ["1,234", "motorcycles"]
    assert (
        words(34, "#1", "mirrored · 3×2, not 6×4 · quality 70")[1] == "mirrored · 3×2, not 6×4 · +1"
    )
