"""Tagging, acting on files and undoing it, through the screens."""

import os
import shlex
import sys
import threading

import pytest

from tests.photos import put, save
from tests.pilot import browsing
from tests.terminal import ANSWERS, MODEL, FakeTerminal
from tests.test_actions import act, killed_at, listed, tree
from tui_nav import Library
from tui_nav.library.actions import groups

IMAGES = int(os.environ.get("SORTED", 6))

pytestmark = pytest.mark.usefixtures("one_worker")


def make(root, count):
    return [save(root / f"{number:03}.png", seed=number) for number in range(count)]


async def test_tagging_and_each_dialog(tmp_path, monkeypatch):
    root, to = tmp_path / "photos", tmp_path / "[b]to"
    paths = make(root, 5)
    put(root / "004 copy.png", paths[4])
    to.mkdir()
    before = tree(root)
    with Library.open(root) as library:
        library.index()
        async with browsing(library, size=(80, 24)) as user:

            async def type(text):
                await user.pilot.press(*text)

            await user.press("5 U")
            assert "nothing to undo" in user.text
            await user.answer("T", "[b] 1")
            await user.press("full_stop")
            await user.answer("T", " 1st")
            await user.press("left T 1 left T minus 2 T")
            assert "1 [b] 1  2 1st" in user.text
            await user.press("escape")
            assert [it.tags for it in library.find()][:4] == [("[b] 1",)] * 3 + [()]
            assert "#[b] 1" in user.text

            library.tag(paths[0], "Best of")
            await user.press("g T enter right b e")
            await user.sees("best of")
            await user.press("tab enter left minus 3 escape")
            assert [it.tags for it in library.find()][:2] == [("Best of", "[b] 1"), ("[b] 1",)]
            await user.press("slash t a g colon")
            await user.sees("[b] 1 (3)  Best of (1)")
            await user.press("escape")
            library.untag(paths[0], "Best of")

            await user.press("G space e a")
            assert "Set aside 1 image" in user.text
            assert "Every copy" not in user.text
            # The other copy goes while the dialog is open.
            [other] = {paths[4], root / "004 copy.png"} - {user.current}
            other.rename(to / "away")
            await user.press("enter")
            assert "Every copy of 1 picture" in user.text
            (to / "away").rename(other)
            await user.press("escape escape left space e a")
            assert "Every copy of 1 picture" in user.text
            await type(str(root))
            await user.press("enter")
            assert "That folder exists" in user.text

            await user.press("escape m")
            await type(f"{tmp_path}/[")
            await user.press("tab enter")
            assert "Move 2 images" in user.text
            assert tree(root) == before
            await user.press("enter")
            await user.sees("Moved 2 images")
            assert (listed(to), user.shown) == ("004 copy.png 004.png", paths[:4])
            assert not user.model.state.marks
            await user.press("U enter")
            await user.sees("put 2 files back")
            assert (tree(root), len(user.shown)) == (before, 6)
            await user.press("G e a enter")
            await user.sees("rm -r ")
            [aside] = tmp_path.glob("photos-set-aside-*")
            assert len(tree(root)) == len(list(aside.glob("*.png"))) + 4 == 5
            await user.press("enter U enter")
            await user.sees("put 1 file back")
            assert not aside.exists()

            # Esc stops an action between two files.
            is_begun, may_go_on, do = threading.Event(), threading.Event(), groups.do
            monkeypatch.setattr(groups, "do", lambda it: (is_begun.set(), may_go_on.wait(), do(it)))
            await user.press("e t enter")
            await user.until(is_begun.is_set)
            await user.sees("0 of 3")
            await user.press("escape")
            may_go_on.set()
            await user.sees("Stopped with 2 to go")
            assert listed(root / "[b] 1") == "000.png"


