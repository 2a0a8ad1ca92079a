import os

import numpy as np
import pytest
from PIL import Image

from tests.photos import names, picture, save
from tui_nav import Library, TuiNavError
from tui_nav.descriptor import QUANTILES
from tui_nav.search.tree import LEAF, ColorTree


def plain_keys(channels, depth):
    """The paper's rule over raw pixels. `channels` holds each image's share up to each value."""
    keys = np.full(len(channels), "", object)
    for level in range(depth):
        shares = channels[:, level % 2]
        for key in set(keys):
            members = np.flatnonzero(keys == key)
            threshold = shares[members].mean(axis=0).searchsorted(0.5)
            is_right = shares[members, threshold] < 0.5
            keys[members] += np.where(is_right, "1", "0").astype(object)
    return keys


def raw_channels(path):
    with Image.open(path) as image:
        red, green, blue = np.asarray(image.convert("RGB"), int).reshape(-1, 3).T
    channels = (red - green, red + green - 2 * blue)
    return [np.bincount(values + 510, minlength=1021).cumsum() / len(red) for values in channels]


def agreement(library, depth):
    matches = library.find(limit=None)
    plain = plain_keys(np.stack([raw_channels(match.path) for match in matches]), depth)
    return np.mean([match.key[:depth] == key for match, key in zip(matches, plain, strict=True)])


def test_keys_agree_with_the_plain_rule_over_raw_pixels(samples):
    assert agreement(samples, depth=4) > 0.93


def test_keys_of_photos_agree_with_the_plain_rule(shared_data):
    """`PHOTOS=5000` takes all of them."""
    photos = sorted((shared_data / "corel5k").rglob("*.jp*g"))
    with Library.open(photos[:: len(photos) // int(os.environ.get("PHOTOS", "600"))]) as library:
        library.index()
        assert agreement(library, depth=4) > 0.9


@pytest.mark.parametrize("seed", range(20))
def test_any_images_end_in_small_leaves_whose_bounds_hold_them(seed):
    random = np.random.default_rng(seed)
    count, spread = random.integers(1, 900), random.choice([0, 1, 5, 60])
    colors = random.normal(0, spread, (count, 2, 1)) * (random.random((count, 1, 1)) > 0.4)
    quantiles = (
        np.sort(colors + random.normal(0, spread, (count, 2, QUANTILES)))
        .astype(np.int16)
        .clip(-255, 255)
    )
    lightness = random.integers(0, 256, count, np.int16)
    medians = np.column_stack([quantiles[:, :, QUANTILES // 2], lightness])
    tree = ColorTree.build(quantiles, medians)
    leaves = tree.leaves(medians)
    assert set(leaves) == set(np.flatnonzero(tree.nodes["channel"] == LEAF))
    assert np.bincount(leaves).max() <= 48
    for leaf in set(leaves.tolist()):
        low, high = tree.bounds(leaf)
        assert np.array_equal(((medians >= low) & (medians <= high)).all(axis=1), leaves == leaf)
        assert tree.region(tree.key(leaf)) == leaf


def test_a_region_holds_the_images_whose_keys_start_with_its_own(samples):
    everything = samples.find(limit=None)
    for key in ("0", "10", "011"):
        expected = [match for match in everything if match.key.startswith(key)]
        assert expected
        assert samples.find(region=key, limit=None) == expected


@pytest.mark.parametrize("key", ["012", "0" * 30])
def test_a_key_that_names_no_region_is_refused(samples, key):
    with pytest.raises(TuiNavError, match="key"):
        samples.find(region=key)


def test_keys_hold_until_a_fifth_of_the_library_has_changed(library, photos):
    def keys():
        return {match.path: match.key for match in library.find(filter="!new", limit=None)}

    before = keys()
    for seed in range(4):
        save(photos / f"new{seed}.png", (250, 90, 0), seed)
    library.index()
    assert keys() == before
    inserted = library.find(filter="new0")[0]
    assert "new0.png" in names(library.find(region=inserted.key))
    for seed in range(4, 24):
        save(photos / f"new{seed}.png", (250, 90, 0), seed)
    library.index()
    assert keys() != before


def test_gray_images_are_split_by_lightness(tmp_path):
    for level in range(0, 250, 2):
        picture((level,) * 3, level, noise=2).convert("L").save(tmp_path / f"{level:03}.png")
    with Library.open(tmp_path) as library:
        library.index()
        assert max(names(library.find(region="00", limit=None))) < "070"
        assert min(names(library.find(region="11", limit=None))) > "180"
