import os
import random
import shutil

import pytest

import tui_nav
from tests.photos import contents, fill, index, picture, save
from tui_nav import Library
from tui_nav.imaging import formats
from tui_nav.workers import pool


def no_workers(*_, **__):
    pytest.fail("files were read")


def listed(folder, **options):
    with Library.open(folder, **options) as library:
        report = library.index()
        found = {str(it.path.relative_to(library.root)) for it in library.find(limit=None)}
    return found, {failure.path.name: failure.reason for failure in report.failed}


def test_a_second_run_decodes_nothing(photos):
    first, second = index(photos), index(photos)
    assert (first.images, first.added, first.decoded) == (24, 24, 24)
    assert (second.images, second.added, second.decoded) == (24, 0, 0)


def test_the_report_counts_what_changed(photos):
    index(photos)
    save(photos / "new.png", seed=1)
    save(photos / "red/red0.png", seed=2)
    (photos / "red/red1.png").unlink()
    (photos / "red/red2.png").touch()
    report = index(photos)
    assert (report.added, report.changed, report.removed, report.decoded) == (1, 1, 1, 2)


def test_a_moved_folder_its_parent_and_its_subfolder_are_not_decoded_again(photos):
    index(photos)
    moved = photos.rename(photos.with_name("moved"))
    for folder, count in ((moved, 24), (moved / "red", 6), (moved.parent, 24)):
        report = index(folder)
        assert (report.images, report.decoded) == (count, 0)


def test_a_subfolder_of_an_indexed_folder_can_be_searched_at_once(library, photos):
    with Library.open(photos / "green") as subfolder:
        assert len(subfolder.find()) == 6


def test_copies_are_decoded_once(tmp_path):
    original = save(tmp_path / "0.png")
    for number in range(1, 150):
        shutil.copy(original, tmp_path / f"{number}.png")
    report = index(tmp_path)
    assert (report.images, report.decoded) == (150, 1)


def test_rebuild_decodes_everything_again(photos):
    index(photos)
    report = index(photos, rebuild=True)
    assert (report.images, report.decoded, report.added, report.changed) == (24, 24, 0, 0)


def test_a_replacement_of_the_same_size_and_date_is_noticed(tmp_path):
    path = save(tmp_path / "a.bmp", "red")
    before = path.stat()
    index(tmp_path)
    save(path, "blue")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    assert index(tmp_path).changed == 1


def test_files_of_a_mount_that_was_empty_for_a_while_are_not_read_again(photos, monkeypatch):
    index(photos)
    away = photos.rename(photos.with_name("away"))
    photos.mkdir()
    assert index(photos).images == 0
    away.replace(photos)
    monkeypatch.setattr("tui_nav.library.refresh.run.workers_for", no_workers)
    assert index(photos).images == 24


def test_a_broken_file_is_reported_each_time_but_read_only_once(photos, monkeypatch):
    (photos / "page.jpg").write_text("<html>404</html>")
    (photos / "empty.png").touch()
    first = index(photos)
    assert (first.images, [it.path.name for it in first.failed]) == (24, ["empty.png", "page.jpg"])
    with monkeypatch.context() as patch:
        patch.setattr("tui_nav.library.refresh.run.workers_for", no_workers)
        assert index(photos).failed == first.failed
    save(photos / "page.jpg")
    assert index(photos).images == 25


def test_a_file_is_skipped_until_its_extra_is_installed(tmp_path, monkeypatch, command):
    pytest.importorskip("pillow_jxl")
    picture().save(tmp_path / "a.jxl")
    with monkeypatch.context() as patch:
        patch.setattr(formats, "missing_extra_for_format", {"JPEG XL": "jxl"}.get)
        assert (index(tmp_path).skipped, index(tmp_path).failed) == (1, [])
        assert "extra 'jxl'" in command("index", tmp_path).err
    assert index(tmp_path).images == 1


def test_litter_and_hidden_files_are_passed_by_unless_asked_for(tmp_path):
    for folder in (
        "@eaDir",
        "#recycle",
        "__MACOSX",
        "node_modules",
        ".git",
        "My.photoslibrary",
        "kept",
    ):
        save(tmp_path / folder / "a.JPG")
    (tmp_path / "kept/._a.jpg").write_bytes(b"\0\5\26\7")
    assert listed(tmp_path) == ({"kept/a.JPG"}, {})
    assert listed(tmp_path / "@eaDir") == listed(tmp_path / ".git") == ({"a.JPG"}, {})
    assert listed(tmp_path, hidden=True) == ({"kept/a.JPG", ".git/a.JPG"}, {})
    with Library.open(tmp_path) as library:
        assert len(library) == 1


def test_exclude_takes_globs_on_names_and_paths(photos):
    found, _ = listed(photos, exclude=["red", "green/*", "*[1-5].png", "./yellow/"])
    assert found == {"blue/blue0.png"}


def test_exclude_takes_a_path_as_the_shell_completes_it(photos, monkeypatch):
    monkeypatch.chdir(photos.parent)
    found, _ = listed("photos", exclude=["photos/red/", f"{photos}/green", "./photos/y*"])
    assert {name.partition("/")[0] for name in found} == {"blue"}


def test_links_are_followed_and_each_folder_is_taken_once(tmp_path):
    save(tmp_path / "lib/real/a.png")
    save(tmp_path / "outside/b.png", seed=1)
    links = {
        "alias": "real",
        "real/loop": "..",
        "out": "../outside",
        "c.png": "../outside/b.png",
        "gone.png": "nowhere",
        "self.png": "self.png",
    }
    for name, target in links.items():
        (tmp_path / "lib" / name).symlink_to(target)
    found, failed = listed(tmp_path / "lib")
    assert found == {"real/a.png", "out/b.png", "c.png"}
    assert failed.keys() == {"gone.png", "self.png"}
    assert failed["gone.png"] == "a link to nothing"


