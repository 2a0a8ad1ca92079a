import numpy as np
import pytest

from benchmarks import simulated
from tui_nav import TuiNavError


def test_picks_close_in_much_faster_than_paging(samples):
    paths = [match.path for match in samples.find(limit=None)]
    eye = simulated.Eye(paths)
    screens = [simulated.hunt(samples, eye, path, seed) for seed, path in enumerate(paths[::8])]
    assert np.mean(screens) < 3  # paging through 302 images takes 6.8 screens


def test_every_image_is_offered_once_and_then_none(samples):
    hunt, offered = samples.hunt(seed=1), []
    while shown := hunt.screen(50):
        offered += shown
        hunt.pick(shown[0] if len(offered) % 100 else None)
    assert len(offered) == len(set(offered)) == len(samples)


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
