"""tui-nav itself on a pseudo-terminal, with its indexing workers."""

import signal
import sys

import pytest
from PIL import Image

from tests.terminal import ROLL_CALL, FakeTerminal

MAIN = "import sys; from tui_nav.cli import main; sys.exit(main())"
BROKEN = "from tui_nav.graphics import kitty; kitty.placeholders = None; " + MAIN


@pytest.fixture
def photos(tmp_path):
    for color in ("red", "navy", "gold"):
        Image.new("RGB", (60, 40), color).save(tmp_path / f"{color}.png")
    return tmp_path


def test_the_program_survives_any_window_and_a_sigterm_restores_the_terminal(photos):
    with FakeTerminal([sys.executable, "-c", MAIN, photos], "kitty", (0, 0)) as terminal:
        terminal.wait_until(lambda: len(terminal.pictures) >= 3)
        for size in ((5, 2), (1, 1), (100, 30)):
            terminal.resize(*size)
            terminal.settle(0.15)
        terminal.wait_for("navy")
        terminal.wait_until(lambda: len(terminal.pictures) >= 3)
        terminal.process.terminate()
        assert terminal.wait_for_exit() == 128 + signal.SIGTERM
        terminal.assert_restored()


def test_a_bug_in_painting_is_reported_on_a_restored_terminal(photos):
    with FakeTerminal([sys.executable, "-c", BROKEN, photos], "kitty") as terminal:
        assert terminal.wait_for_exit() != 0
        assert "TypeError" in terminal.text
        terminal.assert_restored()


def test_enter_counts_when_it_is_typed_between_the_probe_and_the_first_screen(library):
    command = [sys.executable, "-m", "tui_nav", library.root, "--pick"]
    with FakeTerminal(command) as terminal:
        terminal.wait_until(lambda: ROLL_CALL in terminal.output)
        terminal.wait_until(lambda: terminal.has_first_settings or terminal.modes)
        terminal.press("enter", "enter")
        assert terminal.wait_for_exit() == 0
        assert str(library.root).encode() in terminal.output.rpartition(b"\x1b[?1049l")[2]


def test_the_first_screen_is_sent_once(library):
    with FakeTerminal([sys.executable, "-m", "tui_nav", library.root, "--no-refresh"]) as terminal:
        terminal.wait_for("navy")
        terminal.press("q")
        terminal.wait_for_exit()
        assert terminal.output.count(b"black and white") == 1
