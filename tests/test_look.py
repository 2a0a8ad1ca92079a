"""What the method `look` sees, and how it bears pictures that an older version described."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.photos import SAMPLES, names, picture
from tui_nav import Library
from tui_nav.catalog.location import cache_folder
from tui_nav.descriptor import DESCRIPTOR, METADATA, OLDER_LOOK_BINS


def test_it_tells_where_lines_run_which_way_and_minds_no_mirror(tmp_path):
    """All pictures have the same colors and the same lines, only in other places."""
    for seed in range(8):
        image = picture((128, 128, 128), seed, (192, 192), noise=4)
        draw = ImageDraw.Draw(image)
        for at in range(8, 160, 16):
            draw.line((at, 16, at + 24, 80), "black", 4)
            draw.line((16, 110 + at // 2, 176, 110 + at // 2), "black", 2)
        if seed % 2:
            image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
        if seed < 4:
            image.save(tmp_path / f"upright{seed}.png")
        else:
            image.transpose(Image.Transpose.FLIP_TOP_BOTTOM).save(tmp_path / f"hanging{seed}.png")
    with Library.open(tmp_path) as library:
        library.index()
        found = names(library.find(tmp_path / "upright0.png", limit=3))
    assert sorted(found) == ["upright1.png", "upright2.png", "upright3.png"]


def outdate(library, matches):
    """Leave these pictures as the migration of catalog 1 does, and no snapshot."""
    digests = [match.digest for match in matches]
    records = library.catalog.descriptors(digests).astype(DESCRIPTOR)
    records["look"][:, OLDER_LOOK_BINS:] = 0
    pixels = [record.tobytes()[METADATA.itemsize :] for record in records]
    with closing(sqlite3.connect(cache_folder() / "catalog.sqlite")) as db, db:
        query = "UPDATE pictures SET pixels = ?, pixels_version = 1 WHERE digest = ?"
        db.executemany(query, zip(pixels, digests, strict=True))
    for snapshot in cache_folder().rglob("*.snapshot"):
        snapshot.unlink()


def share_of_own_kind(library):
    images = library.find(limit=None)
    return np.mean(
        [
            it.path.parent == image.path.parent
            for image in images
            for it in library.find(image, limit=3)
        ]
    )


@pytest.mark.parametrize("every", [1, 2, 5, 20])
def test_outdated_pictures_mix_with_current_ones_until_a_refresh(known_samples, tmp_path, every):
    with Library.open(SAMPLES) as library:
        library.index()
        outdated = library.find(limit=None)[::every]
        at_best = share_of_own_kind(library)
        outdate(library, outdated)
    with Library.open(SAMPLES) as library:
        assert (~library.collection.has["pixels"]).sum() >= len(outdated)
        assert share_of_own_kind(library) > 0.75 * at_best
        for match in outdated[:5]:
            copy = shutil.copy(match.path, tmp_path)
            assert library.find(copy)[0].path == match.path
        library.index()
        assert library.collection.has["pixels"][library.collection.rows].all()
        assert library.collection.projection.axes[-1].any()
        assert share_of_own_kind(library) == pytest.approx(at_best, abs=0.02)


def test_those_who_browse_get_outdated_pictures_before_these_are_read_again(library, photos):
    outdate(library, library.find(limit=None))
    with Library.open(photos) as again, closing(again.indexing(previews=True)) as steps:
        shown = next(it.preview for it in steps if it.preview and it.total)
    assert len(shown) == 24
    assert not shown.has["pixels"].any()
