"""The screens, through Textual's Pilot."""

import json
import os
import random
import shutil

import pytest
from platformdirs import user_state_path
from xxhash import xxh3_64_hexdigest

from tests.photos import fill, picture, save
from tests.pilot import browsing
from tui_nav import Library, TuiNavError
from tui_nav.browsing.views.similar import SimilarView
from tui_nav.tui import background
from tui_nav.tui.keys import KEYS
from tui_nav.tui.screen import Main, News


@pytest.fixture
def scans(monkeypatch):
    """Counts the scans that have begun, and has the screens scan without a rest."""
    begun, indexing = [], Library.indexing
    monkeypatch.setattr(background, "LEAST_REST", 0.02)
    monkeypatch.setattr(background, "REST_FACTOR", 0)
    monkeypatch.setattr(
        Library, "indexing", lambda *it, **options: begun.append(1) or indexing(*it, **options)
    )
    return begun


def arrive(path, write):
    """A file appears whole, so that no scan can see it half written."""
    write(draft := path.with_name(f".{path.name}"))
    draft.replace(path)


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
        await user.pilot.click(offset=(105, 0))
        await user.sees("pick the closest")


async def test_arriving_images_never_move_what_is_on_screen(tmp_path):
    with Library.open(fill(tmp_path, each=10)) as library:
        library.index()
        fill(tmp_path, each=200)
        async with browsing(library, refresh=True) as user:
            await user.press("enter l")
            before = user.shown, user.current
            await user.until(lambda: user.model.images.count == 800)
            assert (user.shown, user.current) == before


async def test_a_search_that_was_asked_for_at_the_start_follows_the_indexing(photos):
    with Library.open(photos) as library:
        async with browsing(library, refresh=True, like=[photos / "blue/blue0.png"]) as user:
            await user.sees("24 images")
            assert user.folders[:5] == ["blue"] * 5


async def test_a_pyramid_holds_still_until_new_images_are_asked_for(photos):
    with Library.open(photos) as library:
        library.index()
        async with browsing(library) as user:
            await user.press("2")
            before = user.shown
            fill(photos, each=20)
            await user.index(library)
            await user.sees("press 2 for new images")
            assert user.shown == before
            await user.press("2")
            await user.sees("the whole library · 80")


async def test_late_news_never_brings_back_an_older_collection(library, photos, monkeypatch):
    held, post = [], Main.post_message
    monkeypatch.setattr(
        Main, "post_message", lambda to, it: held.append(it) if type(it) is News else post(to, it)
    )
    async with browsing(library) as user:
        await user.until(lambda: held)
        fill(photos, each=7)
        await user.index(library)
        await user.main.on_news(held[0])
        assert user.model.total == 28


async def test_listings_follow_the_disk_and_the_cursor_keeps_its_image(library, photos, scans):
    async with browsing(library, refresh=True) as user:
        await user.press("o enter l l")
        first, _, current, *_ = user.shown
        first.unlink()
        await user.until(lambda: first not in user.shown)
        arrive(photos / "new.png", save)
        await user.until(lambda: user.model.images.count == 24)
        arrive(current, lambda draft: save(draft, size=(50, 30)))
        await user.sees("50×30")
        assert user.current == current


async def test_a_hunt_loses_a_file_that_is_gone_and_keeps_the_rest(library, scans):
    async with browsing(library, refresh=True) as user:
        await user.press("3 l")
        gone, *rest = user.shown
        gone.unlink()
        await user.until(lambda: user.model.total == 23)
        assert (user.shown, user.current) == (rest, rest[0])


async def test_the_matches_stay_when_their_example_is_removed(library, scans):
    async with browsing(library, refresh=True) as user:
        example = user.current
        await user.press("s p")
        before = user.shown
        example.unlink()
        await user.until(lambda: user.model.total == 23)
        assert user.shown == before


