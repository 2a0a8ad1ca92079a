"""One file stands for its exact copies and known spares, but for Browse and the commands."""

import os

import pytest

from tests.photos import photo, put
from tests.pilot import browsing
from tui_nav import Library, forget

KEPT = ["2019/trip/a.jpg", "b.jpg", "c.jpg", "d.jpg"]


@pytest.fixture
def copied(tmp_path):
    for seed, name in enumerate(KEPT):
        put(tmp_path / name, photo(seed), quality=95)
    os.utime(put(tmp_path / "backup/a.jpg", tmp_path / KEPT[0]), (1, 1))
    put(tmp_path / "2019/trip/a (1).jpg", tmp_path / KEPT[0])
    put(tmp_path / "b small.jpg", photo(1).reduce(2), quality=80)
    with Library.open(tmp_path) as library:
        library.index()
        yield library


async def test_copies_appear_once_with_their_count(copied, tmp_path):
    def shown():
        items = (item for line in user.model.images.lines for _, item in line)
        return {str(it.path.relative_to(tmp_path)): it.copies for it in items}

    once = dict(zip(KEPT, [3, 1, 1, 1], strict=True))
    async with browsing(copied) as user:
        assert shown() == once | {"b small.jpg": 1}
        assert "×3" in user.text
        await user.press("4")
        await user.sees("Near duplicates")
        for key in "123":
            await user.press(key)
            assert shown() == once | {"b.jpg": 2}
        await user.answer("/", "backup")
        assert shown() == {"backup/a.jpg": 3}
        await user.press("escape 5")
        assert list(shown().values()) == [1] * 7
        await user.press("enter G t space s")
        assert list(user.model.state.marks) == [tmp_path / KEPT[0]]
        assert shown().keys() == set(KEPT[1:])

        (tmp_path / "b.jpg").unlink()  # its spare is then all that is left of the picture
        await user.index(copied)
        await user.press("3 r")
        assert shown()["b small.jpg"] == 1


def test_a_hunt_offers_no_copy_of_what_it_has_shown(copied, tmp_path):
    copied.check()
    with Library.open(tmp_path) as later:
        hunt, offered = later.hunt(seed=0), []
        while screen := hunt.screen(3):
            offered += screen
            hunt.pick(None)
        assert sorted(offered) == [tmp_path / it for it in KEPT]
        assert len(later.find(colors="gray")) == 7
    forget(tmp_path)
    assert not copied.catalog.snapshots.paths()


async def test_nor_does_it_once_a_better_copy_has_arrived(tmp_path):
    for seed in range(40):
        put(tmp_path / f"backup/{seed}.png", photo(seed, (32, 24)))
    with Library.open(tmp_path) as library:
        library.index()
        async with browsing(library, size=(60, 20)) as user:
            await user.press("3")
            first = {it.name for it in user.shown}
            await user.press("x")
            for name in first:
                put(tmp_path / name, tmp_path / "backup" / name)
            await user.index(library)
            await user.press("x")
            assert user.shown
            assert first.isdisjoint(it.name for it in user.shown)
