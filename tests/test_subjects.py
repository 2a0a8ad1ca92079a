import json
import shutil
from contextlib import closing

import numpy as np
import psutil
import pytest
from PIL import Image

import tui_nav
from tests.photos import picture, save
from tui_nav import Library, TuiNavError
from tui_nav.catalog.location import cache_folder
from tui_nav.imaging.display import flatten
from tui_nav.library.refresh import snapshot
from tui_nav.model.towers import image_tower
from tui_nav.parts import SUBJECT_PART
from tui_nav.search.subject import unit_vectors
from tui_nav.workers import pool

pytestmark = pytest.mark.usefixtures("tiny_model")


def having(collection):
    """The names of the images that have a subject, which must be their own."""
    rows = collection.rows[collection.has["subject"][collection.rows]]
    paths = [collection.path(collection.name(row)) for row in rows]
    cosines = unit_vectors(collection.parts["subject"][rows]) * seen(paths)
    assert cosines.sum(axis=1) == pytest.approx(1, abs=1e-3)
    return {path.name for path in paths}


def seen(paths):
    return image_tower()([Image.open(path).convert("RGB") for path in paths])


def reopened(folder):
    with Library.open(folder) as library:
        return having(library.collection)


def no_model(monkeypatch, tmp_path):
    monkeypatch.setenv("TUI_NAV_MODEL", str(tmp_path / "none"))


def test_index_computes_subjects_only_when_asked(photos, command, scheduler):
    command("index", photos)
    assert reopened(photos) == set()
    options = ["--scheduler", scheduler] if scheduler else []
    report = json.loads(command("index", photos, "--subjects", "--json", *options).out)
    assert (report["subjects"], report["decoded"], report["failed"]) == (24, 0, [])
    assert len(reopened(photos)) == 24


def test_subjects_go_with_the_content_until_it_is_forgotten(library, photos, tmp_path, monkeypatch):
    library.index(subjects=True)
    expected = library.vectors()
    record = library.collection.parts["subject"][0].tobytes()
    no_model(monkeypatch, tmp_path)
    with Library.open(shutil.copytree(photos, tmp_path / "copy")) as copy:
        copy.index(rebuild=True)
        assert np.array_equal(copy.vectors(), expected)

    def is_stored():
        return any(record in path.read_bytes() for path in cache_folder().rglob("*.*"))

    tui_nav.forget(photos)
    assert is_stored()
    tui_nav.forget(tmp_path / "copy")
    assert not is_stored()


def test_a_stopped_run_is_resumed(library):
    with closing(library.indexing(subjects=True, jobs=1)) as steps:
        done = next(step.done for step in steps if step.verb == "subjects" and step.done)
    totals = {step.total for step in library.indexing(subjects=True) if step.verb == "subjects"}
    assert totals == {24 - done}
    assert len(having(library.collection)) == 24


