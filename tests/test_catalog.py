import shutil
import stat

import pytest

import tui_nav
from tests.photos import fill, index, save
from tui_nav import Library
from tui_nav.catalog import store
from tui_nav.catalog.location import cache_folder


def test_only_the_owner_can_read_the_catalog(library):
    paths = [cache_folder(), *cache_folder().rglob("*")]
    assert len(paths) > 3
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in paths)


def test_forget_leaves_no_trace_on_disk(photos):
    def on_disk():
        return b"".join(path.read_bytes() for path in cache_folder().rglob("*") if path.is_file())

    secret = save(photos / "private/secret-name.png", size=(900, 600)).parent
    index(photos)
    with Library.open(secret) as library:
        library.index()
        (match,) = library.find()
        traces = [b"secret-name", match.digest, library.catalog.thumbnail(match.digest)[700:740]]
    assert all(trace in on_disk() for trace in traces)
    assert tui_nav.forget(secret) == 1
    assert not any(trace in on_disk() for trace in traces)
    assert index(photos).decoded == 1


@pytest.mark.parametrize("named", ["private", "lib/link", "private/a.png"])
def test_forget_also_erases_what_is_known_by_way_of_moves_and_links(tmp_path, named):
    save(tmp_path / "downloads/a.png")
    index(tmp_path / "downloads")
    (tmp_path / "downloads").rename(tmp_path / "private")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/link").symlink_to("../private")
    index(tmp_path / "lib")
    index(tmp_path / "private")
    assert tui_nav.forget(tmp_path / named) > 0
    assert not list(cache_folder().rglob("*.snapshot"))
    assert index(tmp_path / "private").decoded == 1


def test_forget_missing_keeps_what_is_still_there(photos):
    index(photos)
    shutil.rmtree(photos / "red")
    assert tui_nav.forget(photos, missing=True) == 6
    assert index(fill(photos)).decoded == 6


def test_past_the_cap_thumbnails_are_made_on_demand(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "MOST_THUMBNAILS", 2)
    for seed in range(4):
        save(tmp_path / f"{seed}.png", seed=seed, size=(900, 600))
    save(tmp_path / "light.jpg", size=(900, 600))
    with Library.open(tmp_path) as library:
        library.index()
        matches = library.find()
        assert sum(bool(library.catalog.thumbnail(match.digest)) for match in matches) == 2
        assert all(library.thumbnail(match).width >= 256 for match in matches)
