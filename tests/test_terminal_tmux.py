"""An app inside a real tmux, which runs on the simulated terminal."""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile

import pytest

from tests.terminal import ANSWERS, MODEL, NAME, FakeTerminal
from tests.terminal_app import COLUMNS, TILES
from tests.test_terminal_session import APP

pytestmark = pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")

_PLACED = re.compile(rb"\x1b\[(\d+);(\d+)H\x1b(?:P0|]1337)")


@pytest.fixture
def tmux():
    with tempfile.TemporaryDirectory() as folder:  # the path of a socket must be short
        command = ["tmux", "-u", "-f", "/dev/null", "-S", f"{folder}/tmux"]
        yield command
        subprocess.run([*command, "kill-server"], capture_output=True)


def session(tmux, program, passthrough, kind):
    setup = ["set", "-g", "allow-passthrough", passthrough, ";", "new", program]
    return FakeTerminal([*tmux, *setup], ANSWERS[kind] | {MODEL: "\x1b[>0;10;1c"}, (130, 30))


def expect_pictures(terminal, left, top):
    """Wait for a page of pixels in the pane with this corner, from now on."""
    start = len(terminal.output)
    places = {(top + 2, left + 1 + tile * (COLUMNS + 1)) for tile in range(TILES)}
    terminal.wait_until(
        lambda: places <= {(int(y), int(x)) for y, x in _PLACED.findall(terminal.output, start)}
    )
    terminal.settle(0.1)


@pytest.mark.parametrize("kind", ["iterm2", "sixel"])
def test_pixels_follow_the_pane_and_keep_off_what_covers_it(tmux, kind):
    def order(line):
        subprocess.run([*tmux, *shlex.split(line)], check=True)

    def turns_without_pixels(page):
        terminal.wait(0.3)
        before = len(_PLACED.findall(terminal.output))
        order("send-keys -t %0 PageDown")
        capture = [*tmux, "capture-pane", "-p", "-t", "%0"]
        terminal.wait_until(lambda: f"page {page}.".encode() in subprocess.check_output(capture))
        terminal.wait(0.3)
        return len(_PLACED.findall(terminal.output)) == before

    with session(tmux, shlex.join(APP), "on", kind) as terminal:
        expect_pictures(terminal, 0, 0)
        order("split-window -hbd -l 10 cat ; set status-position top")
        expect_pictures(terminal, 11, 1)
        order("new-window cat")
        assert turns_without_pixels(1)
        order("last-window")
        expect_pictures(terminal, 11, 1)
        popup = subprocess.Popen([*tmux, "display-popup", "-E", "echo a popup; read _"])
        terminal.wait_for("a popup")
        assert turns_without_pixels(2)
        terminal.press("enter")
        expect_pictures(terminal, 11, 1)
        popup.wait()
        terminal.settle(0.7)
        order("refresh-client")
        expect_pictures(terminal, 11, 1)
    with FakeTerminal([*tmux, "attach"], terminal.answers, (130, 30)) as terminal:
        expect_pictures(terminal, 11, 1)
        assert f"[] {kind} page 2." in terminal.text  # no answer was taken for a key


def test_kitty_pictures_that_tmux_drops_are_sent_again(tmux):
    with session(tmux, shlex.join(APP), "on", "kitty") as terminal:
        terminal.wait_until(lambda: len(terminal.pictures) == TILES)
        terminal.settle()
        old = set(terminal.pictures)
        # While it shows a message, tmux writes nothing else to the terminal.
        message = ["display-message", "-d", "700", "wait", ";", "send-keys", "PageDown"]
        subprocess.run([*tmux, *message], check=True)
        terminal.wait_until(lambda: len(terminal.pictures.keys() - old) >= TILES)


def test_tmux_is_not_asked_for_synchronized_output():
    with FakeTerminal(APP, ANSWERS["blocks"] | {NAME: "\x1bP>|tmux 3.7\x1b\\"}) as terminal:
        terminal.wait_for("picture 3.")
        assert b"?2026" not in terminal.output


@pytest.mark.parametrize(
    ("passthrough", "kind", "report"),
    [("on", "kitty", "Kitty graphics:"), ("on", "iterm2", "images:"), ("off", "kitty", "allow-")],
)
def test_doctor_sees_the_terminal_behind_tmux(tmux, passthrough, kind, report):
    doctor = shlex.join([sys.executable, "-m", "tui_nav", "doctor"])
    with session(tmux, f"{doctor}; cat", passthrough, kind) as terminal:
        terminal.wait_for("If not, try")
        assert report in terminal.text
        assert bool(terminal.pictures or terminal.inline) == (passthrough == "on")


def test_the_first_screen_says_how_to_let_pictures_through(tmux, tmp_path):
    screens = shlex.join([sys.executable, "-m", "tui_nav", str(tmp_path)])
    with session(tmux, screens, "off", "kitty") as terminal:
        terminal.wait_for("set -g allow-passthrough on")
