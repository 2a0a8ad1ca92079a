"""The screens while the library changes, and while their jobs fail."""

import shutil
import threading

import pytest

from tests.photos import fill, save
from tests.pilot import browsing
from tui_nav import Library
from tui_nav.library.report import Progress
from tui_nav.tui import background
from tui_nav.tui.screen import Main
from tui_nav.tui.stage import News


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


async def test_arriving_images_never_move_what_is_on_screen(tmp_path):
    with Library.open(fill(tmp_path, each=10)) as library:
        library.index()
        fill(tmp_path, each=200)
        async with browsing(library, refresh=True) as user:
            await user.press("enter l")
            before = user.shown, user.current
            await user.until(lambda: user.model.images.count == 800)
            assert (user.shown, user.current) == before


async def test_the_count_says_that_indexing_goes_on(library, monkeypatch):
    indexing, may_end = Library.indexing, threading.Event()

    def held_up(*it, **options):
        while not may_end.wait(0.01):
            yield Progress(24, 100)
        yield from indexing(*it, **options)

    monkeypatch.setattr(Library, "indexing", held_up)
    async with browsing(library, refresh=True) as user:
        await user.sees("24 images so far")
        may_end.set()
        await user.until(lambda: "so far" not in user.text)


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
