"""The Browse view, and the filter as it is typed."""

import pytest

from tests.photos import exif, picture, put
from tests.pilot import browsing
from tui_nav import Library
from tui_nav.browsing.state import Pane

SHOTS = {  # by name; the first three are a burst
    "2019/Rome/IMG_9.jpg": ("Canon EOS 5D", "2019:06:30 10:00:00"),
    "2019/Rome/IMG_10.jpg": ("Canon EOS 5D", "2019:06:30 10:00:00"),
    "2019/Rome/IMG_11.jpg": ("Canon EOS 5D", "2019:06:30 10:00:01"),
    "2019/Rome/phone/a.jpg": ("Caméra 2", "2019:06:30 09:00:00"),
    "2019/Zürich [b]/b.jpg": ("Caméra 2", "2019:07:01 23:59:59"),
    **{f"2020/{it}/c.jpg": ("Canon EOS 5D", f"2020:01:{it:02} 00:00:00") for it in range(1, 26)},
}
NAMES = list(SHOTS)


@pytest.fixture
def archive(tmp_path):
    for seed, (name, (camera, taken)) in enumerate(SHOTS.items()):
        block = exif("", camera.encode(), DateTimeOriginal=taken)
        put(tmp_path / name, picture(seed=seed, size=(16, 12)), exif=block)
    with Library.open(tmp_path) as library:
        library.index()
        yield library


def shown(user):
    return [str(it.relative_to(user.main._browser.library.root)) for it in user.shown]


def tree(user):
    lines = user.model.side
    return [(lines[at].name, lines[at].images) for at in range(1, len(lines))]


async def test_walking_through_folders_and_days(archive, tmp_path):
    async with browsing(archive, size=(80, 24)) as user:
        await user.press("5")
        assert shown(user) == NAMES[: len(user.shown)]
        assert tree(user) == [("2019", 5), ("2020", 25)]
        await user.press("down right")
        assert tree(user) == [("2019", 5), ("Rome", 4), ("Zürich [b]", 1), ("2020", 25)]
        assert "Zürich [b]" in user.text
        await user.press("o")
        assert shown(user) == [NAMES[3], *NAMES[:3], NAMES[4]]
        assert [(it.title, len(it.indexes)) for it in user.model.images.headings] == [
            ("Sun 30 Jun 2019", 4),
            ("Mon 1 Jul 2019", 1),
        ]
        assert "Mon 1 Jul 2019" in user.text
        await user.press("]")
        assert user.current.name == "b.jpg"
        await user.press("[ right right space O")
        assert shown(user) == [NAMES[4], *NAMES[2::-1], NAMES[3]]
        assert user.current.name == "IMG_10.jpg"

        # A file that goes hands the cursor to the next, and one that comes takes its place.
        put(tmp_path / "2019/Rome/IMG_12.jpg", tmp_path / NAMES[2])
        (tmp_path / NAMES[1]).unlink()
        await user.index(archive)
        assert user.current.name == "IMG_9.jpg"
        assert user.shown[1].name == "IMG_12.jpg"

        await user.press("tab G right G")
        assert shown(user) == [NAMES[-1]]
        await user.pilot.click("FolderPane", offset=(5, 18))
        await user.until(lambda: shown(user) == [NAMES[-3]])
        await user.press("left left q")
        assert tree(user)[-1] == ("2020", 25)
    assert user.app.return_value == [tmp_path / NAMES[1]]


async def test_the_filter_follows_completes_and_gives_way_to_neighbors(archive):
    async with browsing(archive) as user:
        await user.press("5 G /")
        await user.sees("camera: lens:")
        await user.pilot.press(*"cam", "tab")
        await user.sees("Canon EOS 5D (28)  Caméra 2 (2)")
        assert user.model.state.filter == ""
        await user.press("tab tab")
        assert user.main.prompt.value == 'camera:"Caméra 2"'
        assert shown(user) == NAMES[3:5]  # the chosen folder has none, so its parent stands in
        await user.pilot.press(*" date:2019-", "tab", "enter")
        assert user.model.state.filter == 'camera:"Caméra 2" date:2019-06'
        assert tree(user) == [("2019", 1), ("Rome", 1), ("phone", 1)]

        await user.press("b")
        assert (user.model.state.filter, user.model.state.pane) == ("", Pane.IMAGES)
        assert shown(user) == [NAMES[3]]
        await user.press("escape")
        assert user.model.state.filter.startswith("camera:")
        await user.press("escape / r o m")
        await user.until(lambda: user.model.state.filter == "rom")
        await user.press("escape")
        assert (user.model.state.filter, user.model.images.count) == ("", 25)

        await user.answer("/", "iso:x")
        assert "is no number" in user.text
        await user.pilot.press("ctrl+u", *"cam:x", "enter")
        assert "no such field as 'cam'" in user.text


async def test_one_folder_needs_no_tree(archive, tmp_path):
    with Library.open(tmp_path / "2020/1") as library:
        library.index()
        async with browsing(library) as user:
            await user.press("5 tab escape enter")
            assert user.model.state.zoom
            assert user.model.side is None


async def test_a_list_opens_in_its_own_order(archive, tmp_path):
    names = [NAMES[7], NAMES[0], NAMES[4], NAMES[1]]
    with Library.open(tmp_path / it for it in names) as library:
        library.index()
        async with browsing(library) as user:
            assert shown(user) == names
            await user.press("O")
            assert shown(user) == names[::-1]
            await user.press("1 o O")
            assert shown(user) == [NAMES[7], NAMES[4], NAMES[1], NAMES[0]]
            await user.press("b")
            assert (shown(user), user.current) == (names[::-1], tmp_path / NAMES[7])