async def test_the_next_run_puts_a_killed_move_in_order(tmp_path, other_disk):
    root = tmp_path / "photos"
    make(root, 4)
    before = tree(root)
    assert killed_at(20, lambda: act("move", root, listed(root), other_disk))
    with Library.open(root) as library:
        async with browsing(library) as user:
            await user.sees("was cut off")
            await user.press("U enter")
            await user.sees("Undone")
    assert tree(root, other_disk) == before


def test_sorting_takes_one_key_an_image_even_if_they_come_in_a_burst(tmp_path):
    """In the worst order, in which no image has the tag of the one before it."""
    root, tags = tmp_path / "photos", ["cat", "dog", "owl"]
    paths = make(root, IMAGES)
    script = "import sys; print(len(sys.argv), 'arguments'); sys.exit(3)"
    with FakeTerminal([sys.executable, "-m", "tui_nav", root], size=(80, 24)) as terminal:
        terminal.wait_for(f"{IMAGES} images")
        terminal.settle()
        names = "".join(f"{it}\r" for it in tags)
        digits = "".join(f"{1 + number % 3}" for number in range(3, IMAGES))
        terminal.press("5", "T\r", names, digits, "\r", "et")
        terminal.wait_until(lambda: f"Sort {IMAGES} images" in terminal.text, timeout=30 + IMAGES)
        terminal.press("enter")
        terminal.wait_for(f"Sorted {IMAGES} images")
        for number, tag in enumerate(tags):
            assert listed(root / tag).split() == [it.name for it in paths[number::3]]

        put(root / "$(touch x); *.png", root / "cat/000.png")
        terminal.wait_for(f"{IMAGES + 1} images")
        terminal.press("/touch\r", "er", shlex.join([sys.executable, "-c", script]), "\r\r")
        terminal.wait_for("status 3. Press Enter")
        assert "2 arguments" in terminal.text
        terminal.press("enter")
        terminal.wait_for("? help")
        terminal.press("q")
        assert terminal.wait_for_exit() == 0
        terminal.assert_restored()


@pytest.mark.skipif("SORTED" not in os.environ, reason="takes long: set SORTED")
def test_a_backup_folder_is_cleared_out_and_restored_in_a_later_run(tmp_path):
    root = tmp_path / "photos"
    for path in make(root / "2019", 6):
        put(root / "backup" / path.name, path)
    before = tree(tmp_path)
    command = [sys.executable, "-m", "tui_nav", root]
    with FakeTerminal(command, size=(160, 48)) as terminal:
        terminal.wait_for("12 images")
        terminal.press("4")
        terminal.wait_for("can be freed")
        terminal.press("Dea")
        terminal.wait_for("Set aside 6 images")
        assert "Every copy" not in terminal.text
        terminal.press("enter")
        terminal.wait_for("rm -r ")
        terminal.press("y")
        terminal.wait_until(lambda: terminal.clipboard)
        [aside] = tmp_path.glob("photos-set-aside-*")
        assert shlex.split(terminal.clipboard) == ["rm", "-r", str(aside)]
        assert (listed(root / "backup"), len(tree(aside / "backup"))) == ("", 6)
    with FakeTerminal(command, size=(160, 48)) as terminal:
        terminal.wait_for("? help")
        terminal.press("U\r")
        terminal.wait_for("put 6 files back")
        terminal.wait_for("12 images")
    assert tree(tmp_path) == before
    assert not aside.exists()


def test_a_terminal_that_ignores_copying_is_not_said_to_have_the_command(tmp_path):
    make(root := tmp_path / "photos", 1)
    old_vte = ANSWERS["blocks"] | {MODEL: "\x1b[>65;7006;1c"}
    with FakeTerminal([sys.executable, "-m", "tui_nav", root], old_vte) as terminal:
        terminal.wait_for("000.png")
        terminal.press("ea")
        terminal.wait_for("Enter set aside")
        terminal.press("enter")
        terminal.wait_for("y copy the command")
        terminal.press("y")
        terminal.wait_for("cannot copy")
