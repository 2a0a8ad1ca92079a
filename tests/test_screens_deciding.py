"""Deciding in the Check view: how findings are laid out and told, and the remembered answers."""

import json
import os
import random
import re

import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageOps
from PIL.ExifTags import GPS, IFD, Base

from tests.photos import check, fill, listed, photo, put
from tests.pilot import browsing
from tui_nav import Library
from tui_nav.browsing.groups import GroupPager, Groups
from tui_nav.browsing.listing import Listing, Shape

SMALL = 80, 24


def save(path, seed):
    return put(path, photo(seed, (96, 72)))


@pytest.fixture
def mess(tmp_path, monkeypatch):
    """A broken file, a copied folder, two exact groups, one of them large, and a near one."""
    monkeypatch.setenv("TUI_NAV_CACHE", str(tmp_path.parent / "mess-cache"))  # compared only once
    root = tmp_path / "mess"
    put(root / "mail/empty.jpg", b"")
    for seed in 1, 2:
        put(root / f"backup/{seed}.png", save(root / f"rome/{seed}.png", seed=seed))
    put(root / "mail/cat.png", save(root / "pets/cat.png", seed=3))
    for number in range(30):
        save(root / f"zoo/{number:02}.png", seed=4)
    exif = Image.Exif()
    exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = "2019:06:01 12:00:00"
    exif.get_ifd(IFD.GPSInfo)[GPS.GPSLatitudeRef] = "N"
    put(root / "pets/dog.jpg", photo(), quality=95, exif=exif)
    put(root / "mail/dog.jpg", photo(), quality=40)
    save(root / "mail/own.png", seed=5)
    os.utime(root / "mail/cat.png", (2e9, 2e9))
    with Library.open(root) as library:
        library.index()
        yield library


def marked(user, library):
    return sorted(str(it.relative_to(library.root)) for it in user.model.state.marks)


async def test_each_kind_is_told_filtered_and_marked(mess):
    async with browsing(mess, SMALL) as user:
        await user.open_check()
        await user.press("D")
        assert marked(user, mess) == ["mail/empty.jpg"]
        await user.press("j")
        assert "backup/" in user.text
        await user.press("enter d")
        assert marked(user, mess) == ["backup/1.png", "backup/2.png", "mail/empty.jpg"]
        await user.press("enter")
        assert user.folders == ["rome", "backup"] * 2
        await user.press("escape u tab j enter")
        assert user.folders == ["pets", "mail"]
        await user.press("pagedown G")
        assert "–30 of 30" in user.text
        assert (user.model.images.number, user.model.images.pages) == (2, 2)
        await user.press("tab j")
        for words in "quality 40, not 95", "no date", "no location", "smaller":
            await user.sees(words)
        await user.press("D")
        assert marked(user, mess) == ["mail/dog.jpg"]
        for text, kinds in ("mail", "BEN"), ("*.png", "CE"), ("width:1..", "CEN"):
            await user.answer("/", text)
            rows = user.model.side.rows
            assert (
                "".join(title[0] for title, count in rows if count not in ("not run", "…")) == kinds
            )
        await user.answer("/", "empty")
        await user.press("d")
    async with browsing(mess, resume=True) as user:
        await user.press("q")
    assert [it.name for it in user.app.return_value] == ["dog.jpg", "empty.jpg"]


async def test_keeping_holds_for_the_next_key_and_for_check(mess, command):
    root = mess.root
    async with browsing(mess, SMALL) as user:
        await user.open_check()
        await user.press("j j enter d l u K escape")
        assert not user.main._browser.marked()
        await user.press("d")
        assert marked(user, mess) == ["pets/cat.png"]
        assert "pets/cat.png" in listed(root)
        await user.press("K")
        assert not [it for it in listed(root) if it.startswith("mail")]
        await user.press("K d")
        assert marked(user, mess) == ["mail/cat.png"]
        await user.press("tab k enter enter l K")
        assert (user.current, "Exact duplicates · " in user.text) == (root / "backup/1.png", True)
        await user.press("K")
        assert (user.current, "Copied folders · " in user.text) == (root / "backup/1.png", True)
    assert [(it.folder.name, it.inside.name) for it in check(root).folders] == [("rome", "backup")]
    assert "kept 1 file or folder" in command("check", root, "--only", "exact", "--paths").err


