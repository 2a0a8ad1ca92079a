"""The screens as part of a shell pipeline, on a real pty."""

import os
import sysconfig

import pytest

from tests.terminal import FakeTerminal


@pytest.fixture
def shell(photos):
    def run(line):
        path = f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}"
        return FakeTerminal(["bash", "-c", f"cd {photos.parent}; {line}"], env={"PATH": path})

    return run


def mark_first_two(terminal):
    terminal.wait_for("sample · 24 images")
    terminal.press("o", "enter", "space", "right", "space")
    terminal.wait_for("2 marked")


def test_marked_files_can_be_piped_to_cp(shell, tmp_path):
    with shell("mkdir picks; tui-nav photos -0 | xargs -r0 cp -t picks") as terminal:
        mark_first_two(terminal)
        terminal.press("q")
        assert terminal.wait_for_exit() == 0
        terminal.assert_restored()
    assert sorted(os.listdir(tmp_path / "picks")) == ["blue0.png", "blue1.png"]


def test_a_piped_list_is_browsed_and_printed_as_it_was_given(shell, tmp_path):
    with shell("find photos -name '*.png' | sort -r | tui-nav - > out") as terminal:
        terminal.wait_for("24 images · as listed")
        terminal.press("space", "right", "space", "q")
        assert terminal.wait_for_exit() == 0
    assert (
        tmp_path / "out"
    ).read_text() == "photos/yellow/yellow5.png\nphotos/yellow/yellow4.png\n"


def test_pick_prints_one_image_and_keys_typed_ahead_keep_their_order(shell):
    with shell('cd photos; echo "<$(tui-nav --pick)>"') as terminal:
        terminal.wait_for("sample · 24 images")
        terminal.press("o", "/", "green", "enter", "enter", "right", "enter")
        terminal.wait_for("<./green/green1.png>")


@pytest.mark.parametrize(
    ("options", "key", "status"), [("--pick", "q", 1), ("", "q", 0), ("", "ctrl+c", 130)]
)
def test_the_exit_status_tells_how_it_ended(shell, options, key, status):
    with shell(f"exec tui-nav photos {options}") as terminal:
        terminal.wait_for("Colors")
        terminal.press(key)
        assert terminal.wait_for_exit() == status


def test_an_image_opens_its_folder_with_a_search_for_it(shell):
    with shell("exec tui-nav photos/red/red0.png") as terminal:
        terminal.wait_for("like red0.png · 5 images")


def test_marks_survive_a_cut_connection_and_come_back_only_when_asked(shell, tmp_path):
    with shell("exec tui-nav photos") as terminal:
        mark_first_two(terminal)
        terminal.hang_up()
        terminal.process.wait(30)
    with shell("tui-nav photos > out") as terminal:
        terminal.wait_for("An earlier run left 2 marks")
        terminal.press("o", "G", "space", "q")
        terminal.wait_for_exit()
    assert (tmp_path / "out").read_text() == "photos/yellow/yellow5.png\n"
    with shell("tui-nav photos --resume > out") as terminal:
        terminal.wait_for("2 marked")
        terminal.press("q")
        terminal.wait_for_exit()
    assert (tmp_path / "out").read_text() == "photos/blue/blue0.png\nphotos/blue/blue1.png\n"
