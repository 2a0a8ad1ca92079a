"""Emptying the folder of what was set aside loses nothing that the user was not told of."""

import pytest

from tests.photos import put, save
from tests.pilot import browsing
from tests.test_actions import listed, tree
from tui_nav import Library

pytestmark = pytest.mark.usefixtures("one_worker")


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "photos"
    for number in range(4):
        put(root / f"backup/{number}.png", save(root / f"trip/{number}.png", seed=number))
    return root


@pytest.fixture
def library(root):
    with Library.open(root) as library:
        yield library


async def mark_the_first_kind(user):
    await user.press("4")
    await user.sees("can be freed")
    await user.press("D")


async def test_spares_that_change_under_the_dialog_stay(root, library):
    library.index()
    async with browsing(library, size=(80, 24)) as user:
        await mark_the_first_kind(user)
        await user.press("e a")
        assert "Set aside 4 images" in user.text
        (root / "trip/0.png").unlink()
        save(root / "backup/1.png", seed=9)
        put(root / "backup/2.xmp", "five stars")
        before = tree(root)
        await user.press("enter")
        assert "Left out 3 files that are no spare now" in user.text
        assert tree(root) == before
        await user.press("enter")
        await user.sees("Set aside 1 image. U undoes it")
        assert listed(root / "backup") == "0.png 1.png 2.png 2.xmp"
        assert not user.model.state.marks  # or a later check would say so, over other news
        await user.press("U")
        await user.sees("Enter undo it")
        await user.press("enter")
        await user.sees("put 1 file back")
        assert tree(root) == before


async def test_a_command_gets_no_file_that_has_stopped_being_a_spare(root, library):
    library.index()
    async with browsing(library) as user:
        await mark_the_first_kind(user)
        await user.press("e r r m enter")
        assert "Run rm on 4 images" in user.text
        (root / "trip/0.png").unlink()
        await user.press("enter")
        assert "Run rm on 3 images" in user.text
        assert len(tree(root)) == 7


async def test_a_broken_file_leaves_its_video_behind(root, library):
    put(root / "phone/live.jpg", b"")
    put(root / "phone/live.mov", "the only one")
    library.index()
    async with browsing(library) as user:
        await mark_the_first_kind(user)
        await user.press("e a")
        assert "1 broken file may be all that is left" in user.text
        await user.press("enter")
        await user.sees("rm -r ")
        assert listed(root / "phone") == "live.mov"


async def test_what_the_staying_copies_lack_is_told(root, library):
    for name in "backup/0.mov", "backup/0.xmp", "trip/0.xmp":
        put(root / name, "the same")
    library.index()
    async with browsing(library) as user:
        await user.press("5 enter space e a")
        assert "The copies that stay lack 1 of these companions" in user.text
        assert "Every copy" not in user.text
        save(root / "backup/0.png", seed=9)
        await user.press("enter")
        assert "Every copy of 1 picture" in user.text


async def test_a_tag_that_was_given_after_the_check_keeps_its_file(root, library):
    library.index()
    async with browsing(library) as user:
        await mark_the_first_kind(user)
        library.tag(root / "backup/0.png", "print")
        await user.press("u D")
        assert "Marked 3, and left out 1" in user.text
