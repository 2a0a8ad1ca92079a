"""What an app sends to a pseudo-terminal, and what it leaves out."""

import base64
import io
import sys
import time

from PIL import Image

from tests.terminal import CELL_SIZE, FakeTerminal
from tests.terminal_app import COLUMNS, ROWS, TILES, red
from tests.test_terminal_session import APP, quit_cleanly


def shows_blocks_of(terminal, page):
    lines = terminal.screen.buffer
    places = [tile * (COLUMNS + 1) + x for tile in range(TILES) for x in range(COLUMNS)]
    cells = (lines[y][x] for y in range(1, ROWS + 1) for x in places)
    return all(cell.bg.startswith(f"{red(page):02x}") for cell in cells)


def sent_after(terminal, key, until):
    before = len(terminal.output)
    terminal.press(key)
    terminal.wait_until(until)
    terminal.settle(0.2)
    return terminal.output[before:]


def app_with(*settings):
    lines = ["from tui_nav.graphics import scheduler", *(f"scheduler.{it}" for it in settings)]
    lines.append("import runpy; runpy.run_module('tests.terminal_app', run_name='__main__')")
    return [sys.executable, "-c", "\n".join(lines)]


def test_blocks_keep_their_colors_without_colorterm_and_with_no_color():
    with FakeTerminal(APP, env={"NO_COLOR": "1"}) as terminal:
        terminal.wait_until(lambda: shows_blocks_of(terminal, 0))
        terminal.settle()
        sent = sent_after(terminal, "right", lambda: ">picture 1." in terminal.text)
        assert len(sent) < 1000


def test_a_terminal_with_256_colors_gets_no_others():
    with FakeTerminal(APP, "256") as terminal:
        terminal.wait_for("▄")
        assert b"48;2;" not in terminal.output.partition(b"\x1b[?1049h")[2]


def test_kitty_gets_each_picture_once_until_a_resize_or_ctrl_l():
    with FakeTerminal(APP, "kitty") as terminal:
        terminal.wait_until(lambda: len(terminal.pictures) == TILES)
        sent_after(terminal, "pagedown", lambda: len(terminal.pictures) == 2 * TILES)
        again = sent_after(terminal, "pageup", lambda: "page 0." in terminal.text)
        assert again.count("\U0010eeee".encode()) == TILES * COLUMNS * ROWS
        assert b"\x1b_G" not in again
        for act in (lambda: terminal.resize(110, 30), lambda: terminal.press("ctrl+l")):
            old = set(terminal.pictures)
            act()
            terminal.wait_until(
                lambda old=old: len(terminal.pictures) == TILES and not old & {*terminal.pictures}
            )


def test_inline_images_need_no_blocks_and_follow_the_cells_that_the_terminal_tells():
    def newest_size():
        header, data = terminal.inline[-1][:-1].split(b":")
        jpeg = base64.b64decode(data)
        assert f"size={len(jpeg)};width={COLUMNS};height={ROWS};".encode() in header
        return Image.open(io.BytesIO(jpeg)).size

    with FakeTerminal(APP, "iterm2") as terminal:
        terminal.wait_until(lambda: len(terminal.inline) == TILES)
        assert "▄".encode() not in terminal.output
        terminal.resize(110, 30, pixels=(640, 480))  # as ssh.exe always says
        terminal.wait_until(lambda: len(terminal.inline) == 2 * TILES)
        assert newest_size() == (240, 160)
        terminal.answers[CELL_SIZE] = "\x1b[6;16;8t"
        terminal.resize(120, 30, pixels=(640, 480))
        terminal.wait_until(lambda: newest_size() == (192, 128))
        quit_cleanly(terminal)


def test_the_next_page_is_prepared_and_its_pixels_wait_only_for_a_repeating_key():
    def has_prepared():
        terminal.press("x", "l")
        terminal.wait(0.2)
        return f"[{2 * TILES} loaded]" in terminal.text

    with FakeTerminal(app_with("REPEAT = 60", "SHORTEST_REST = 60"), "iterm2") as terminal:
        terminal.wait_until(lambda: len(terminal.inline) == TILES)
        terminal.wait_until(has_prepared)
        sent_after(terminal, "pagedown", lambda: len(terminal.inline) == 2 * TILES)
        sent_after(terminal, "pagedown", lambda: shows_blocks_of(terminal, 2))
        assert len(terminal.inline) == 2 * TILES
        sent_after(terminal, "right", lambda: len(terminal.inline) == 3 * TILES)


def test_sixel_never_covers_a_dialog_and_returns_only_where_it_was():
    # However soon the next page is prepared, this one comes first.
    with FakeTerminal(app_with("IDLE = 0.02"), "sixel") as terminal:
        terminal.wait_until(lambda: len(terminal.sixels) == TILES)
        sent_after(terminal, "d", lambda: "a dialog" in terminal.text)
        assert len(terminal.sixels) == TILES
        sent_after(terminal, "escape", lambda: len(terminal.sixels) >= TILES + 2)
        assert terminal.sixels[TILES:] == terminal.sixels[:2]


def test_pages_that_a_slow_link_cannot_carry_are_skipped():
    pages, rate, pause = 30, 200_000, 0.03
    with FakeTerminal(APP, rate=rate) as terminal:
        terminal.wait_until(lambda: shows_blocks_of(terminal, 0))
        one_page, start = len(terminal.output), time.monotonic()
        for _ in range(pages):
            terminal.press("pagedown")
            terminal.wait(pause)
        # On a busy machine the keys come later, and the link rightly carries more meanwhile.
        extra = rate * (time.monotonic() - start - pages * pause)
        terminal.wait_for(f"page {pages}.")
        terminal.wait_until(lambda: shows_blocks_of(terminal, pages))
        assert len(terminal.output) < one_page * pages * 0.6 + extra
