"""A data set is checked as it was handed over: one folder, with its splits in it."""

import json
import shlex
from pathlib import Path

import pytest

from tests.photos import check, fill, photo, put
from tests.pilot import browsing
from tui_nav import Library, TuiNavError

pytestmark = pytest.mark.usefixtures("one_worker")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")


def add(seed, *names):
    for name in names:
        put(Path(name), photo(seed), quality=92)


def leaks(folder="."):
    found = check(folder, only="leaks").leaks
    return [tuple(str(path.relative_to(Path.cwd())) for path in it.concerns()) for it in found]


def test_a_twin_in_a_later_split_fails_the_check_and_its_advice_cleans_the_set(command):
    add(1, "data/train/cat/a.jpg")
    add(2, "data/train/cat/b.jpg")
    add(3, "data/val/cat/c.jpg")
    put(Path("data/test/cat/crop.jpg"), photo(1).crop((20, 20, *photo(1).size)), quality=92)
    done = command("check", "data")
    assert (done.status, "Leaks: 1 (1 twin)" in done.lines) == (1, True)
    (advice,) = (it.partition("tui-nav")[2] for it in done.lines if "what to keep" in it)
    assert command(*shlex.split(advice)).lines == ["data/train/cat/b.jpg"]


def test_leaks_are_found_in_the_usual_layouts_and_only_between_splits_of_one_set():
    layouts = [
        ("Train/cat", "Test/cat"),
        ("images/train", "images/valid"),
        ("seg_train/seg_train/cat", "seg_test/seg_test/cat"),
        ("test/train/cat", "test/test"),
        ("train2017", "val2017"),
    ]
    pairs = [tuple(f"{at}/{it}/a.jpg" for it in sides) for at, sides in enumerate(layouts)]
    for seed, pair in enumerate(pairs):
        add(seed, *pair)
    add(8, "0/Train/cat/b.jpg", "4/val2017/b.jpg")
    add(9, "site/dev/a.jpg", "site/test/a.jpg")
    assert leaks() == pairs


def test_a_linked_class_folder_leaks_and_no_leak_is_listed(command):
    add(1, "train/cat/a.jpg", "test/a.jpg")
    add(2, "train/dog/b.jpg")
    Path("test/dog").symlink_to("../train/dog")
    assert leaks() == [("train/cat/a.jpg", "test/a.jpg"), ("train/dog/b.jpg", "test/dog/b.jpg")]
    assert check(".").at_fault("leaks", "exact") == [Path("test/a.jpg").absolute()]
    assert command("check", "--only", "leaks", "--paths").status == 2


def test_one_split_does_not_pass_for_a_set_without_leaks():
    add(1, "train/cat/a.jpg")
    Path("test").mkdir()
    for folder in ".", "train":
        with pytest.raises(TuiNavError, match="--against"):
            leaks(folder)


def test_a_split_that_is_not_mounted_is_unchecked():
    add(1, "train/cat/a.jpg")
    add(2, "val/cat/a.jpg")
    for link in "test", "weights":
        Path(link).symlink_to("/nowhere")
    assert [it.path.name for it in check(".").unchecked] == ["test"]


def test_against_is_not_passed_over_in_silence(command):
    add(1, "a/a.jpg", "b/a.jpg")
    assert "add --only leaks" in command("check", "a", "--against", "b", "--only", "exact").err


@pytest.mark.parametrize(
    ("train", "test"),
    [
        ("test/train", "test/test"),
        ("train/images", "test/images"),
        ("training/train", "training/test"),
    ],
)
def test_a_label_is_only_the_name_of_the_class(command, train, test):
    add(1, f"{train}/cat/a.jpg")
    add(2, f"{test}/cat/a.jpg")
    splits = json.loads(command("info", "--json").out)["splits"]
    assert splits == {"train": {"cat": 1}, "test": {"cat": 1}}


async def test_the_check_view_shows_the_leaks():
    add(1, "train/cat/a.jpg", "test/cat/a.jpg")
    with Library.open(".") as library:
        library.index()
        async with browsing(library) as user:
            await user.press("4")
            await user.until(lambda: ("Leaks", 1) in user.model.side.rows)


async def test_a_tag_goes_to_one_batch_of_marks_and_not_to_the_one_before():
    for seed in range(3):
        add(seed, f"{seed}.jpg")
    with Library.open(".") as library:
        library.index()
        async with browsing(library) as user:
            await user.press("5 v right v")
            await user.answer("T", "cat")
            await user.press("space")
            await user.answer("T", "dog")
            assert [it.tags for it in library.find()] == [("cat",), ("cat",), ("dog",)]
            await user.press("escape")
            assert [it.name for it in user.model.state.marks] == ["2.jpg"]
            await user.press("u")
            await user.answer("slash", "!has:tag")
            await user.press("e t")
            await user.sees("Sort 3 images")


async def test_each_wrong_label_is_moved_to_its_class_in_its_own_split():
    fill(Path("train"), each=8)
    Path("train/red/red0.png").rename("train/blue/a.png")
    put(Path("test/red/b.png"), Path("train/green/green0.png").absolute())
    Path("train/green/green0.png").unlink()
    with Library.open(".") as library:
        library.index()
        async with browsing(library) as user:
            await user.press("4")
            await user.until(lambda: ("Wrong labels", "not run") in user.model.side.rows)
            await user.press("j j j j enter")
            for left in 2, 1:
                await user.until(lambda n=left: ("Wrong labels", n) in user.model.side.rows)
                await user.press("e m enter")
            await user.until(lambda: ("Wrong labels", 0) in user.model.side.rows)
    assert Path("train/red/a.png").exists()
    assert Path("test/green/b.png").exists()
