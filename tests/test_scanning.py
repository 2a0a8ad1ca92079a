import errno
import os
from types import SimpleNamespace

import pytest

from tests.photos import index, save
from tui_nav import Library
from tui_nav.library.refresh import recall, run, scan


def scanned(images, **options):
    """The names of the images, and whether each failure is unread."""
    with Library.open(images, **options) as library:
        failed = library.index(jobs=1).failed
        found = [str(it.path.relative_to(library.root)) for it in library.find(limit=None)]
    return found, {it.path.name: it.is_unread for it in failed}


@pytest.fixture
def tree(tmp_path, monkeypatch):
    names = "train/a train/.hidden/b train/thumbs/c train/@eaDir/d test/e other/f other/g"
    for seed, name in enumerate(names.split()):
        save(tmp_path / f"{name}.png", seed=seed)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_folders_in_a_list_are_scanned_like_any_folder(tree):
    images = ["train", tree / "test", "other/f.png", "train/a.png", "train/thumbs", "train/"]
    usual = ["other/f.png", "test/e.png", "train/a.png"]
    assert scanned(images) == ([*usual, "train/thumbs/c.png"], {})
    assert scanned(images, exclude=["thumbs"]) == (usual, {})
    assert scanned(images, exclude=["train/thumbs"]) == (usual, {})
    assert "train/.hidden/b.png" in scanned(images, hidden=True)[0]


def test_a_folder_that_is_named_is_scanned_whatever_its_name(tree):
    found, _ = scanned(["test", "train/.hidden", "train/@eaDir"], exclude=["test"])
    assert found == ["test/e.png", "train/.hidden/b.png", "train/@eaDir/d.png"]


def test_paths_under_a_listed_folder_are_printed_as_it_was_spelled(tree, command):
    (tree / "alias").symlink_to("test")
    (tree / "train/out").symlink_to("../other")
    result = command("find", "-", stdin=b"./train/\nalias\n./train/out\ntrain/thumbs/c.png\n")
    assert result.lines == [
        "alias/e.png",
        "./train/a.png",
        "./train/out/f.png",
        "./train/out/g.png",
        "train/thumbs/c.png",
    ]


def test_only_what_another_try_may_mend_is_unread(tmp_path):
    (tmp_path / "page.jpg").write_text("<html>404</html>")
    (tmp_path / "huge.tif").touch()
    os.truncate(tmp_path / "huge.tif", 1_500_000_000)
    os.mkfifo(tmp_path / "pipe.jpg")
    (tmp_path / "dangling.jpg").symlink_to("nowhere")
    (tmp_path / "loop.jpg").symlink_to("loop.jpg")
    (tmp_path / "unmounted").symlink_to("nowhere")
    settled = dict.fromkeys(["page.jpg", "huge.tif", "pipe.jpg", "dangling.jpg", "loop.jpg"], False)
    assert scanned(tmp_path)[1] == settled
    missing = dict.fromkeys(["gone.jpg", "gone", "unmounted"], True)
    assert scanned([tmp_path, *(tmp_path / it for it in missing)])[1] == settled | missing


def test_a_folder_that_cannot_be_opened_is_unread(tree, monkeypatch):
    scandir = os.scandir

    def failing(path):
        if os.fsencode(path).endswith(b"/test/"):
            raise OSError(errno.EIO, os.strerror(errno.EIO), path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", failing)
    assert scanned(tree)[1] == scanned(["test", "other"])[1] == {"test": True}


def test_folders_that_share_an_inode_are_all_scanned_and_loops_still_end(tree, monkeypatch):
    (tree / "train/thumbs/loop").symlink_to("../..")
    (tree / "test/again").symlink_to(".")
    expected, stat = scanned(tree), os.stat

    def as_subvolume(path, **options):
        status = stat(path, **options)
        is_scanned_folder = isinstance(path, bytes) and path.endswith(b"/")
        return SimpleNamespace(st_dev=1, st_ino=256, st_ctime_ns=0) if is_scanned_folder else status

    monkeypatch.setattr(os, "stat", as_subvolume)
    assert scanned(tree) == expected
    assert len(expected[0]) == 5


def test_a_loop_ends_though_a_file_server_hides_the_link(tree, monkeypatch):
    (tree / "test/again").symlink_to(".")
    monkeypatch.setattr(os.path, "realpath", os.path.abspath)
    assert scanned("test") == (["e.png"], {})


@pytest.fixture
def file_system(monkeypatch):
    """A file system whose clock stands still if `one_tick`, and that adds `mount` to its inodes."""
    settings, add = SimpleNamespace(one_tick=False, mount=0), scan.Scanned.add

    def add_as_seen(chunk, name, status_of, extra):
        real = status_of()
        times = (0, 0) if settings.one_tick else (real.st_mtime_ns, real.st_ctime_ns)
        status = SimpleNamespace(
            st_mode=real.st_mode,
            st_size=real.st_size,
            st_mtime_ns=times[0],
            st_ctime_ns=times[1],
            st_ino=real.st_ino + settings.mount,
        )
        add(chunk, name, lambda: status, extra)

    monkeypatch.setattr(scan.Scanned, "add", add_as_seen)
    return settings


@pytest.mark.parametrize("indexed", [".", "a"])
@pytest.mark.parametrize("many", [0, 1000])
def test_swapped_folders_of_one_clock_tick_are_noticed(
    tmp_path, monkeypatch, file_system, indexed, many
):
    monkeypatch.setattr(recall, "MANY_RENUMBERED", many)
    file_system.one_tick = True
    for number in range(3):
        save(tmp_path / f"a/{number}.bmp", "red", number, size=(64 + number, 48))
        save(tmp_path / f"b/{number}.bmp", "blue", number, size=(64 + number, 48))
    index(tmp_path / indexed)
    for old, new in ("ac", "ba", "cb"):
        (tmp_path / old).rename(tmp_path / new)
    report = index(tmp_path / indexed)
    assert report.changed == report.images


def test_new_inodes_cost_hashing_at_most_and_of_many_files_only_a_sample(
    tmp_path, monkeypatch, file_system
):
    for number in range(8):
        save(tmp_path / f"{number}.bmp", seed=number, size=(64, 48 + number))
    index(tmp_path)
    file_system.mount = 2**63
    assert index(tmp_path).decoded == 0
    file_system.mount = 10**6
    report = index(tmp_path)
    assert (report.images, report.decoded, report.changed) == (8, 0, 0)
    file_system.mount *= 2
    monkeypatch.setattr(recall, "MANY_RENUMBERED", 4)
    monkeypatch.setattr(run, "workers_for", lambda *_: pytest.fail("all files were read"))
    assert index(tmp_path).images == 8