async def test_a_dismissed_finding_is_known_by_content_and_can_be_taken_back(mess, command):
    root = mess.root
    async with browsing(mess, SMALL) as user:
        await user.open_check()
        await user.press("x d x x x x")
        assert not marked(user, mess)
    (root / "mail").rename(root / "post")
    done = command("check", root)
    assert (done.status, b"Passed over 5 findings" in done.out) == (0, True)
    assert json.loads(command("check", root, "--json").out)["dismissed"] == 5
    assert not listed(root)
    put(root / "post/dog.png", Image.open(root / "pets/dog.jpg"))
    assert [len(it.paths) for it in check(root).duplicates] == [3]
    mess.index()
    async with browsing(mess, SMALL) as user:
        await user.open_check()
        await user.press("j j enter l x")
        await user.sees("It is back under Copied folders")
    assert len(check(root).dismissed) == 3
    assert "backup/1.png" in listed(root)


async def test_twins_are_never_marked_and_labels_are_sought_when_chosen(tmp_path):
    root = fill(tmp_path / "set", each=8)
    (root / "red/red0.png").rename(root / "blue/stray.png")
    whole = put(root / "whole.png", photo(1, (400, 300)))
    put(root / "crop.png", Image.open(whole).crop((0, 60, 300, 300)))
    with Library.open(root) as library:
        library.index()
        async with browsing(library, SMALL) as user:
            await user.press("4")
            await user.until(lambda: ("Twins", 1) in user.model.side.rows)
            await user.press("k")
            await user.sees("cropped to 60%")
            await user.press("d D j j")
            assert not user.model.state.marks
            assert user.model.side.rows[-1] == ("Wrong labels", "not run")
            await user.press("enter")
            await user.sees("→ red")
            assert (user.current.name, "Judged by look" in user.text) == ("stray.png", True)
            await user.press("x")
        assert not library.check(only="labels").labels
        (root / "blue/stray.png").rename(root / "green/stray.png")
    assert [it.label for it in check(root, only="labels").labels] == ["green"]


def test_what_was_done_to_a_picture_is_spelled_out(library, tmp_path):
    original = photo(1, (400, 300))
    marked = original.copy()
    marked.paste("white", (330, 260, 390, 290))
    made = {
        "cropped to 60%": original.crop((0, 60, 300, 300)),
        "has a border": ImageOps.expand(original, 30, "white"),
        "mirrored": ImageOps.mirror(original),
        "turned 90°": original.rotate(90, expand=True),
        "stretched by 33%": original.resize((400, 400)),
        "20% darker": original.point(lambda it: round(it * 0.8)),
        "black and white": original.convert("L"),
        "softer": original.filter(ImageFilter.GaussianBlur(3)),
        "differs at the bottom right": marked,
    }
    first = put(tmp_path / "first.png", original)
    for words, picture in made.items():
        said = library.differences(put(tmp_path / "second.png", picture), first)
        assert [it for it in said if not re.search(r"×|B (larg|small)er", it)] == [words]
    light, *chroma = (np.array(it) for it in original.convert("YCbCr").split())
    grain = np.random.default_rng(0).normal(0, 12, (2, *light.shape))
    planes = np.dstack([light, *(chroma + grain)]).clip(0, 255).astype(np.uint8)
    grainy = Image.frombytes("YCbCr", original.size, planes.tobytes()).convert("RGB")
    # Compression takes the grain out of the colors.
    grainy.save(tmp_path / "plain.jpg", quality=40)
    said = library.differences(tmp_path / "plain.jpg", put(tmp_path / "grainy.png", grainy))
    assert said[0] == "same view"
    put(tmp_path / "copy.xmp", "notes")
    said = library.differences(put(tmp_path / "copy.png", first), first)
    assert said == ["same bytes", "has its .xmp"]


def test_no_page_splits_a_group_and_every_image_can_be_reached(library):
    chance = random.Random(1)
    for _ in range(80):
        sizes = chance.choices([1, 2, 2, 2, 3, 5, 9, 40], k=chance.randint(1, 9))
        groups = Groups.of_sizes(sizes)
        shape = groups.snug(Shape(chance.randint(2, 6), chance.randint(1, 4)))
        pager = GroupPager(Listing(library, "", range(sum(sizes))), shape, groups=groups)
        for number, size in enumerate(sizes):
            pagers = list(map(pager.at, groups[number]))
            assert len({it.page for it in pagers}) == 1
            for it in pagers:
                assert it.index in it.shown
                assert len(it.lines) <= shape.lines
                assert max(map(len, it.lines)) <= shape.columns
                assert size > shape.size or set(groups[number]) <= set(it.shown)
        assert pager.turned(1).page == min(1, pager.pages - 1)
