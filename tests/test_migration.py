"""`format1` holds five files, the catalog that version 0.1.0 made of them, and what `find` said."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import tui_nav
from tests.photos import contents, index, names
from tui_nav import Library
from tui_nav.catalog.location import cache_folder
from tui_nav.descriptor import DESCRIPTOR, OLDER_LOOK_BINS
from tui_nav.library.refresh.work import content_digest

FORMAT_1 = Path(__file__).parent / "format1"


def run_sql(*statement):
    with closing(sqlite3.connect(cache_folder() / "catalog.sqlite")) as db, db:
        return db.execute(*statement).fetchall()


@pytest.fixture
def folder(tmp_path):
    """The files, with the catalog's records moved to where and when they were copied."""
    folder = shutil.copytree(FORMAT_1 / "photos", tmp_path / "photos")
    cache_folder().mkdir()
    shutil.copyfile(FORMAT_1 / "catalog.sqlite", cache_folder() / "catalog.sqlite")
    for (former,) in run_sql("SELECT path FROM files"):
        path = os.path.join(bytes(folder), os.path.basename(former))
        now = os.stat(path).st_mtime_ns, os.stat(path).st_ctime_ns
        run_sql(
            "UPDATE files SET path = ?, mtime = ?, ctime = ? WHERE path = ?", (path, *now, former)
        )
    assert run_sql("PRAGMA user_version") == [(1,)]
    return folder


def test_it_answers_without_a_refresh_as_it_did(folder, command, monkeypatch):
    def facts(lines):
        found = [json.loads(line) for line in lines]
        names = ("path", "width", "height", "format", "bytes", "color")
        return [[it[name] for name in names] for it in found], found[2]["date"]

    monkeypatch.chdir(folder)
    now = command("find", ".", "--json", "--no-refresh").lines
    assert facts(now) == facts((FORMAT_1 / "find.jsonl").read_text().splitlines())
    assert facts(now)[1] == "2019-06-07T08:09:10"
    assert command("check", "--no-refresh", "--only", "broken", "--paths").lines == []


def test_its_descriptors_serve_until_a_refresh_adds_what_they_lack(folder):
    def descriptors():
        stored = b"".join(descriptor for descriptor, _ in contents(library).values())
        return np.frombuffer(stored, DESCRIPTOR).copy()

    with Library.open(folder) as library:
        older = descriptors()
        assert names(library.find(folder / "dated.jpg", limit=1)) == ["copy.jpg"]
        report = library.index()
        current = descriptors()
    assert current["look"][:, OLDER_LOOK_BINS:].any(axis=1).all()
    current["look"][:, OLDER_LOOK_BINS:] = 0
    current["facts"][["created", "edited"]] = 0
    current["mode"] = 0
    assert older.tobytes() == current.tobytes()
    assert (report.images, report.decoded) == (4, 0)
    assert [(it.path.name, it.is_damaged) for it in report.failed] == [("page.jpg", True)]
    assert run_sql("PRAGMA user_version") == [(3,)]
    assert run_sql("SELECT path FROM files WHERE inode IS NULL") == []


def test_its_verdicts_are_made_anew(folder):
    run_sql(
        "UPDATE pictures SET reason = 'out of memory', descriptor = NULL WHERE digest = "
        "(SELECT digest FROM files WHERE path = ?)",
        [bytes(folder / "blue.png")],
    )
    assert run_sql("SELECT * FROM verdicts")
    report = index(folder)
    assert (report.images, report.decoded) == (4, 1)
    assert not run_sql("SELECT * FROM verdicts")


def test_a_ruined_file_that_it_took_for_sound_is_reported(folder, command):
    cut = (folder / "blue.png").read_bytes()[:200]
    (folder / "blue.png").write_bytes(cut)
    status, digest = os.stat(folder / "blue.png"), content_digest(cut)
    path = bytes(folder / "blue.png")
    run_sql(
        "UPDATE pictures SET digest = ? WHERE digest = (SELECT digest FROM files WHERE path = ?)",
        [digest, path],
    )
    run_sql(
        "UPDATE files SET size = ?, mtime = ?, ctime = ?, digest = ? WHERE path = ?",
        [len(cut), status.st_mtime_ns, status.st_ctime_ns, digest, path],
    )
    assert len(command("find", folder, "--no-refresh").lines) == 4
    for _ in range(2):
        listed = command("check", folder, "--only", "broken", "--paths").lines
        assert listed == [f"{folder}/blue.png", f"{folder}/page.jpg"]


@pytest.mark.parametrize("act", [index, tui_nav.forget])
def test_its_snapshots_are_removed(photos, act):
    index(photos / "red")
    (snapshot,) = cache_folder().rglob("*.snapshot")
    former = snapshot.rename(snapshot.with_name(f"{'0' * 32}.snapshot"))
    act(photos)
    assert not former.exists()