def test_a_pipe_or_device_named_like_a_picture_is_reported(tmp_path):
    os.mkfifo(tmp_path / "pipe.jpg")
    (tmp_path / "device.jpg").symlink_to(os.devnull)
    assert listed(tmp_path) == (
        set(),
        dict.fromkeys(["device.jpg", "pipe.jpg"], "not a regular file"),
    )


def test_an_unreadable_folder_is_reported_and_its_records_are_kept(photos, monkeypatch):
    index(photos)
    scandir = os.scandir

    def refusing(path):  # permissions do not stop root, as whom tests may run
        if os.fsencode(path).endswith(b"/red/"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refusing)
        found, failed = listed(photos)
    assert (len(found), failed) == (18, {"red": "permission denied"})
    monkeypatch.setattr("tui_nav.library.refresh.run.workers_for", no_workers)
    assert index(photos).images == 24


def test_folders_whose_names_start_alike_are_separate(photos):
    for name in ("photos2", "photos_", "photos%"):
        index(save(photos.with_name(name) / "other.png").parent)
    assert index(photos).images == 24
    assert tui_nav.forget(photos) == 24
    assert len(Library.open(photos.with_name("photos2"))) == 1


def test_originals_are_untouched_and_a_cache_among_them_is_not_indexed(photos, monkeypatch):
    def state():
        return {path: path.stat().st_ctime_ns for path in photos.glob("*/*.png")}

    monkeypatch.setenv("TUI_NAV_CACHE", str(photos / "cache"))
    save(photos / "red/large.png", size=(900, 600))
    before = state()
    assert [index(photos).images for _ in range(2)] == [25, 25]
    assert state() == before


def test_a_half_indexed_library_is_a_fair_sample(tmp_path):
    with Library.open(fill(tmp_path, each=150)) as library:
        first = next(
            step.preview
            for step in library.indexing(jobs=1, previews=True)
            if step.preview and step.total
        )
    assert len(first) < 600
    assert len({first.name(row).partition(b"/")[0] for row in first.rows}) == 4


def test_a_long_scan_gives_something_to_look_at_before_it_ends(tmp_path, monkeypatch):
    monkeypatch.setattr("tui_nav.library.refresh.run.EARLY_SAMPLE_SECONDS", 0)
    monkeypatch.setattr("tui_nav.library.refresh.scan.CHUNK_FILES", 10)
    with Library.open(fill(tmp_path, each=10)) as library:
        steps = list(library.indexing(previews=True))
    assert (steps[0].total, len(steps[0].preview), steps[-1].report.images) == (None, 10, 40)


def test_camera_previews_are_browsed_first_but_never_stored(shared_data):
    with Library.open(shared_data / "camera") as library:
        steps = library.indexing(jobs=1, previews=True)
        early = next(step for step in steps if step.preview)
        steps.close()
        assert len(early.preview) >= 14 > early.done
        assert len(library) < 14
        assert library.index().images == 16


@pytest.mark.parametrize("seed", range(3))
def test_an_incremental_index_equals_a_fresh_one(tmp_path, monkeypatch, seed):
    chance, folder = random.Random(seed), fill(tmp_path / "photos", each=10)

    def mutate():
        some = chance.choice(sorted(folder.rglob("*.png")))
        other = folder / chance.choice(["red", "blue", "."]) / f"{chance.randrange(12)}.png"
        chance.choice(
            [
                lambda: save(other, seed=chance.randrange(30)),
                lambda: save(some, seed=chance.randrange(30)),
                lambda: some.replace(other),
                lambda: other.write_bytes(some.read_bytes()),
                lambda: some.write_bytes(some.read_bytes()[:90]),
                some.unlink,
                some.touch,
            ]
        )()

    def indexed(cache):
        monkeypatch.setenv("TUI_NAV_CACHE", str(tmp_path / cache))
        failed = index(folder, jobs=1).failed
        with Library.open(folder) as reopened:
            return list(contents(reopened).items()), failed

    for step in range(6):
        for _ in range(chance.choice([1, 3, 6])):
            mutate()
        incremental = indexed("kept")
        if step % 2:
            assert incremental == indexed(f"fresh{step}")


def test_public_files_have_the_expected_size_and_mean_color(shared_data):
    with Library.open(shared_data / "formats") as library:
        assert not library.index().failed
        found = {str(it.path.relative_to(library.root)): it for it in library.find(limit=None)}
    for line in (shared_data / "formats/expected.tsv").read_text().splitlines()[1:]:
        name, width, height, *color, _, notes, _ = line.split("\t")
        assert (found[name].width, found[name].height) == (int(width), int(height)), name
        if notes not in ("range", "lab", "raw"):
            misses = zip(bytes.fromhex(found[name].color[1:]), map(int, color), strict=True)
            assert max(abs(ours - theirs) for ours, theirs in misses) <= 6, name


@pytest.mark.parametrize(
    ("cores", "limit", "jobs"), [(2, "max", 2), (8, "max", 8), (128, "max", 32), (128, "250000", 3)]
)
def test_the_default_number_of_workers_is_polite(tmp_path, monkeypatch, cores, limit, jobs):
    (tmp_path / "cpu.max").write_text(f"{limit} 100000\n")
    monkeypatch.setattr(pool, "CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores), raising=False)
    assert pool.default_jobs() == jobs
