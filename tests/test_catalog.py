import os
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

import tui_nav
from tests.photos import fill, index, save
from tui_nav import Library
from tui_nav.catalog import snapshots, store
from tui_nav.catalog.location import cache_folder
from tui_nav.library.refresh.work import content_digest


def test_only_the_owner_can_read_the_catalog(library):
    paths = [cache_folder(), *cache_folder().rglob("*")]
    assert len(paths) > 3
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in paths)


def test_forget_leaves_no_trace_on_disk(photos):
    secret = save(photos / "private/secret-name.png", size=(900, 600)).parent
    index(photos)
    with Library.open(secret) as library:
        library.index()
        (match,) = library.find()
        traces = [b"secret-name", match.digest, library.catalog.thumbnail(match.digest)[700:740]]
    assert all(trace in stored_bytes() for trace in traces)
    assert tui_nav.forget(secret) == 1
    assert not any(trace in stored_bytes() for trace in traces)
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


def stored_bytes():
    return b"".join(path.read_bytes() for path in cache_folder().rglob("*") if path.is_file())


def test_only_our_own_files_are_ever_deleted(photos, monkeypatch):
    monkeypatch.setattr(snapshots, "MOST_PASSING", 1)
    names = "notes.txt a.part tmpab12cd34.part passing-1.snapshot passing-2 trip/a.snapshot"
    theirs = [cache_folder() / "snapshots" / it for it in [*names.split(), f"{'a' * 32}.snapshot"]]
    for path in theirs:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("theirs")
        os.utime(path, (0, 0))
    for color in ("red", "green", "blue"):
        index([photos / color])
    assert len(list(cache_folder().rglob("tui-nav-*"))) == 1
    (cache_folder() / f"snapshots/tui-nav-{'0' * 32}.part").write_text("left by a killed run")
    tui_nav.forget(photos)
    assert {path for path in cache_folder().glob("snapshots/**/*") if path.is_file()} == set(theirs)


@pytest.mark.parametrize("version", [None, 0, 1, 2], ids=["text", "0", "1", "2"])
def test_a_foreign_file_under_the_catalogs_name_is_left_alone(photos, command, version):
    cache_folder().mkdir()
    path = cache_folder() / "catalog.sqlite"
    if version is None:
        path.write_text("my own catalog\n" * 100)
    else:
        with closing(sqlite3.connect(path)) as db:
            db.executescript(f"CREATE TABLE files (name); PRAGMA user_version = {version}")
    before = path.read_bytes()
    for name in ("index", "forget", "index"):
        result = command(name, photos)
        assert (result.status, "not a catalog of tui-nav" in result.err) == (2, True)
    assert path.read_bytes() == before


def test_forget_copes_with_a_deep_tree(tmp_path):
    folder = tmp_path
    for _ in range(600):
        (folder := folder / "d").mkdir()
    save(folder / "a.png")
    assert index(tmp_path).images == 1
    assert tui_nav.forget(tmp_path) == 1


def link_to_it(private, library):
    (library / "link.png").symlink_to(private / "secret.png")
    index(library)


def link_by_way_of_another_link(private, library):
    private.with_name("between").symlink_to(private)
    (library / "link").symlink_to(private.with_name("between"))
    index(library)


def rename_its_folder(private, library):
    former = private.rename(library / "secret-former")
    deleted = save(former / "secret-deleted.png", seed=2)
    (former / "secret-page.jpg").write_text("<html>")
    index(former)
    index(library)
    deleted.unlink()
    former.rename(private)


def move_it_in(private, library):
    former = (private / "secret.png").rename(library / "secret-former.png")
    index(library)
    shutil.copy(former, private / "secret.png")
    former.unlink()


@pytest.mark.parametrize(
    "indexing", [link_to_it, link_by_way_of_another_link, rename_its_folder, move_it_in]
)
def test_forget_finds_a_picture_under_whatever_name_it_was_indexed(tmp_path, indexing):
    secret = save(tmp_path / "private/secret.png", size=(900, 600))
    library = save(tmp_path / "library/other.png", seed=1).parent
    indexing(secret.parent, library)
    traces = [b"secret", b"link", content_digest(secret.read_bytes())]
    assert traces[-1] in stored_bytes()
    assert tui_nav.forget(secret.parent) > 0
    assert [trace for trace in traces if trace in stored_bytes()] == []
    assert content_digest((library / "other.png").read_bytes()) in stored_bytes()


def test_no_statement_has_more_variables_than_an_older_sqlite_allows(tmp_path, monkeypatch):
    connect = sqlite3.connect

    def limited(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
        return connection

    monkeypatch.setattr(sqlite3, "connect", limited)
    data = save(tmp_path / "0.png", size=(8, 8)).read_bytes()
    for number in range(1, 1100):
        (tmp_path / f"{number}.png").write_bytes(data + bytes(number))
    assert index(tmp_path).images == 1100
    assert tui_nav.forget(tmp_path) == 1100
