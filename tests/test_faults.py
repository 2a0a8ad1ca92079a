import contextlib
import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.decoders import treacherous
from tests.photos import contents, fill, index, save
from tui_nav import Library, TuiNavError
from tui_nav.catalog import schema
from tui_nav.catalog.arrayfile import ArrayFile
from tui_nav.catalog.location import cache_folder
from tui_nav.catalog.store import Catalog
from tui_nav.library.refresh import indexer, work
from tui_nav.library.report import Failure
from tui_nav.workers import dispatch
from tui_nav.workers.process import Task

TUI_NAV = [sys.executable, "-m", "tui_nav"]
ENDLESS = """
from tests.decoders import tiring
from tui_nav.cli import main
from tui_nav.library.refresh import indexer
from tui_nav.workers import dispatch
indexer.work_on, dispatch.BATCH_SECONDS = tiring, 600
main()
"""
MANY = 400
LOOPBACK = {
    "n_workers": 2,
    "threads_per_worker": 1,
    "host": "127.0.0.1",
    "dashboard_address": None,
}
KILLS = int(os.environ.get("KILLS", "3"))


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    return fill(tmp_path_factory.mktemp("many"), each=MANY // 4)


def start(*arguments, program=TUI_NAV, **options):
    return subprocess.Popen(
        [*program, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def start_endless_index(folder):
    program = [sys.executable, "-c", ENDLESS]
    return start("index", folder, "--jobs", 1, program=program, cwd=Path(__file__).parents[1])


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def is_gone(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def working_children(run):
    children = psutil.Process(run.pid).children(recursive=True)
    return children if any(child.nice() > os.nice(0) for child in children) else []


def indexed_contents(folder):
    with Library.open(folder) as library:
        library.index()
        return contents(library)


def test_after_a_kill_at_any_moment_the_next_run_finishes_the_job(many, tmp_path, monkeypatch):
    started = time.monotonic()
    start("index", many).communicate()
    duration, chance = time.monotonic() - started, random.Random(0)
    expected = indexed_contents(many)
    for trial in range(KILLS):
        monkeypatch.setenv("TUI_NAV_CACHE", str(tmp_path / str(trial)))
        with start("index", many) as run:
            time.sleep(chance.uniform(0.05, 1) * duration)
            run.kill()
        assert indexed_contents(many) == expected


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 130), (signal.SIGHUP, 129), (signal.SIGKILL, -9)]
)
def test_a_signal_leaves_no_worker_and_no_traceback(many, number, status):
    run = start_endless_index(many)
    children = wait_until(lambda: working_children(run))
    run.send_signal(number)
    _, errors = run.communicate()
    assert run.returncode == status
    assert "Traceback" not in errors
    wait_until(lambda: all(map(is_gone, children)))


def test_a_kill_loses_only_the_last_moments_of_work(many):
    with start_endless_index(many) as run, contextlib.closing(Catalog(cache_folder())) as catalog:
        saved = wait_until(lambda: len(list(catalog.files())))
        run.kill()
    assert saved < MANY
    assert index(many).decoded <= MANY - saved


def test_a_run_that_waits_for_the_catalog_can_be_interrupted(photos):
    index(photos)
    with contextlib.closing(sqlite3.connect(cache_folder() / "catalog.sqlite")) as db:
        db.execute("BEGIN EXCLUSIVE")
        run = start("find", photos)
        wait_until(lambda: any("catalog" in it.path for it in psutil.Process(run.pid).open_files()))
        run.send_signal(signal.SIGINT)
        run.communicate(timeout=60)
    assert run.returncode == 130


def test_stopping_keeps_the_work_that_is_done(many):
    with Library.open(many) as library, contextlib.closing(library.indexing(jobs=1)) as steps:
        done = next(step.done for step in steps if step.total and step.done > 100)
    assert index(many).decoded == MANY - done


def test_two_runs_at_once_are_both_right(many):
    runs = [
        start("index", many, "--json"),
        start("index", many, "--json"),
        start("find", many / "red"),
    ]
    (first, _), (second, _), (found, _) = outputs = [run.communicate() for run in runs]
    assert [errors for _, errors in outputs] == [""] * 3
    assert json.loads(first)["images"] == json.loads(second)["images"] == MANY
    assert len(found.splitlines()) == MANY // 4
    assert index(many).decoded == 0


def test_a_decoder_that_dies_fails_that_file_alone_and_only_for_now(photos, monkeypatch, scheduler):
    crashing = save(photos / "red/crash.png", seed=1)
    with monkeypatch.context() as patch:
        patch.setattr(indexer, "work_on", treacherous)
        report = index(photos, scheduler=scheduler)
    assert report.images == 24
    assert report.failed == [Failure(crashing, "the decoder crashed", False, True)]
    assert index(photos).images == 25


def test_a_file_that_hangs_its_decoder_costs_the_limit_once(tmp_path, monkeypatch, scheduler):
    def hurried(function, items, seconds):
        """Only what is sure to hang gets less time, so a slow machine fails nothing else."""
        is_hanging = work.Reading.DECODE in function.args
        return Task(function, items, seconds / 100 if is_hanging else seconds)

    hanging = save(tmp_path / "hang.png")
    copy = shutil.copy(hanging, tmp_path / "hang-too.png")
    with monkeypatch.context() as patch:
        patch.setattr(indexer, "work_on", treacherous)
        patch.setattr(dispatch, "Task", hurried)
        failed = index(tmp_path, scheduler=scheduler).failed
    assert {(it.path, it.is_unread, it.is_damaged) for it in failed} == {
        (path, True, False) for path in (hanging, copy)
    }
    assert "0.6 seconds" in failed[0].reason
    assert index(tmp_path).failed == failed
    save(hanging, seed=1, size=(50, 50))
    assert index(tmp_path).images == 1
    assert index(tmp_path, rebuild=True).images == index(tmp_path).images == 2


def test_a_batch_that_takes_too_long_blames_none_of_its_files(photos, monkeypatch):
    monkeypatch.setattr(dispatch, "BATCH_SECONDS", 0)
    report = index(photos, jobs=1)
    assert (report.images, report.failed) == (24, [])


def test_a_file_that_vanishes_before_it_is_read_is_reported(photos):
    with Library.open(photos) as library:
        steps = library.indexing()
        next(steps)
        (photos / "red/red0.png").unlink()
        *_, last = steps
    assert (last.report.images, last.report.failed[0].reason) == (23, "no such file")
    assert last.report.failed[0].is_unread


@pytest.mark.parametrize("limit", [4096, 90_000, 200_000])
def test_a_full_disk_gives_one_line_and_the_next_run_recovers(photos, limit):
    run = start(
        "index",
        photos,
        # Python would leave its bytecode cut off at the limit, which breaks every later run.
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    _, errors = run.communicate()
    assert run.returncode == 2
    assert errors.startswith("tui-nav: cannot write the catalog")
    assert errors.count("\n") == 1
    assert not list(cache_folder().rglob("*.part"))
    assert index(photos).images == 24


def test_a_cache_that_cannot_be_made_gives_one_line(photos, command, monkeypatch):
    monkeypatch.setenv("TUI_NAV_CACHE", str(photos / "red/red0.png/cache"))
    result = command("find", photos)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "TUI_NAV_CACHE" in result.err


@pytest.mark.parametrize("pattern", ["*.sqlite", "*.snapshot", "*.*"])
@pytest.mark.parametrize("damage", ["cut", "scribble", "empty"])
def test_a_damaged_cache_is_rebuilt(photos, pattern, damage):
    expected = indexed_contents(photos)
    for path in cache_folder().rglob(pattern):
        data = path.read_bytes()
        scribbled = data[:8192] + random.Random(0).randbytes(40_000) + data[48_192:]
        path.write_bytes(
            {"cut": data[: len(data) // 2], "scribble": scribbled, "empty": b""}[damage]
        )
    assert indexed_contents(photos) == expected


def test_one_wrong_byte_anywhere_in_a_snapshot_changes_no_result(photos):
    def results():
        with Library.open(photos) as library:
            library.index()
            return [(it.path, it.key, it.score) for it in library.find(photos / "red/red0.png")]

    expected = results()
    (path,) = cache_folder().rglob("*.snapshot")
    with path.open("r+b") as file:
        places = ArrayFile.read(file).contents.values()
    for offset in (place["offset"] + 2 for place in places):
        data = bytearray(path.read_bytes())
        data[offset] ^= 0x55
        path.write_bytes(data)
        assert results() == expected


def test_the_screens_can_start_on_a_cache_that_is_all_noise(photos):
    index(photos)
    for path in cache_folder().rglob("*.*"):
        path.write_bytes(b"noise" * 5000)
    with Library.open(photos) as library:
        assert len(library.stored) == 0
        assert library.index().images == 24


def test_a_snapshot_does_not_outlive_its_catalog(photos):
    index(photos)
    (cache_folder() / "catalog.sqlite").unlink()
    index(photos / "red")
    assert index(photos).decoded == 18


def test_an_older_catalog_is_migrated(photos, monkeypatch):
    index(photos)
    monkeypatch.setattr(
        "tui_nav.catalog.database.MIGRATIONS", [*schema.MIGRATIONS, ("CREATE TABLE later (x)",)]
    )
    assert index(photos).decoded == 0
    with contextlib.closing(sqlite3.connect(cache_folder() / "catalog.sqlite")) as db:
        assert db.execute("SELECT * FROM later").fetchall() == []


def test_a_newer_catalog_is_left_untouched(photos, command):
    index(photos)
    path = cache_folder() / "catalog.sqlite"
    with contextlib.closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() != ("wal",)  # a home may be on NFS
        db.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    result = command("find", photos)
    assert (result.status, "newer" in result.err) == (2, True)
    assert path.read_bytes() == before


def test_a_cluster_does_the_same_work_though_a_worker_is_killed(many, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    expected = indexed_contents(many)
    monkeypatch.setenv("TUI_NAV_CACHE", str(tmp_path / "cache"))
    with distributed.LocalCluster(**LOOPBACK) as cluster, Library.open(many) as library:
        victims = [cluster.workers[0].pid]

        def kill_midway(progress):
            if progress.total and progress.done > 50 and victims:
                os.kill(victims.pop(), signal.SIGKILL)

        report = library.index(scheduler=cluster.scheduler_address, on_progress=kill_midway)
        assert (report.failed, victims) == ([], [])
        assert contents(library) == expected


def test_losing_the_scheduler_gives_one_line(many):
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(**LOOPBACK)

    def close_midway(progress):
        if progress.total and progress.done > 50:
            cluster.close()

    with cluster, Library.open(many) as library, pytest.raises(TuiNavError, match="lost the sched"):
        library.index(scheduler=cluster.scheduler_address, on_progress=close_midway)
