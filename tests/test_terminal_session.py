"""An app's life on a pseudo-terminal: starting, odd terminals, and every way out."""

import os
import shlex
import signal
import subprocess
import sys

import pytest

from tests.terminal import ANSWERS, MODEL, FakeTerminal
from tests.terminal_app import TILES

APP = [sys.executable, "-m", "tests.terminal_app"]


def quit_cleanly(terminal):
    terminal.press("q")
    assert terminal.wait_for_exit() == 0
    terminal.assert_restored()


def test_a_terminal_that_never_answers_gets_blocks():
    with FakeTerminal(APP, "silent") as terminal:
        terminal.wait_for("[] blocks page 0.")
        terminal.wait_for("▄")
        quit_cleanly(terminal)


def test_a_terminal_a_second_away_gets_pixels_and_types_nothing():
    with FakeTerminal(APP, "kitty", delay=1) as terminal:
        terminal.wait_until(lambda: terminal.pictures)
        assert "[] kitty page 0." in terminal.text
        quit_cleanly(terminal)


def test_replies_after_the_probe_are_no_keys_even_in_pieces():
    with FakeTerminal(APP) as terminal:
        terminal.wait_for("▄")
        terminal.settle()
        for piece in ("a\x1bP>|kit", "ty(0.35)\x1b", "\\b\x1b_Gi=1;OK\x1b\\\x1b[?62;", "4cc"):
            terminal.press(piece)
            terminal.wait(0.15)  # longer than Textual waits for the rest of a sequence
        terminal.wait_for("[abc] blocks")


def test_keys_typed_ahead_arrive():
    with FakeTerminal(APP) as terminal:
        terminal.press("ab", "pagedown")
        terminal.wait_for("[ab] blocks page 1.")


@pytest.mark.parametrize(("kind", "size"), [("blocks", (0, 0)), ("sixel", (5, 2))])
def test_a_window_without_room_does_no_harm(kind, size):
    with FakeTerminal(APP, kind, size) as terminal:
        terminal.wait_for("[] " + kind[:2])
        terminal.settle(0.2)
        terminal.resize(100, 30)
        terminal.wait_for("picture 3.")
        quit_cleanly(terminal)


@pytest.mark.parametrize(
    ("leave", "status"),
    [
        (lambda terminal: terminal.press("ctrl+c"), 0),
        (lambda terminal: terminal.press("!"), 1),
        (lambda terminal: terminal.process.terminate(), 128 + signal.SIGTERM),
    ],
    ids=["ctrl+c", "crash", "sigterm"],
)
def test_every_way_out_restores_the_terminal_and_frees_its_pictures(leave, status):
    with FakeTerminal(APP, "kitty") as terminal:
        terminal.wait_until(lambda: terminal.pictures)
        leave(terminal)
        assert terminal.wait_for_exit() == status
        terminal.assert_restored()
        assert (b"a planted bug" in terminal.output) == (status == 1)


def test_a_closed_window_ends_the_app():
    with FakeTerminal(APP) as terminal:
        terminal.wait_for("page 0.")
        terminal.hang_up()
        assert terminal.process.wait(30) != 0


def test_ctrl_z_stops_the_whole_pipeline_and_fg_brings_the_pictures_back(tmp_path):
    os.mkfifo(go_on := tmp_path / "go_on")
    script = f"{shlex.join(APP)} | cat; echo stopped; read _ < {go_on}; fg"
    with FakeTerminal(["sh", "-mc", script], "kitty") as terminal:
        terminal.wait_until(lambda: terminal.pictures)
        terminal.press("ctrl+z")
        terminal.wait_for("stopped")
        terminal.assert_restored()
        go_on.write_text("\n")
        terminal.wait_until(lambda: len(terminal.pictures) == TILES)
        terminal.wait_for("picture 3.")
        quit_cleanly(terminal)


def test_pipes_carry_the_result_and_the_screen_gets_no_warnings(tmp_path):
    script = f"echo piped | {shlex.join(APP)} > {tmp_path}/out"
    with FakeTerminal(["sh", "-c", script]) as terminal:
        terminal.wait_for("picture 3.")
        terminal.press("w", "y")
        terminal.wait_for("[w] blocks")
        quit_cleanly(terminal)
    assert (tmp_path / "out").read_text() == "the result\n"
    assert b"libpng" not in terminal.output
    assert terminal.clipboard == "dusk é.jpg"


def test_a_terminal_that_ignores_copying_is_not_said_to_have_copied():
    with FakeTerminal(APP, ANSWERS["blocks"] | {MODEL: "\x1b[>65;7006;1c"}) as terminal:
        terminal.press("y")
        terminal.wait_for("cannot copy")
        assert terminal.clipboard is None


def test_without_a_terminal_the_error_points_to_find():
    code = "from tui_nav.graphics.tty import on_terminal\nwith on_terminal(): pass"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, start_new_session=True)
    assert b"TerminalError" in done.stderr
    assert b"tui-nav find" in done.stderr.splitlines()[-1]
