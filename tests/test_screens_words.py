"""Words on the screens, and the jobs behind them."""

import time

import pytest

from tests.photos import save
from tests.pilot import browsing
from tui_nav import Library
from tui_nav.browsing.views.colors import ColorsView
from tui_nav.library import words
from tui_nav.library.refresh import completing
from tui_nav.library.refresh.run import Refresh
from tui_nav.library.report import Progress
from tui_nav.model import install
from tui_nav.model.location import is_installed
from tui_nav.tui.subjects import SubjectsJob

DOG = "a dog"


def paths(library, count, **terms):
    return [match.path for match in library.find(limit=count, **terms)]


async def choose(user, start):
    """From the palette."""
    commands = user.app.get_system_commands(user.main)
    next(it for it in commands if it.title.startswith(start)).callback()
    await user.pilot.pause()


async def test_matches_follow_the_typing_and_esc_takes_all_of_it_back(seen):
    async with browsing(seen) as user:
        sample = user.shown
        await user.pilot.press("w", *DOG)
        await user.sees(f"“{DOG}”")
        assert user.shown == paths(seen, len(user.shown), words=DOG)
        await user.pilot.press(*" -sea -sun")
        await user.sees("without “sea, sun”")
        assert user.shown == paths(seen, len(user.shown), words=DOG, without="sea, sun")
        await user.press("escape")
        assert (user.model.state.view, user.shown) == (ColorsView, sample)

        await user.answer("w", f"{DOG} -sea")
        await user.press("w")
        assert user.main.prompt.value == f"{DOG} -sea"
        await user.press("enter escape")
        assert (user.model.state.words, user.shown) == ("", sample)


async def test_feedback_refines_words_and_other_words_start_anew(seen):
    async with browsing(seen) as user:
        await user.answer("w", DOG)
        liked = user.current
        await user.press("f r")
        assert user.shown == paths(seen, len(user.shown), words=DOG, like=liked)
        assert user.model.images.title.endswith("by subject")
        await user.answer("w", f"{DOG} on")
        assert liked.name in user.model.images.title
        await user.answer("w", "[b]sea")
        assert "“[b]sea”" in user.text
        assert not user.model.state.relevance
        await user.press("escape")
        assert user.model.state.relevance.liked == (liked,)
        await user.press("p")
        assert user.model.images.slots
        await user.press("3")
        assert f"screen 1 · “{DOG} on”" in user.model.images.title
        await user.press("s")
        assert user.model.state.words == ""


async def test_words_rank_a_region_of_the_diagram(seen):
    async with browsing(seen) as user:
        await user.press("right right ] ]")
        region = user.model.side.key
        await user.answer("w", DOG)
        assert user.model.state.view is ColorsView
        assert user.shown == paths(seen, len(user.shown), words=DOG, region=region)
        assert user.model.side.counts[:-1].sum() == 16


async def test_the_title_says_that_nothing_fits(seen, monkeypatch):
    monkeypatch.setattr(words, "LEAST_FIT", 1.1)
    async with browsing(seen, size=(80, 24), words=DOG) as user:
        assert "nothing fits well" in user.text
        assert user.shown


async def test_a_model_that_is_removed_meanwhile_is_told_of(seen, tmp_path, monkeypatch):
    async with browsing(seen, words=DOG) as user:
        monkeypatch.setenv("TUI_NAV_MODEL", str(tmp_path))
        save(seen.root / "new.png")
        await user.index(seen)
        await user.press("1")
        assert "needs the model" in user.model.images.advice


async def test_m_offers_the_method_that_auto_is_not(seen):
    async with browsing(seen) as user:
        await user.press("enter s")
        for method in ("subject", "look", "lab", "rgb", "subject"):
            assert user.model.images.title.endswith(f"by {method}")
            await user.press("m")


async def test_a_search_keeps_its_method_while_subjects_arrive(library, tiny_model):
    async with browsing(library) as user:
        await user.press("enter s p")
        before = user.shown
        library.index(subjects=True)
        await user.index(library)
        assert user.shown == before
        await user.press("f r")
        assert user.model.images.title.endswith("by look")
        await user.press("s")
        assert user.model.images.title.endswith("by subject")


@pytest.mark.parametrize("is_touched", [False, True])
async def test_matches_improve_until_they_are_touched(library, tiny_model, monkeypatch, is_touched):
    with Library.open(library.root) as other:
        best = paths(other, 1, words=DOG)[0]
    subjects, collection = library.subjects(), library.collection
    some = collection.rows_of(paths(library, None, filter=f"!{best.parent.name}"))
    subjects.recall(collection, some)
    monkeypatch.setattr(SubjectsJob, "start", lambda _: None)
    async with browsing(library, size=(80, 24), words=DOG) as user:
        await user.main.move(lambda browser: browser.arrive(library.collection))
        assert "18 of 24 considered" in user.model.images.title
        if is_touched:
            await user.press("right")
        before = user.shown
        subjects.recall(collection, collection.rows)
        await user.main.move(lambda browser: browser.arrive(library.collection))
        assert "considered" not in user.model.images.title
        if is_touched:
            assert (user.shown, user.current) == (before, before[1])
            assert user.model.images.is_behind
            await user.press("2")
        assert user.current == best


async def test_one_worker_computes_subjects_until_they_are_asked_for(
    library, tiny_model, monkeypatch
):
    asked, workers_for = [], completing.workers_for
    monkeypatch.setattr(
        completing, "workers_for", lambda *it: asked.append(it[1]) or workers_for(*it)
    )
    async with browsing(library, refresh=True) as user:
        sample = user.shown
        await user.until(lambda: len(library.collection.subjects.rows) == 24)
        assert (asked, user.shown) == ([1], sample)

        await choose(user, "subjects: pause")
        await user.sees("subjects paused")
        save(library.root / "new.png")
        await user.answer("w", DOG)
        await user.sees("24 of 25 considered")
        await choose(user, "subjects: resume")
        await user.until(lambda: user.model.images.count == 25)
        assert asked == [1, None]
        await user.until(lambda: not user.model.activity)
    with Library.open(library.root) as reopened:
        assert len(reopened.collection.subjects.rows) == 25


async def test_words_work_while_the_colors_are_still_being_indexed(photos, tiny_model, monkeypatch):
    read = Refresh.read

    def never_ending(self):
        yield from read(self)
        yield Progress(24, 25, preview=self._preview())
        while self._plan.previews:
            time.sleep(0.01)
            yield Progress(24, 25)

    monkeypatch.setattr(Refresh, "read", never_ending)
    with Library.open(photos) as library:
        async with browsing(library, refresh=True, words=DOG) as user:
            await user.until(lambda: user.model.images.count == 24)
            assert not library.stored


async def test_w_offers_the_model_and_downloads_nothing_unasked(library, published, monkeypatch):
    installing = install.installing
    monkeypatch.setattr(install, "installing", lambda: installing(published))
    async with browsing(library, refresh=True) as user:
        await user.pilot.press("w", *"yellow quilt", "enter")
        assert "Download" in user.text
        assert "Type yes" in user.text
        await user.press("escape")
        await user.settle()
        assert not is_installed()
        await user.answer("w", "yes")
        await user.sees("The model is installed")
        await user.answer("w", DOG)
        await user.until(lambda: user.model.images.count == 24)


async def test_without_the_extra_w_says_how_to_get_it(library, monkeypatch):
    monkeypatch.setattr(install, "EXTRA", ("no_such_package",))
    async with browsing(library, size=(80, 24)) as user:
        await user.press("w")
        assert "install the extra 'model'. `tui-nav model` tells how." in user.text
        assert not user.main.prompt
