import io
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from PIL import Image, ImageFile

import tui_nav
from tests.photos import contents, index, picture, save
from tui_nav import Library, parts
from tui_nav.catalog.location import cache_folder
from tui_nav.catalog.store import Catalog
from tui_nav.descriptor import METADATA
from tui_nav.imaging.decode import decode
from tui_nav.imaging.metadata import metadata_of, read_metadata
from tui_nav.library.refresh.index import Index
from tui_nav.library.refresh.run import Plan
from tui_nav.library.refresh.source import Source

METADATA_PART, PIXELS_PART, *_ = parts.PARTS
HEAD = parts.Part("head", np.dtype(("i1", 768)), 1, 1, f"{__name__}:head", on_demand=True)


def head(data):
    return data[:768].ljust(768, b"\0")


def new_year(data):
    record = np.zeros((), METADATA)
    record["created"] = 946_684_800
    return record.tobytes()


@pytest.fixture
def set_parts():
    usual = parts.PARTS[:]
    yield lambda *table: parts.PARTS.__setitem__(slice(None), [*table, parts.SUBJECT_PART])
    parts.PARTS[:] = usual


def test_outdated_metadata_serves_until_it_is_read_again_without_decoding(photos, set_parts):
    with Library.open(photos) as library:
        library.index()
        before = contents(library)
    set_parts(METADATA_PART._replace(version=99, maker=f"{__name__}:new_year"), PIXELS_PART)
    with Library.open(photos / "red") as red:
        assert red.index().decoded == 0
    with Library.open(photos) as library:
        assert library.collection.has["metadata"].sum() == 6
        assert len(library.find(photos / "blue/blue0.png")) == 23
        assert len(library.find(filter="date:2000")) == 6
        assert library.index().decoded == 0
        assert len(library.find(filter="date:2000")) == 24
        assert [it[0][METADATA.itemsize :] for it in contents(library).values()] == [
            it[0][METADATA.itemsize :] for it in before.values()
        ]
    with Library.open(photos) as library:
        assert library.collection.has["metadata"].all()


def test_a_field_that_older_metadata_lacks_is_zero(photos):
    index(photos)
    with closing(sqlite3.connect(cache_folder() / "catalog.sqlite")) as db, db:
        db.execute("UPDATE pictures SET metadata = x''")
    with Library.open(photos / "red") as red:
        assert red.collection.facts[["taken", "width"]].tolist() == [(0, 64)] * 6


@pytest.mark.parametrize(("rise_of_oldest", "meanwhile", "decoded"), [(0, 24, 0), (1, 0, 24)])
def test_pixels_are_described_anew_and_other_parts_stay(
    photos, set_parts, rise_of_oldest, meanwhile, decoded
):
    set_parts(METADATA_PART, PIXELS_PART, HEAD)
    with Library.open(photos) as library:
        library.index()
        before = contents(library)
        library.catalog.add_parts(HEAD, {library.find()[0].digest: head(b"kept")})
    now = PIXELS_PART.version
    set_parts(
        METADATA_PART, PIXELS_PART._replace(version=now + 1, oldest=now + rise_of_oldest), HEAD
    )
    with Library.open(photos) as library:
        assert len(library) == meanwhile
        assert library.index().decoded == decoded
        assert contents(library) == before
        assert library.collection.has["pixels"].all()
        assert library.collection.has["head"].sum() == 1


@pytest.mark.parametrize("count", [3, 12], ids=["in the tail", "in a new snapshot"])
def test_a_part_on_demand_is_one_row_in_the_table(photos, set_parts, count):
    index(photos)
    set_parts(METADATA_PART, PIXELS_PART, HEAD)
    with closing(Catalog(cache_folder())) as catalog:
        live = Index(catalog, Source.of(photos))
        list(live.refresh(Plan()))
        assert not live.collection.has["head"].any()
        save(photos / "blue/blue0.png", seed=1)  # its part would not belong to what was indexed
        list(live.complete(HEAD, live.collection.rows[:count], Plan()))
    with Library.open(photos) as library:
        collection = library.collection
        assert len(library.find(photos / "red/red0.png")) == 23
        assert collection.has["head"][collection.rows].sum() == count - 1
        for row in collection.rows:
            data = collection.path(collection.name(row)).read_bytes()
            expected = head(data if collection.has["head"][row] else b"")
            assert collection.parts["head"][row].tobytes() == expected
    tui_nav.forget(photos)
    stored = b"".join(path.read_bytes() for path in cache_folder().rglob("*.*"))
    assert (photos / "blue/blue1.png").read_bytes()[100:200] not in stored


def as_decoding_gives(data):
    return np.array(metadata_of(decode(data, 64).exif), METADATA).tobytes()


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
def test_metadata_is_read_without_pixels(format, monkeypatch):
    from pillow_heif import register_heif_opener

    register_heif_opener()
    exif, file = Image.Exif(), io.BytesIO()
    exif.update({0x132: "2019:06:07 08:09:10", 0x110: "One"})
    picture().save(file, format, exif=exif.tobytes())
    expected = as_decoding_gives(file.getvalue())
    for kind in (Image.Image, ImageFile.ImageFile):
        monkeypatch.setattr(kind, "load", lambda _: pytest.fail("pixels were decoded"))
    assert read_metadata(file.getvalue()) == expected
    assert np.frombuffer(expected, METADATA)[["taken", "camera"]].item() == (1_559_894_950, b"One")


def test_metadata_of_public_files_is_what_decoding_gives(shared_data):
    for name in ("formats", "camera"):
        with Library.open(shared_data / name) as library:
            library.index()
            for match in library.find(limit=None):
                stored = library.catalog.descriptors([match.digest]).tobytes()[: METADATA.itemsize]
                assert read_metadata(match.path.read_bytes()) == stored, match.path
