"""The Check view: what `d` and `D` mark is on its way to `rm`."""

import pytest

from tests.photos import photo, put
from tests.pilot import browsing
from tui_nav import Library


@pytest.fixture
def twice(tmp_path):
    """Two pictures, each with a copy in a backup."""
    for seed, name in enumerate(["a.jpg", "b.jpg"]):
        put(tmp_path / "backup" / name, put(tmp_path / name, photo(seed)))
    with Library.open(tmp_path) as library:
        library.index()
        yield library


async def test_the_check_view_marks_spare_copies_but_never_the_best(samples):
    async with browsing(samples) as user:
        await user.press("4")
        await user.sees("Near duplicates")
        await user.press("D")
        exact = set(user.model.state.marks)
        assert exact == set(samples.check().at_fault("exact"))
        assert len(exact) == 3
        await user.press("j enter d")
        assert set(user.model.state.marks) - exact == {user.shown[1]}


@pytest.mark.parametrize("keys", [("", "D q"), ("D", "q"), ("D", "y q")])
async def test_the_last_copy_is_not_printed_once_the_best_was_deleted(twice, tmp_path, keys):
    async with browsing(twice) as user:
        await user.open_check()
        await user.press(keys[0])
        (tmp_path / "a.jpg").unlink()
        await user.press(keys[1])
    assert user.app.return_value == [tmp_path / "backup/b.jpg"]
    assert "a.jpg" not in user.app.clipboard


async def test_resumed_spares_are_looked_at_again(twice, tmp_path):
    async with browsing(twice) as user:
        await user.open_check()
        await user.press("D")
    put(tmp_path / "b.jpg", photo(5))
    async with browsing(twice, resume=True) as user:
        await user.sees("Restored 2 marks")
        await user.press("q")
    assert user.app.return_value == [tmp_path / "backup/a.jpg"]


@pytest.mark.parametrize("key", "dD")
async def test_spares_do_not_join_other_marks_unasked(twice, tmp_path, key):
    async with browsing(twice) as user:
        await user.answer("/", "b.jpg !backup")
        await user.press("enter space escape")
        await user.open_check()
        await user.press(key)
        await user.sees("q would also print 1 other image")
        assert list(user.model.state.marks) == [tmp_path / "b.jpg"]
        await user.press(key)
        assert tmp_path / "backup/a.jpg" in user.model.state.marks


async def test_marks_that_cover_a_whole_group_are_warned_of(twice):
    async with browsing(twice) as user:
        await user.open_check()
        await user.press("enter enter d")
        assert "Every copy" not in user.text
        await user.press("space")
        await user.sees("Every copy of a picture is marked")


async def test_keep_holds_on_the_screens(twice, tmp_path):
    async with browsing(twice, keep=(str(tmp_path / "backup"),)) as user:
        await user.open_check()
        await user.press("D q")
    assert user.app.return_value == [tmp_path / "a.jpg", tmp_path / "b.jpg"]