async def test_findings_follow_the_disk_and_the_cursor_keeps_its_image(library, photos, scans):
    async with browsing(library, refresh=True) as user:
        await user.press("4")
        arrive(photos / "red/z.png", lambda draft: shutil.copy(photos / "red/red0.png", draft))
        await user.until(lambda: ("Exact duplicates", 1) in user.model.side.rows)
        await user.press("k k k enter l")
        current = user.current
        arrive(photos / "blue/z.png", lambda draft: shutil.copy(photos / "blue/blue0.png", draft))
        (photos / "empty.jpg").touch()
        both = {("Broken files", 1), ("Exact duplicates", 2)}
        await user.until(lambda: both <= set(user.model.side.rows))
        assert user.current == current
        for name in ("red/z.png", "blue/z.png"):
            (photos / name).unlink()
        await user.until(lambda: "Exact duplicates" not in user.text)


async def test_a_scan_that_finds_nothing_new_changes_nothing(library, photos, scans):
    (photos / "empty.jpg").touch()
    async with browsing(library, refresh=True) as user:
        await user.press("4")
        await user.sees("Broken files")
        await user.settle()
        model, count = user.model, len(scans)
        await user.until(lambda: len(scans) > count + 3)
        assert user.model is model


async def test_no_refresh_never_scans(library, photos, scans):
    save(photos / "new.png")
    async with browsing(library) as user:
        await user.press("4")
        await user.settle()
        await user.settle()
        assert (user.model.total, scans) == (24, [])


@pytest.mark.parametrize("work", ["indexing", "checking"])
async def test_a_fault_in_a_job_is_logged_and_shown_and_the_marks_stay(
    library, monkeypatch, caplog, work
):
    monkeypatch.setattr(Library, work, lambda *_, **__: 1 / 0)
    async with browsing(library, refresh=True) as user:
        await user.press("space 4")
        await user.until(
            lambda: "ZeroDivisionError" in user.model.images.advice + user.model.notice
        )
        await user.sees("A fault of ours")
        await user.press("q")
    assert len(user.app.return_value) == 1
    assert "ZeroDivisionError" in caplog.text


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


@pytest.mark.parametrize("each", [0, 1, 30])
@pytest.mark.parametrize("seed", range(int(os.environ.get("MONKEYS", "1"))))
async def test_random_keys_clicks_and_resizes_never_crash(tmp_path, each, seed, request):
    """The seed fixes every choice, and also when images arrive. A failure shows what it printed."""
    print(f"Replay: MONKEYS={seed + 1} pytest '{request.node.nodeid}'")
    chance = random.Random(seed * 100 + each)
    keys = [key.keys.split(",")[0] for key in KEYS if key.label not in ("q", "Ctrl+C", ":")]
    with Library.open(fill(tmp_path, each)) as library:
        if each:
            shutil.copy(tmp_path / "red/red0.png", tmp_path / "copy.png")
            (tmp_path / "broken.jpg").touch()
        async with browsing(library, seed=seed) as user:
            await user.settle()
            for step in range(150):
                roll, (width, height) = chance.random(), user.app.size
                if step % 40 == 5:
                    print("index")
                    await user.index(library)
                elif roll < 0.05:
                    print("resize", size := (chance.randint(1, 170), chance.randint(1, 50)))
                    await user.pilot.resize_terminal(*size)
                elif roll < 0.15:
                    offset = chance.randrange(width), chance.randrange(height)
                    print("click", offset, times := chance.randint(1, 2))
                    await user.pilot.click(offset=offset, times=times)
                elif roll < 0.2 and each:
                    print("remove", gone := chance.choice(sorted(tmp_path.rglob("*.png"))))
                    gone.unlink()
                    save(tmp_path / f"new{step}.png", seed=step)
                else:
                    is_asked = user.main.prompt or user.app.screen is not user.main
                    answers = ["r e d enter", "escape", "enter", "1 enter"]
                    print("press", typed := chance.choice(answers if is_asked else keys))
                    await user.press(typed)
                await user.settle()
            assert user.app.is_running
