"""Which of several names is kept, and which must not be listed whatever is in them."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import pytest
from PIL import Image

from tests.photos import check, listed, photo, put
from tui_nav import Library

OLD = 1_000_000_000


@pytest.fixture
def root(tmp_path):
    return tmp_path / "photos"


def copies(root, *names, seed=0):
    """The same bytes and dates under each name."""
    first = put(root / names[0], photo(seed), quality=92)
    return [first, *(put(root / it, first) for it in names[1:])]


def halved(original, path):
    return put(path, Image.open(original).reduce(2))


@contextmanager
def mounted(point, *arguments):
    point.mkdir(parents=True)
    if (
        not shutil.which("mount")
        or subprocess.run(["mount", *arguments, point], check=False).returncode
    ):
        pytest.skip("mounting is not allowed here")
    try:
        yield point
    finally:
        subprocess.run(["umount", "--lazy", point], check=True)


@pytest.mark.parametrize("kind", ["overlay", "bind"])
def test_one_file_seen_through_two_mounts_is_never_listed(root, tmp_path, kind):
    (original,) = copies(root / "branch", "a.jpg")
    put(root / "branch/more/a2.jpg", original)
    (tmp_path / "empty").mkdir()
    with ExitStack() as stack:
        how = ["--bind", root / "branch"]
        if kind == "overlay":
            how = ["-t", "overlay", "overlay", f"-olowerdir={root / 'branch'}:{tmp_path / 'empty'}"]
        union = stack.enter_context(mounted(root / "union", *how))
        assert listed(root) == []
        findings = check(root / "branch", union)
        assert len(findings.leaks) == 2
        assert findings.at_fault("leaks", "exact") == []
        assert listed(root / "branch", keep=[union]) == []


@pytest.mark.parametrize("has_true_times", [True, False])
def test_equal_times_on_two_devices_are_a_sign_of_one_file(root, monkeypatch, has_true_times):
    local, _ = copies(root, "local/a.jpg", "share/a.jpg")
    real = {name: getattr(os, name) for name in ("lstat", "stat")}
    status = os.stat(local)
    times = (status.st_mtime_ns, status.st_ctime_ns)
    times = times if has_true_times else (status.st_mtime_ns // 10**9 * 10**9,) * 2
    with Library.open(root) as library:
        library.index()
        files = library.collection.files
        files["mtime"][1], files["ctime"][1] = times

        def lstat(path, **options):
            found = real["lstat"](path, **options)
            if not os.fspath(path).endswith("share/a.jpg"):
                return found
            fields = [*found[:2], os.makedev(0, 77), *found[3:]]
            return os.stat_result(fields, {"st_mtime_ns": times[0], "st_ctime_ns": times[1]})

        monkeypatch.setattr(os, "lstat", lstat)
        (group,) = library.check(only="exact").duplicates
    assert group.spares == []


def test_files_behind_linked_folders_are_not_listed(root, tmp_path):
    original, _ = copies(root, "a.jpg", "private/a.jpg")
    put(tmp_path / "outside/a.jpg", original)
    halved(original, tmp_path / "outside/small.jpg")
    (tmp_path / "outside/empty.jpg").touch()
    (root / "elsewhere").symlink_to(tmp_path / "outside")
    (root / "shortcut").symlink_to("private")
    findings = check(root, exclude=["private"])
    assert [len(it.paths) for it in findings.duplicates] == [3, 2]
    assert findings.at_fault("broken", "exact", "near") == []


@pytest.mark.parametrize("link", ["albums/best.jpg", ".favorites/best", "notes/cover.bin"])
def test_a_file_is_not_listed_if_any_link_in_the_folder_leads_to_it(root, link):
    _, in_backup, _ = copies(root, "2019/a.jpg", "backup/a.jpg", "backup/b.jpg")
    (root / "backup/hop.jpg").symlink_to("a.jpg")
    (root / link).parent.mkdir()
    (root / link).symlink_to(in_backup.with_name("hop.jpg"))
    assert listed(root, exclude=["albums"]) == ["backup/b.jpg"]


def test_a_link_to_a_folder_protects_it_only_from_where_no_scan_looks(root):
    copies(root, "2019/a.jpg", "2019/b.jpg")
    (root / "albums").mkdir()
    (root / "albums/trip").symlink_to("../2019")
    assert listed(root) == ["2019/b.jpg"]
    assert listed(root, exclude=["albums"]) == []


def test_a_photos_library_loses_no_file_and_vouches_for_none(root):
    inside, plain = copies(root, "My.photoslibrary/originals/a.jpg", "trip/a.jpg")
    small = halved(inside, inside.with_name("small.jpg"))
    (empty := inside.with_name("empty.jpg")).touch()
    findings = check([inside, plain, small, empty])
    assert findings.duplicates[0].paths == [plain, inside]
    assert findings.at_fault("broken", "exact", "near") == []


def test_the_organized_folder_is_kept_before_its_copies(root):
    asides = [
        "bak",
        "Backup",
        "Trash",
        "tmp",
        "Downloads",
        "0 Backup 2019/x",
        "2019/trip copy",
        "0old",
    ]
    for number in range(3):
        copies(root, *(f"{it}/{number}.jpg" for it in [*asides, "2019/trip"]), seed=number)
    put(root / "Downloads/other.jpg", photo(9))
    assert listed(root) == sorted(f"{it}/{number}.jpg" for it in asides for number in range(3))


def test_the_plainly_named_and_the_accompanied_one_is_kept(root):
    copies(root, "IMG_1 (1).jpg", "Copy of IMG_1.jpg", "IMG_1 copy.jpg", "IMG_1 2.jpg", "IMG_1.jpg")
    copies(root, "a/2.jpg", "b/2.jpg", seed=2)
    copies(root, "a/3.jpg", "b/3.jpg", seed=3)
    copies(root, "a/4.jpg", "b/4.jpg", "c/4.jpg", seed=4)
    copies(root, "a/5.jpg", "backup/5.jpg", seed=5)
    for older in "IMG_1 (1).jpg", "IMG_1 2.jpg":
        os.utime(root / older, (OLD, OLD))
    for sidecar in "b/2.XMP", "b/3.jpg.json", "a/4.mov", "b/4.mov", "backup/5.xmp":
        put(root / sidecar, "the same")
    put(root / "c/4.mov", "another")
    named = ["Copy of IMG_1.jpg", "IMG_1 (1).jpg", "IMG_1 2.jpg", "IMG_1 copy.jpg"]
    assert listed(root) == [*named, "a/2.jpg", "a/3.jpg", "b/4.jpg"]


def test_a_folder_is_kept_or_listed_as_a_whole(root):
    for number in range(6):
        files = copies(root, f"a/{number}.jpg", f"b/{number}.jpg", seed=number)
        os.utime(files[number % 2], (OLD + number, OLD + number))
    assert listed(root) == [f"b/{number}.jpg" for number in range(6)]
    put(root / "b/only here.jpg", photo(9))
    assert listed(root) == [f"a/{number}.jpg" for number in range(6)]


def test_a_lasting_copy_is_no_spare_of_a_better_one_in_the_trash(root):
    halved(copies(root, "Trash/a.jpg")[0], root / "2019/a.jpg")
    assert listed(root) == []
    assert listed(root, keep=root / "Trash") == ["2019/a.jpg"]


def test_keep_overrules_the_names_but_not_a_better_file(root, command):
    copies(root, "2019/a.jpg", "backup/a.jpg", "backup/a (1).jpg")
    halved(copies(root, "2019/b.jpg", seed=1)[0], root / "backup/b.jpg")
    (root / "backup/empty.jpg").touch()
    done = command("check", root, "--keep", root / "backup", "--only", "broken,copies", "--paths")
    assert (done.status, done.lines) == (1, [f"{root}/2019/a.jpg"])
    assert "left out 3 files" in done.err


def test_keep_may_lie_outside_and_tells_what_is_archived(root, tmp_path, command, monkeypatch):
    monkeypatch.chdir(tmp_path)
    copies(tmp_path, "archive/a.jpg", "archive/a2.jpg", "photos/same.jpg")
    halved(copies(tmp_path, "archive/b.jpg", seed=1)[0], root / "small.jpg")
    halved(copies(root, "better.jpg", seed=2)[0], tmp_path / "archive/c.jpg")
    copies(tmp_path, "archive/d.jpg", "archive/d2.jpg", seed=3)
    done = command("check", "photos", "--keep", "archive", "--only", "duplicates", "--paths")
    assert done.lines == ["photos/same.jpg", "photos/small.jpg"]
    summary = command("check", "photos", "--keep", "archive").out.decode()
    assert "archive/b.jpg  ≈  photos/small.jpg" in summary
    assert "d2.jpg" not in summary
    assert command("check", "photos", "--keep", "archiv").status == 2


def test_in_a_data_set_a_labeled_copy_is_kept_and_a_conflict_has_no_spare(root):
    copies(root, "train/cat/1.jpg", "train/cat/1b.jpg", "train/dog/1.jpg", seed=1)
    copies(root, "a/2.jpg", "train/2.jpg", "train/dog/2 (1).jpg", seed=2)
    copies(root, "train/cat/3.jpg", "test/cat/3.jpg", seed=3)
    halved(copies(root, "a/4.jpg", seed=4)[0], root / "test/dog/4.jpg")
    halved(copies(root, "train/cat/5.jpg", seed=5)[0], root / "train/dog/5.jpg")
    copies(root, "train/cat/6.jpg", "test/dog/6.jpg", seed=6)
    assert listed(root) == ["a/2.jpg", "train/2.jpg", "train/cat/3.jpg"]
    assert listed(root / "train") == ["2.jpg"]
    assert listed(root / "train", "leaks", against=root / "test") == ["cat/3.jpg"]


def test_years_and_events_are_not_labels(root):
    copies(root, "2019/beach/a.jpg", "2020/party/a.jpg", "2020/beach/a.jpg")
    assert len(listed(root)) == 2


def test_bytes_are_compared_again_before_a_file_is_listed(root, monkeypatch):
    """As if the times of the files had not moved, which happens within one tick of the clock."""
    a, b = (put(root / it, photo(0)) for it in ("a/1.bmp", "b/1.bmp"))
    blank = put(root / "blank.bmp", Image.new("RGB", photo().size))
    with Library.open(root) as library:
        library.index()
        before = library.check()
        assert before.at_fault("exact", "blank") == [b, blank]
        statuses = {it: os.lstat(it) for it in (a, blank)}
        put(a, photo(1)), put(blank, photo(2))
        lstat = os.lstat
        monkeypatch.setattr(os, "lstat", lambda it, **more: statuses.get(it) or lstat(it, **more))
        after = library.check()
    assert [it.spares for it in after.duplicates] == [[]]
    assert before.at_fault("exact", "blank") == after.at_fault("exact", "blank") == []


def test_a_spare_stays_once_its_kept_file_has_become_a_link_to_it(root):
    kept, spare = copies(root, "a.jpg", "b.jpg")
    findings = check(root)
    kept.unlink()
    kept.symlink_to(spare)
    assert findings.at_fault("exact") == []


def test_a_file_that_was_completed_or_replaced_is_not_listed(root, command):
    whole = put(root / "whole.jpg", photo()).read_bytes()
    for name in "completed.jpg", "cut.jpg":
        put(root / name, whole[:2000])
    put(root / "blank.png", Image.new("RGB", (200, 200)))
    command("index", root)
    put(root / "completed.jpg", whole), put(root / "blank.png", photo(1))
    done = command("check", root, "--no-refresh", "--only", "broken,blank", "--paths")
    assert (done.status, done.lines) == (1, [f"{root}/cut.jpg"])


def test_a_leak_is_listed_only_if_its_twin_has_all_that_it_has(root):
    halved(copies(root, "train/large.jpg")[0], root / "test/thumbnail.jpg")
    halved(copies(root, "test/large.jpg", seed=1)[0], root / "train/small.jpg")
    copies(root, "train/noted.jpg", "test/bare.jpg", seed=2)
    put(root / "train/noted.txt", "0 0.5 0.5 0.2 0.2")
    findings = check(root / "train", root / "test")
    assert len(findings.leaks) == 3
    assert findings.at_fault("leaks") == [root / "train/small.jpg"]


def test_a_twin_inside_the_library_is_not_listed_as_a_spare_of_its_leak(root):
    leak, twin = copies(root, "a.jpg", "inner/a.jpg")
    assert check(root, twin.parent).at_fault("exact", "leaks") == [leak]


def test_keep_may_be_a_list_or_another_mount_of_the_folder(root, tmp_path):
    empty = put(root / "a/empty.jpg", b"")
    put(root / "b/empty.jpg", b"")
    with Library.open([empty.parent]) as folders:
        for keep in [empty], folders:
            assert listed(root, keep=keep) == ["b/empty.jpg"]
    with mounted(tmp_path / "again", "--bind", empty.parent) as again:
        assert listed(root, keep=again) == ["b/empty.jpg"]


def test_a_name_with_a_line_break_is_listed_only_between_zero_bytes(root, command):
    _, spare = copies(root, "a.jpg", "z\nv.jpg")
    by_lines, by_zeros = (command("check", root, "--only", "exact", it) for it in ("--paths", "-0"))
    assert (by_lines.out, by_zeros.out) == (b"", bytes(spare) + b"\0")
    assert "left out 1 file" in by_lines.err


def test_companions_are_known_under_the_names_that_programs_give_them(root):
    long = "Screenshot_20230101-101010_Some_Long_App_Name_Here"
    companions = {
        "IMG_0001.JPG": "IMG_O0001.AAE",
        f"{long}.jpg": f"{long[:46]}.json",
        "c(1).jpg": "c.jpg(1).json",
        "d.jpg": ".comments/d.jpg.xml",
        "images/e.jpg": "labels/e.txt",
    }
    for seed, (name, companion) in enumerate(companions.items()):
        copies(root, f"a/{name}", f"b/{name}", seed=seed)
        put(root / "b" / companion, "notes")
    copies(root, "f.jpg", "f.jpeg", seed=9)
    put(root / "f.jpeg.xmp", "notes")
    assert listed(root) == sorted([*(f"a/{it}" for it in companions), "f.jpg"])


def test_labels_are_found_in_the_usual_layouts(root):
    layouts = [
        ("train/images", "test/images"),
        ("train_v2", "test_v2"),
        ("seg_train/seg_train", "seg_test/seg_test"),
        ("TrainImages", "ValImages"),
        ("train2017", "other"),
    ]
    for seed, (training, other) in enumerate(layouts):
        copies(root / str(seed), f"{training}/glass/a.jpg", f"{training}/trash/a.jpg", seed=seed)
        put(root / str(seed) / other / "glass/b.jpg", photo(seed + 10))
    assert (len(check(root).duplicates), listed(root)) == (len(layouts), [])


def test_a_link_into_the_trash_vouches_for_nothing(root, tmp_path):
    original = put(tmp_path / "Trash/a.jpg", photo(), quality=92)
    halved(original, root / "small.jpg")
    (root / "a.jpg").symlink_to(original)
    assert (len(check(root).duplicates), listed(root)) == (1, [])


def test_no_word_of_a_listed_name_is_another_file(root, command, monkeypatch):
    """xargs would hand rm `Copy`, `of` and `a.jpg`."""
    copies(root, "a.jpg", "Copy of a.jpg", "a (1).jpg")
    monkeypatch.chdir(root)
    assert command("check", "--only", "exact", "--paths").lines == ["./a (1).jpg"]
    assert b"Copy of a.jpg\0" in command("check", "--only", "exact", "-0").out


def test_an_album_loses_no_picture_to_an_export_with_sidecars(root):
    for number in range(2):
        copies(root, f"Takeout/{number}.jpg", f"trip/{number}.jpg", seed=number)
    put(root / "Takeout/0.jpg.json", "{}")
    assert listed(root) == ["Takeout/1.jpg"]


def test_what_is_set_aside_vouches_for_nothing(root, tmp_path):
    aside, own = copies(tmp_path, "a/1.jpg", "photos/1.jpg")
    put(aside.with_name(".tui-nav-set-aside"), "")
    assert check([aside, own], only="exact").at_fault("exact") == [aside]
    assert listed(root, "exact", keep=aside.parent) == []
    assert listed(root, "leaks", against=aside.parent) == []


def test_companions_are_compared_again_before_a_file_is_listed(root):
    copies(root, "a/1.jpg", "b/1.jpg")
    findings = check(root, only="exact")
    [spare] = findings.at_fault("exact")
    put(spare.with_suffix(".xmp"), "five stars")
    assert findings.at_fault("exact") == []
