"""What counts as a copy, and how copies are found among many pictures."""

from itertools import combinations, islice, pairwise
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from benchmarks.duplicates_cases import EDITS, encoded, lookalikes, page, scaled
from tests.photos import SAMPLES
from tui_nav import Library
from tui_nav.library.check.near.candidates import NOBODY, propose
from tui_nav.library.check.near.comparing import compare
from tui_nav.library.check.near.decoded import Decoded
from tui_nav.library.check.near.groups import groups_of
from tui_nav.library.check.near.relation import Relation


def joined(first, second):
    return Relation.DUPLICATE in compare(Decoded(first[1]), Decoded(second[1]))


def candidates(miniatures, anchors=0):
    steps = propose(miniatures.__getitem__, np.arange(len(miniatures)), anchors)
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


def random_miniatures(count):
    walks = np.random.default_rng(0).normal(0, 5, (count, 16, 16)).cumsum(axis=1).cumsum(axis=2)
    return (128 + walks).clip(0, 255).astype(np.uint8)


def test_every_edit_of_a_photo_lands_in_its_group(tmp_path):
    for scene in ("autumn/amber-01", "lakes/dawn-03", "monochrome/ink-01"):
        photo, name = Image.open(SAMPLES / f"{scene}.jpg").convert("RGB"), Path(scene).name
        for place, edit in enumerate(EDITS.values()):
            suffix, data = edit(photo)
            (tmp_path / f"{name}.{place}{suffix}").write_bytes(data)
    with Library.open(tmp_path) as library:
        library.index()
        groups = library.check().duplicates
    assert [len(it.paths) for it in groups] == [len(EDITS)] * 3
    assert all(len({path.name.split(".")[0] for path in it.paths}) == 1 for it in groups)


def test_lookalikes_are_kept_apart():
    photos = [
        scaled(Image.open(SAMPLES / f"{scene}.jpg"), 2)
        for scene in ("hills/fern-03", "seas/azure-01")
    ]
    wrong = []
    for name, files in lookalikes(photos, np.random.default_rng(0)):
        is_large = name.startswith(("invoices", "screenshots", "nearly empty"))
        pairs = [(files[0], files[-1])] if is_large else combinations(files, 2)
        wrong += [name for pair in pairs if joined(*pair)]
    assert not wrong


@pytest.mark.parametrize("edit", ["half size", "quality 60", "turned", "WebP"])
def test_a_page_is_a_copy_of_itself_but_not_of_one_with_another_digit(edit):
    invoice, other = (page((827, 1169), 14, f"Total due: 1,2{digit}0.00") for digit in "38")
    assert joined(encoded(invoice, ".png"), EDITS[edit](invoice))
    assert not joined(encoded(invoice, ".png"), EDITS[edit](other))


def test_a_large_photo_of_odd_size_is_a_copy_of_its_mirror_image():
    photo = Image.open(SAMPLES / "cities/neon-01.jpg").resize((3001, 751), Image.Resampling.NEAREST)
    assert joined(encoded(photo), EDITS["mirrored"](photo))


def test_turned_and_noisy_copies_are_proposed_among_thousands():
    originals = random_miniatures(5000)
    noise = np.random.default_rng(1).normal(0, 1, (500, 16, 16))
    copies = (np.rot90(originals[:500], axes=(1, 2)) * 0.9 + noise).clip(0, 255).astype(np.uint8)
    found = candidates(np.concatenate([originals, copies]))[5000:]
    assert (found == np.arange(500)[:, None]).any(axis=1).all()


@pytest.mark.parametrize("anchors", [0, 1])
def test_a_crowd_of_copies_all_lead_to_the_first(anchors):
    noise = np.random.default_rng(1).integers(0, 3, (4000, 16, 16), np.uint8)
    found = candidates(random_miniatures(1) // 2 + noise, anchors)
    assert np.flatnonzero((found == NOBODY).all(axis=1)).tolist() == [0]


@pytest.mark.parametrize("seed", range(30))
def test_whatever_the_verdicts_each_spare_leads_to_a_member_that_stays(seed):
    random = np.random.default_rng(seed)
    choices = [0, 1, 3, 3 | Relation.FIRST_COVERED, 3 | Relation.SECOND_COVERED, 15]
    relations = {
        pair: Relation(int(random.choice(choices)))
        for pair in combinations(range(12), 2)
        if random.random() < 0.3
    }
    groups = groups_of(relations)
    members = [it for group in groups for it in group.members]
    assert len(members) == len(set(members)) > 0
    for group in groups:
        assert group.members[0] not in group.covered_by
        for member in group.covered_by:
            chain = [member, *islice(group.sources(member), 12)]
            assert chain[-1] in set(group.members) - set(group.covered_by)
            for copy, source in pairwise(chain):
                flag = Relation.SECOND_COVERED if source < copy else Relation.FIRST_COVERED
                assert flag in relations[min(copy, source), max(copy, source)]


def test_other_views_of_an_object_are_not_grouped(shared_data):
    with Library.open(shared_data / "views") as library:
        library.index()
        assert not library.check().duplicates
