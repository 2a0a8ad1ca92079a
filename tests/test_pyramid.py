import numpy as np
import pytest

from tui_nav import TuiNavError
from tui_nav.descriptor import SUBJECT_WIDTH, pack_subjects
from tui_nav.search import subject
from tui_nav.search.arrays import LEAST_SHARED, normalized
from tui_nav.search.histograms import HistogramSpace
from tui_nav.search.pyramid import Group, StoredSpace
from tui_nav.search.subject import SubjectSpace


def leaves(group):
    if not group.children:
        return [group.medoid]
    assert 2 <= len(group.children) <= 4
    below = [row for child in group.children for row in leaves(child)]
    assert group.medoid in below
    return below


def depth(node):
    return 1 + max(map(depth, node.children)) if node.children else 0


def pyramid(vectors):
    return Group(np.arange(len(vectors)), StoredSpace(normalized(vectors.astype(np.float32))))


@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 7, 17, 64, 100, 257, 1500])
@pytest.mark.parametrize("distinct", [1, 3, 10_000])
def test_every_match_is_reached_once_however_many_and_however_alike(count, distinct):
    random = np.random.default_rng(count)
    vectors = random.normal(size=(distinct, 8))[random.integers(0, distinct, count)]
    top = pyramid(vectors)
    assert sorted(leaves(top)) == list(range(count))
    assert depth(top) <= np.log(count) / np.log(4) + 2


@pytest.mark.parametrize("step", [1, 3])
def test_many_palettes_are_scored_and_divided_as_by_their_vectors(step):
    histograms = np.random.default_rng(0).integers(256, size=(3 * LEAST_SHARED + 5, 9), dtype="u1")
    space, rows = HistogramSpace(histograms), np.arange(1, len(histograms), step)
    cosines = space.vectors(rows) @ space.vectors(rows[:4]).T
    nearest = space.nearest(rows, space.vectors(rows[:4]))
    assert np.allclose(cosines[np.arange(len(rows)), nearest], cosines.max(axis=1))
    assert np.allclose(space.scores(histograms[1:2], histograms[:0])[rows], cosines[:, 0])


@pytest.mark.parametrize(("crowd", "agreement"), [(subject.CROWD, 0.98), (1000, 0.9)])
def test_the_quick_division_by_subject_agrees_with_the_vectors(monkeypatch, crowd, agreement):
    monkeypatch.setattr(subject, "CROWD", crowd)
    random = np.random.default_rng(0)
    kinds = random.normal(size=(9, SUBJECT_WIDTH))[random.integers(9, size=1500)]
    shown, looks = kinds + random.normal(size=kinds.shape) + 1, random.normal(size=(1500, 8))
    subjects = pack_subjects(normalized(shown.astype(np.float32)))
    space = SubjectSpace(subjects, random.random(1500) < 0.9, normalized(looks.astype(np.float32)))
    rows = np.arange(1, 1500)
    centers = np.stack([it.center for it in Group(rows[:200], space).children])
    exact = (space.vectors(rows) @ centers.T).argmax(axis=1)
    assert len(set(exact)) == 4
    assert (space.nearest(rows, centers) == exact).mean() > agreement


def test_256_matches_make_four_even_levels(samples):
    top = samples.pyramid(samples.find(colors=["blue"], limit=256))
    assert [child.size for child in top.children] == [64] * 4
    assert {part.size for child in top.children for part in child.children} == {16}
    assert depth(top) == 4


def test_groups_hold_similar_images_and_are_shown_by_their_medoid():
    random = np.random.default_rng(0)
    kinds = random.permutation(64) % 4
    vectors = normalized((np.eye(8)[kinds] + random.normal(0, 0.1, (64, 8))).astype(np.float32))
    for group in pyramid(vectors).children:
        assert len(set(kinds[group.rows])) == 1
        similarity = (vectors[group.rows] @ vectors[group.rows].T).sum(axis=1)
        assert group.medoid == group.rows[similarity.argmax()]


@pytest.mark.parametrize("seed", range(5))
def test_similar_images_touch_across_group_borders_too(seed):
    """Points of a 4×4 lattice, shuffled, must come out as that lattice."""
    lattice = np.array([(x + x // 2, y + y // 2, 30) for x in range(4) for y in range(4)], float)
    points = np.random.default_rng(seed).permutation(lattice) * (1, 1.1, 1)
    screen = np.zeros((4, 4, 3))
    for place, group in enumerate(pyramid(points).children):
        for corner, part in enumerate(group.children):
            screen[place // 2 * 2 + corner // 2, place % 2 * 2 + corner % 2] = points[part.medoid]
    for axis in (0, 1):
        assert np.abs(np.diff(screen, axis=axis)).sum(axis=2).max() < 2.3


def test_without_matches_the_pyramid_surveys_the_library(samples):
    assert sorted(samples.pyramid().paths) == sorted(it.path for it in samples.find(limit=None))


def test_a_pyramid_needs_images_of_the_library(samples):
    with pytest.raises(TuiNavError, match="at least one"):
        samples.pyramid([])
    with pytest.raises(TuiNavError, match="not in this library"):
        samples.pyramid(["elsewhere.jpg"])