def test_vectors_of_any_images(library, photos, tmp_path):
    outside = save(tmp_path / "outside.png", "red", seed=99)
    edited = save(photos / "blue/blue0.png", "green", seed=98)
    given = [library.find()[5], outside, str(photos / "red/red0.png"), outside, edited]
    vectors = library.vectors(given)
    assert (vectors.shape, vectors.dtype) == ((5, 768), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert (vectors * seen([given[0].path, *given[1:]])).sum(axis=1) == pytest.approx(1, abs=1e-3)
    assert reopened(photos) == {"blue5.png", "red0.png"}
    by_name = [match.path for match in library.find(limit=None)]
    assert np.array_equal(library.vectors(), library.vectors(by_name))
    assert library.vectors([]).shape == (0, 768)
    assert np.array_equal(library.vectors(outside), vectors[1:2])
    with pytest.raises(TuiNavError, match=r"none\.png shows: no such file"):
        library.vectors(tmp_path / "none.png")


def test_vectors_of_a_library_that_was_indexed_as_part_of_another(library, photos):
    with Library.open(photos / "red") as red:
        assert np.array_equal(red.vectors(), library.vectors(sorted(photos.glob("red/*"))))


def test_vectors_say_how_to_get_the_model(library, monkeypatch, tmp_path):
    no_model(monkeypatch, tmp_path)
    with pytest.raises(TuiNavError, match=r"^this needs the model: run `tui-nav model install`$"):
        library.vectors()


def test_a_panorama_keeps_its_detail_and_art_gets_a_backdrop(library, tmp_path):
    stripes = np.tile(np.uint8([[0], [255]]).repeat(4, axis=0), (16, 8000))
    Image.fromarray(stripes).save(tmp_path / "wide.jpg", quality=95)
    art = picture((0, 0, 0), noise=0).convert("RGBA")
    art.putalpha(picture(noise=90).convert("L"))
    art.save(tmp_path / "art.png")
    wide, flat = library.vectors([tmp_path / "wide.jpg", tmp_path / "art.png"])
    assert wide @ seen([tmp_path / "wide.jpg"])[0] > 0.999
    assert flat @ image_tower()([flatten(art)])[0] > 0.999 > flat @ seen([tmp_path / "art.png"])[0]


@pytest.mark.new_workers
def test_chosen_rows_in_steps_on_the_same_worker(library, photos):
    first, others = library.collection, set(psutil.Process().children())
    workers = set()
    with closing(library.subjects(jobs=1)) as subjects:
        for rows in ([23, 7], [0], [7, 12]):
            list(subjects.compute(library.collection, np.array(rows)))
            workers |= set(psutil.Process().children()) - others
        newest = library.collection
        assert np.flatnonzero(newest.has["subject"]).tolist() == [0, 7, 12, 23]
        assert newest.names is first.names
        assert having(first) == set()
        assert subjects.missing(newest, np.array([12, 3, 2])).tolist() == [3, 2]
        subjects.save()
    assert [worker.is_running() for worker in workers] == [False]
    assert reopened(photos) == having(newest)


@pytest.mark.parametrize("many", [0, 1000], ids=["listed", "looked up"])
def test_rows_are_computed_in_their_order(library, monkeypatch, many):
    monkeypatch.setattr("tui_nav.library.subjects.MANY", many)
    collection = library.collection
    with closing(library.subjects(jobs=1)) as subjects:
        with closing(subjects.compute(collection, collection.rows[::-1])) as steps:
            done = next(step.done for step in steps if step.done >= 12)
        subjects.recall(collection, collection.rows)
    has = library.collection.has["subject"]
    assert has.sum() == done
    assert has[-2 * SUBJECT_PART.batch :].all()


@pytest.mark.parametrize("added", [0, 1, 12], ids=["no change", "a tail", "a new snapshot"])
def test_a_refresh_between_steps_loses_no_subject(library, photos, added):
    library.vectors(photos / "red/red0.png")
    before = library.collection
    with closing(library.subjects(jobs=1)) as subjects:
        list(subjects.compute(before, np.array([0])))
        for number in range(added):
            save(photos / f"a{number}.png", seed=number + 50)
        refresh = library.indexing()
        next(refresh)
        list(subjects.compute(before, np.array([1])))
        list(refresh)
        list(subjects.compute(before, np.array([2])))
    assert having(library.collection) == {"red0.png", "blue0.png", "blue1.png", "blue2.png"}


def test_a_file_that_fails_stops_no_other_and_waits_for_a_change(photos):
    shutil.copy(photos / "blue/blue1.png", photos / "copy.png")
    with Library.open(photos) as library, closing(library.subjects(jobs=1)) as subjects:
        library.index()
        save(photos / "blue/blue0.png", seed=77)
        (photos / "blue/blue1.png").unlink()
        list(subjects.compute(library.collection, library.collection.rows))
        collection = library.collection
        assert np.flatnonzero(~collection.has["subject"]).tolist() == [0]
        assert list(subjects.compute(collection, collection.rows)) == []
        library.index()
        list(subjects.compute(library.collection, library.collection.rows))
        assert len(having(library.collection)) == 24


def test_index_reports_the_files_that_gave_no_subject(library, photos):
    def remove_one(_):
        (photos / "yellow/yellow5.png").unlink(missing_ok=True)

    report = library.index(subjects=True, jobs=1, on_progress=remove_one)
    [failure] = report.failed
    assert (failure.path.name, failure.reason) == ("yellow5.png", "no subject: no such file")
    assert len(having(library.collection)) == 23


def test_subjects_take_no_room_until_there_is_one(library, photos, monkeypatch):
    def size():
        return sum(path.stat().st_size for path in cache_folder().glob("snapshots/*"))

    monkeypatch.setattr(snapshot, "CHUNK", 5)
    before = size()
    library.vectors(photos / "red/red5.png")
    assert size() >= before + 24 * 768
    assert reopened(photos) == {"red5.png"}


def test_the_workers_fit_into_a_containers_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "CGROUP", tmp_path)
    monkeypatch.setattr(pool, "default_jobs", lambda: 32)
    (tmp_path / "memory.max").write_text(f"{2 * 10**9}\n")
    for jobs, count in [(None, 1), (5, 5)]:
        with closing(pool.workers_for(100, jobs, None, SUBJECT_PART.worker_bytes)) as workers:
            assert workers.count == count
