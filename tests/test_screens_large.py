"""What the screens do otherwise among very many images, shown with a few."""

import pytest

from tests.photos import photo, put
from tests.pilot import browsing
from tui_nav import Library
from tui_nav.browsing.moves import findings
from tui_nav.library import warming
from tui_nav.library.api import NO_SPARES


@pytest.mark.parametrize("is_impatient", [False, True])
async def test_a_kept_copy_is_never_marked_while_the_spares_are_judged_in_the_background(
    tmp_path, monkeypatch, is_impatient
):
    monkeypatch.setattr(findings, "FEW", 0)
    best = put(tmp_path / "a.jpg", photo())
    copy = put(tmp_path / "a copy.jpg", best)
    with Library.open(tmp_path) as library:
        library.index()
        async with browsing(library) as user:
            await user.press("4")
            await user.sees("can be freed")
            await user.settle()
            if is_impatient:
                user.main.jobs.close()
            await user.press("enter d l K")
            assert not user.model.state.marks
            await user.sees("Keeping")
            await user.until(lambda: is_impatient or user.shown == [copy, best])
            await user.press("d")
            assert list(user.model.state.marks) == [best]


def test_warming_leaves_the_first_searches_nothing_to_derive(samples, monkeypatch):
    monkeypatch.setattr(warming, "LARGE", 0)
    collection = samples.collection.without([])
    assert list(warming.warming(collection, NO_SPARES))
    derived, library = set(collection.memory), samples.at(collection)
    library.find(library.find(order="date")[0].path, method="look")
    assert set(collection.memory) == derived
