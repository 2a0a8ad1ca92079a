"""The keys of the screens, through Textual's Pilot."""

import json
import os

import pytest
from platformdirs import user_state_path
from xxhash import xxh3_64_hexdigest

from tests.photos import picture
from tests.pilot import browsing
from tui_nav import Library, TuiNavError
from tui_nav.browsing.views.similar import SimilarView
from tui_nav.tui.keys import KEYS


async def test_arrows_on_the_diagram_lead_to_sunsets_and_s_to_more_of_them(samples):
    async with browsing(samples, size=(80, 24)) as user:
        assert len(set(user.folders)) >= 5
        await user.press("right right right right right up up up up")
        assert "sunsets" in user.folders
        await user.sees("--region 11")
        await user.press("enter" + " l" * user.folders.index("sunsets") + " s p")
        assert user.folders[:6].count("sunsets") >= 2


async def test_wider_and_narrower_walk_the_tree_and_t_finds_an_image_in_it(originals):
    async with browsing(originals) as user:
        image = originals.find(filter=user.current.relative_to(originals.root).as_posix())[0]
        await user.press("t")
        assert user.current == image.path
        for key in (image.key, image.key[:-1]):
            assert user.model.side.key == key
            assert user.model.images.count == len(originals.find(region=key, limit=None))
            await user.press("[")
        await user.press("] ]")
        assert user.model.side.key == image.key


@pytest.mark.parametrize("tint", [(0, 0, 0), (9, 0, -14)])
async def test_every_region_of_a_gray_or_sepia_archive_can_be_reached(tmp_path, tint):
    for level in range(20, 230, 2):
        picture(tuple(level + part for part in tint), noise=0).save(tmp_path / f"{level}.png")
    with Library.open(tmp_path) as library:
        library.index()
        async with browsing(library, size=(160, 48)) as user:
            await user.press("t" + " H" * 8)
            seen = set()
            for _ in range(8):
                seen.update(user.shown)
                await user.press("L")
            assert len(seen) == len(library)


async def test_the_strip_leads_from_black_to_white(samples):
    async with browsing(samples, size=(80, 24)) as user:
        await user.press("j " * 6 + "h " * 5)
        dark = bytes.fromhex(user.model.item.entry.color[1:])
        await user.press("l " * 10)
        light = bytes.fromhex(user.model.item.entry.color[1:])
        assert max(dark) < 70 < 190 < min(light)
        assert max(max(color) - min(color) for color in (dark, light)) < 6


async def test_contains_finds_an_accent_that_the_median_ignores(photos):
    street = picture((120, 120, 120), size=(100, 100), noise=2)
    street.paste((250, 20, 250), (0, 0, 30, 30))
    street.save(photos / "car.png")
    with Library.open(photos) as library:
        library.index()
        async with browsing(library, size=(80, 24)) as user:
            await user.press("l l l l l j j j j a")
            assert user.current.name == "car.png"


async def test_feedback_searches_again_and_escape_steps_back(library):
    async with browsing(library) as user:
        await user.answer("c", "red")
        first = user.current
        await user.press("s p p")
        assert user.model.state.relevance.liked == (first,)
        before, second = user.shown, user.current
        await user.press("f G n r")
        assert second not in user.shown
        await user.sees("like 2 images")
        await user.press("tab f")
        assert user.model.state.relevance.liked == (first,)
        await user.press("escape g")
        assert user.shown == before
        await user.press("escape")
        await user.sees("red · 24 images")


async def test_the_pyramid_goes_down_to_single_images_and_back_up(originals):
    async with browsing(originals) as user:
        await user.press("2")
        top = user.shown
        await user.sees("the whole library · 296")
        await user.press("l j")
        chosen = user.current
        while not user.model.state.zoom:
            await user.press("enter")
            assert user.current == chosen
        assert len(user.model.state.of(SimilarView).trail) >= 2
        await user.press("escape" + " [" * 4)
        assert (user.shown, user.current) == (top, chosen)


async def test_a_hunt_keeps_its_picks_and_can_be_undone(samples):
    async with browsing(samples) as user:
        await user.press("3 l")
        first, pick = user.shown, user.current
        await user.press("enter")
        second = user.shown
        await user.press("x")
        assert not set(user.shown) & {*first, *second}
        await user.press("tab space tab escape escape")
        assert (user.shown, user.current, list(user.model.state.marks)) == (first, pick, [pick])


