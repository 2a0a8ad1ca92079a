from collections import deque
from contextlib import closing

import numpy as np
import pytest

from benchmarks import simulated
from tests.pilot import browsing
from tui_nav import TuiNavError
from tui_nav.descriptor import SUBJECT
from tui_nav.model.towers import text_tower
from tui_nav.search import hunt as hunting
from tui_nav.search.arrays import normalized
from tui_nav.search.subject import SubjectSpace


def offers(hunt, count):
    """All that a hunt has to offer, none of it twice. Every other screen has nothing close."""
    offered = []
    while shown := hunt.screen(count):
        offered += shown
        hunt.pick(None if len(hunt.rounds) % 2 else shown[0])
    assert len(offered) == len(set(offered))
    return offered


def give_subjects(library, count):
    with closing(library.subjects(jobs=1)) as subjects:
        deque(subjects.compute(library.collection, library.collection.rows[:count]))


def mean_blue(library, monkeypatch):
    blue = library.vectors(library.find(filter="blue")).mean(axis=0) - library.vectors().mean(
        axis=0
    )
    monkeypatch.setattr(type(text_tower()), "__call__", lambda *_: normalized(blue[None]) / 4)


def test_picks_close_in_much_faster_than_paging(samples):
    paths = [match.path for match in samples.find(limit=None)]
    eye = simulated.Eye(paths, simulated.colors(paths))
    screens = [
        simulated.hunt(samples.hunt(seed), eye, path) for seed, path in enumerate(paths[::8])
    ]
    assert np.mean(screens) < 3  # paging through 302 images takes 6.8 screens


def test_every_image_is_offered_once_and_then_none(originals):
    assert len(offers(originals.hunt(seed=1), 50)) == len(originals)


def test_undo_brings_the_same_screen_back(samples):
    hunt = samples.hunt(seed=2)
    hunt.pick(hunt.screen()[0])
    second = hunt.screen()
    hunt.pick(second[5])
    assert hunt.screen() != second
    hunt.undo()
    assert hunt.screen() == second


def test_none_of_these_leads_away_from_what_was_shown(library):
    for seed in range(8):
        hunt = library.hunt(seed)
        (first,) = hunt.screen(1)
        hunt.pick(None)
        assert hunt.screen(1)[0].parent != first.parent


def test_a_hunt_starts_from_colors_and_stays_within_the_filter(library):
    assert {path.parent.name for path in library.hunt(0, colors=["blue"]).screen(4)} == {"blue"}
    assert len(library.hunt(0, filter="green").screen()) == 6


def test_only_an_image_of_the_last_screen_can_be_picked(samples):
    hunt = samples.hunt(seed=0)
    shown = hunt.screen()
    hunt.pick(str(shown[0]))
    hunt.screen()
    with pytest.raises(TuiNavError, match="last screen"):
        hunt.pick(shown[1])


def test_words_give_a_hunt_its_start_and_rule_nothing_out(tiny_model, library, monkeypatch):
    library.index(subjects=True)
    # The tiny model knows no words, so let one mean what the blue pictures show.
    mean_blue(library, monkeypatch)
    hunt = library.hunt(0, words="blue")
    assert {path.parent.name for path in hunt.screen(4)} == {"blue"}
    assert len(hunt.screen(50)) == len(library)
    assert {path.parent.name for path in library.hunt(0, words="blue", filter="red").screen()} == {
        "red"
    }


def test_subjects_are_used_once_nine_in_ten_have_one_and_none_is_left_out(tiny_model, library):
    early = library.hunt(0)
    give_subjects(library, 21)
    assert library.hunt(0).method == "look"
    give_subjects(library, 22)
    assert (early.method, library.hunt(0, method="lab").method) == ("look", "look")
    for hunt in (library.hunt(0), library.hunt(0, words="a dog")):
        assert hunt.method == "subject"
        assert len(offers(hunt, 5)) == len(library)


async def test_a_hunt_on_the_screens_keeps_the_method_that_it_began_with(tiny_model, library):
    async with browsing(library, size=(80, 24)) as user:
        await user.press("3")
        await user.sees("by look")
        give_subjects(library, len(library))
        await user.index(library)
        await user.press("enter")
        await user.sees("screen 2 · by look")
        await user.press("r")
        await user.sees("screen 1 · by subject")


async def test_words_typed_in_a_hunt_give_its_start(tiny_model, library, monkeypatch):
    library.index(subjects=True)
    mean_blue(library, monkeypatch)
    async with browsing(library, size=(80, 24)) as user:
        await user.press("3")
        before = user.shown
        await user.answer("w", "sky")
        await user.sees("screen 1 · “sky”")
        assert user.folders[:6] == ["blue"] * 6
        await user.press("escape")
        assert user.shown == before


class World:
    """Pictures whose colors say nothing of their subjects."""

    def __init__(self, count=3000, seen=1.0):
        self.random = random = np.random.default_rng(0)
        self.sights = dict(
            zip(["color", "subject"], random.normal(size=(2, count, 5)), strict=True)
        )
        self.sights["both"] = np.hstack(list(self.sights.values()))
        self.sights = {name: normalized(it) for name, it in self.sights.items()}
        subjects = np.zeros(count, SUBJECT)
        subjects["steps"][:, :5], subjects["scale"] = self.sights["subject"] * 127, 1 / 127
        looks = self.sights["color"].astype(np.float32)
        space = SubjectSpace(subjects, random.random(count) < seen, looks)
        flat = np.zeros((count, 28), np.float32)
        self.ground = hunting.Ground(flat[:, 0], looks, flat, space)

    def screens(self, sight, target):
        belief, seen = hunting.Belief.before_picks(self.ground, self.random), self.sights[sight]
        while target not in (shown := belief.screen(12, self.random)):
            belief = belief.after(hunting.Answer(shown, (seen[shown] @ seen[target]).argmax()))
        return len(belief.answers) + 1


@pytest.mark.parametrize("room", [3000, 300])
@pytest.mark.parametrize("sight", ["color", "subject", "both"])
def test_any_way_of_judging_is_served_though_few_images_are_weighed(sight, room, monkeypatch):
    monkeypatch.setattr(hunting, "CANDIDATES_WITH_SUBJECTS", room)
    world = World()
    # Paging takes 125 screens, and so does a hunt that mistakes the way.
    assert np.median([world.screens(sight, target) for target in range(15)]) < 15


def test_images_without_a_subject_are_judged_by_look():
    world = World(seen=0.5)
    lacking = np.flatnonzero(~world.ground.subjects.has)[:15]
    assert np.median([world.screens("color", target) for target in lacking]) < 15


@pytest.mark.parametrize("count", [7, 40, 100])
def test_images_beyond_the_candidates_are_offered_too(originals, count, monkeypatch):
    monkeypatch.setattr(hunting, "CANDIDATES", 40)
    assert len(offers(originals.hunt(seed=3), count)) == len(originals)
