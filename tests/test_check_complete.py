"""A check never passes by mistake."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from tests.photos import check, photo, put
from tui_nav import Library, TuiNavError
from tui_nav.library.check.near import trials


@pytest.fixture
def splits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(["train/cat/a.jpg", "train/cat/b.jpg", "test/c.jpg", "val/d.jpg"]):
        put(tmp_path / name, photo(seed), quality=92)
    return tmp_path


def leaks(command, *more):
    done = command("check", "train", "--against", "test", *more, "--json")
    return done.status, [(it["path"], it["twin"]) for it in json.loads(done.out)["leaks"]]


@pytest.mark.parametrize(
    ("link", "target", "is_listed"),
    [
        ("test/x.jpg", "train/cat/a.jpg", False),
        ("train/x.jpg", "test/c.jpg", True),
        ("test/x", "train/cat", False),
        ("train/x", "test", False),
    ],
)
def test_pictures_shared_through_symbolic_links_are_leaks(splits, command, link, target, is_listed):
    Path(link).symlink_to(splits / target)
    status, found = leaks(command)
    assert (status, len(found)) == (1, 2 if target == "train/cat" else 1)
    done = command("check", "train", "--against", "test", "--only", "leaks,exact", "--paths")
    assert done.lines == [link] * is_listed


def test_pictures_shared_through_hard_links_or_a_common_store_are_leaks(splits, command):
    Path("test/hard.jpg").hardlink_to("train/cat/a.jpg")
    for link in "train/soft.jpg", "test/soft.jpg":
        Path(link).symlink_to(splits / "val/d.jpg")
    assert leaks(command) == (
        1,
        [("train/cat/a.jpg", "test/hard.jpg"), ("train/soft.jpg", "test/soft.jpg")],
    )


def test_a_link_to_the_twin_does_not_hide_a_copy_of_it(splits):
    put(splits / "train/copy.jpg", splits / "test/c.jpg")
    Path("train/hard.jpg").hardlink_to("test/c.jpg")
    Path("train/linked").symlink_to("../test")
    findings = check("train", "test")
    assert len(findings.leaks) == 3
    assert [it.name for it in findings.at_fault("leaks")] == ["copy.jpg", "hard.jpg"]


def test_a_folder_or_a_list_checked_against_itself_leaks_wholly_and_lists_nothing(splits):
    files = sorted(splits.glob("train/*/*"))
    for findings in check("train", "train"), check(files, files):
        assert (len(findings.leaks), findings.at_fault("leaks")) == (2, [])


def test_more_kinds_never_list_fewer_leaks(splits, command):
    for name in "train/cat/a2.jpg", "test/a.jpg":
        put(splits / name, splits / "train/cat/a.jpg")
    put(splits / "train/cat/small.jpg", Image.open("train/cat/a.jpg").reduce(2))
    arguments = "check", "train", "--against", "test", "--paths", "--only", "leaks"
    alone, combined = command(*arguments), command(*arguments, "--only", "duplicates")
    assert len(alone.lines) == 3
    assert sorted(combined.lines) == alone.lines


def test_against_may_be_repeated(splits, command):
    (
        put(splits / "train/c.jpg", splits / "test/c.jpg"),
        put(splits / "train/d.jpg", splits / "val/d.jpg"),
    )
    found = [("train/c.jpg", "test/c.jpg"), ("train/d.jpg", "val/d.jpg")]
    assert leaks(command, "--against", "val") == (1, found)
    assert len(check("train", ["test", "val"]).leaks) == 2
    assert len(check(["train"], ["test", "val/d.jpg"]).leaks) == 2
    assert command("check", "-", "--against", "val", stdin=b"train\n").status == 1


def fail(questions):
    raise ZeroDivisionError


def test_a_failed_comparison_is_unchecked_logged_and_tried_again(splits, command, monkeypatch):
    put(splits / "train/small.jpg", Image.open("train/cat/a.jpg").reduce(2))
    with monkeypatch.context() as patch:
        patch.setattr(trials, "compare_files", fail)
        done = command("check", "train")
    assert done.status == 2
    assert b"None found" not in done.out
    assert "not checked: train/small.jpg" in done.err
    (log,) = (it.split()[1] for it in command("doctor").lines if it.startswith("Log"))
    assert "ZeroDivisionError" in Path(log).read_text()
    assert command("check", "train", "--only", "near", "--paths").lines == ["train/small.jpg"]


@pytest.mark.parametrize("locked", ["train/locked", "test/locked"])
@pytest.mark.parametrize("output", [[], ["--json"], ["--paths"]])
def test_an_unreadable_folder_is_unchecked(splits, command, monkeypatch, locked, output):
    """Simulated, since no folder is closed to root."""
    (splits / locked).mkdir()
    scandir = os.scandir

    def refusing(path):
        if "locked" in os.path.basename(os.path.normpath(os.fsdecode(path))):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    done = command("check", "train", "--against", "test", "--only", "leaks", *output)
    assert (done.status, b"None found" in done.out) == (2, False)
    assert f"not checked: {locked}" in done.err
    if output == ["--json"]:
        assert json.loads(done.out)["unchecked"] == [
            {"path": locked, "reason": "permission denied"}
        ]


def test_a_format_that_is_not_read_or_a_later_change_is_not_unchecked(splits, command):
    put(splits / "train/paper.png", "%PDF-1.4")
    small = put(splits / "train/small.jpg", Image.open("train/cat/a.jpg").reduce(2))
    command("index", "train")
    put(small, photo(7))
    assert command("check", "train", "--no-refresh", "--only", "duplicates").status == 0
    assert command("check", "train").status == 1


def test_a_library_that_was_never_indexed_is_unchecked(splits, command):
    assert command("check", "train", "--no-refresh").status == 2


@pytest.mark.parametrize("against", [[], "", "empty", ["test", "empty"], ["tset"], None])
def test_leaks_against_nothing_are_an_error(splits, against):
    (splits / "empty").mkdir()
    with Library.open("train") as library, pytest.raises(TuiNavError):
        library.check(against, only=["leaks", "exact"])


def test_a_linked_class_folder_leaks_also_where_one_library_holds_the_other(splits):
    Path("train/dog").symlink_to("../test")
    here, there = splits / "train/dog/c.jpg", splits / "test/c.jpg"
    for findings, leak in (check(".", "test"), (here, there)), (check("test", "."), (there, here)):
        assert [(it.path, it.twin) for it in findings.leaks] == [leak]
        assert findings.at_fault("leaks") == []


def test_what_is_not_mounted_is_unchecked(splits):
    for link in "test/gone.jpg", "test/cats":
        Path(link).symlink_to("/nowhere")
    (splits / "empty").mkdir()
    assert [it.path.name for it in check("train", "test").unchecked] == ["cats", "gone.jpg"]
    assert [it.path.name for it in check("empty", "val").unchecked] == ["empty"]


def test_a_cut_or_unfetched_picture_on_the_other_side_is_unchecked(splits, command):
    whole = Path("train/cat/a.jpg").read_bytes()
    Path("test/cut.jpg").write_bytes(whole[: len(whole) * 9 // 10])
    put(splits / "test/lfs.jpg", "version https://git-lfs.github.com/spec/v1\n")
    put(splits / "test/error.jpg", "<html>404 Not Found</html>")
    Path("test/empty.jpg").touch()
    for findings in check("train", "test"), check(".", only="leaks"):
        assert [it.path.name for it in findings.unchecked] == ["cut.jpg", "lfs.jpg"]
    assert command("find", "train", "--not-in", "test").status == 2
    # As broken files they fail the check anyway, and on our side they are in no list.
    assert command("check").status == 1
    assert command("find", "test", "--not-in", "val").status == 0


def test_deep_and_paletted_pictures_leak_too(splits):
    deep = np.asarray(photo(20).convert("L")).astype(np.uint16) * 250
    put(splits / "train/deep.png", Image.fromarray(deep))
    put(splits / "test/deep.png", Image.fromarray(deep[:, ::-1]))
    put(splits / "train/few.png", few := photo(21).quantize(60))
    put(splits / "test/few.png", ImageOps.mirror(few))
    findings = check("train", "test")
    assert [it.path.name for it in findings.leaks] == ["deep.png", "few.png"]
    assert findings.at_fault("leaks") == []