async def test_the_filter_narrows_every_view_and_a_mistake_keeps_the_prompt_open(library):
    async with browsing(library) as user:
        await user.answer("/", "date:x")
        await user.sees("is no date")
        await user.pilot.press("ctrl+u", *"green", "enter")
        for keys in ("1", "right", "2", "p", "3"):
            await user.press(keys)
            assert set(user.folders) == {"green"}
        await user.answer("/", "zebra")
        await user.sees("No image passes the filter")
        await user.press("escape escape")
        assert len(set(user.folders)) > 1


async def test_marks_ranges_unmarking_and_copying(library):
    async with browsing(library) as user:
        await user.press("o enter space l l v l l v")
        marked = [user.shown[place] for place in (0, 2, 3, 4)]
        await user.sees("4 marked")
        await user.press("u")
        await user.sees("0 marked")
        await user.press("escape M y")
        assert user.shown == marked
        assert user.app.clipboard.splitlines() == list(map(str, marked))
        await user.press("q")
    assert user.app.return_value == marked


async def test_the_viewer_steps_zooms_and_names_a_file_that_is_gone(library, photos):
    async with browsing(library) as user:
        await user.press("o i l")
        assert user.current == user.shown[1]
        await user.sees("PNG")
        await user.press("+ l")
        assert (user.current, user.model.state.zoom.across > 0.5) == (user.shown[1], True)
        user.shown[2].unlink()
        await user.press("pagedown")
        await user.sees("no such file")


async def test_the_mouse_chooses_views_colors_and_images(library):
    async with browsing(library) as user:
        await user.pilot.click(user.main.panes.diagram, offset=(28, 1))
        assert user.folders[0] in ("red", "yellow")
        await user.pilot.click(user.main.panes.grid, offset=(30, 3), button=3)
        assert list(user.model.state.marks) == [user.shown[1]]
        await user.pilot.click(offset=(user.text.index("Hunt"), 0))
        await user.sees("pick the closest")


async def test_marks_that_the_first_release_saved_open_whole(library):
    marks = [library.root / "red/red1.png", library.root / os.fsdecode(b"gone\xff.png")]
    liked, unliked = library.root / "blue/blue0.png", library.root / "green/green0.png"
    saved = {"version": 1, "marks": list(map(str, marks))}
    saved |= {"liked": [str(liked)], "unliked": [str(unliked)]}
    name = f"folder-{xxh3_64_hexdigest(os.fsencode(library.root))}"
    (folder := user_state_path("tui-nav") / name).mkdir(parents=True)
    (folder / "1798761600000000000.json").write_text(json.dumps(saved))
    async with browsing(library, resume=True) as user:
        await user.sees("Restored 2 marks and 2 examples")
        relevance = user.model.state.relevance
        assert (relevance.liked, relevance.unliked) == ((liked,), (unliked,))
        await user.press("q")
    assert user.app.return_value == marks


async def test_the_api_lists_what_the_screens_list(originals):
    def paths(**terms):
        return [match.path for match in originals.find(limit=len(user.shown), **terms)]

    async with browsing(originals, seed=7) as user:
        assert user.shown == paths(shuffle=7)
        for order in ("name", "date", "size"):
            await user.press("o")
            assert user.shown == paths(order=order)
        await user.press("o left right")
        assert user.shown == paths(near="gray", region=user.model.side.key)
        await user.press("a")
        assert user.shown == paths(contains="#b2b2b2")
        example = user.current
        await user.press("s p")
        assert user.shown == paths(like=example)


async def test_cleared_marks_stay_cleared_once_others_are_set(library):
    async with browsing(library) as user:
        await user.press("enter space l space u l space escape escape")
        assert list(user.model.state.marks) == [user.shown[2]]


async def test_the_check_view_says_why_it_has_nothing(photos, monkeypatch):
    def refuse(*_, **__):
        raise TuiNavError("no room left")

    monkeypatch.setattr(Library, "indexing", refuse)
    with Library.open(photos) as library:
        async with browsing(library, refresh=True) as user:
            await user.sees("no room left")
            await user.press("4")
            assert user.model.images.advice == "no room left"


async def test_help_and_the_palette_hold_every_action(library):
    async with browsing(library, size=(160, 48)) as user:
        await user.press("?")
        assert all(key.label in user.text for key in KEYS)
        await user.press("escape :")
        await user.pilot.press(*"view: hunt")
        await user.sees("1 2 3 4")
        await user.press("enter")
        await user.sees("pick the closest")


async def test_an_empty_folder_says_so(tmp_path):
    with Library.open(tmp_path) as library:
        async with browsing(library, refresh=True) as user:
            await user.sees("There are no images here")


async def test_without_a_refresh_a_new_folder_is_not_called_empty(photos):
    with Library.open(photos) as library:
        async with browsing(library, refresh=False) as user:
            await user.sees("No images are indexed here")
