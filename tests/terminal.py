"""A pseudo-terminal that plays a real one: it answers queries, holds pictures and can be slow.

    with FakeTerminal([sys.executable, "-m", "tui_nav", folder], kind="kitty") as terminal:
        terminal.wait_for("sunset.jpg")
        terminal.press("q")
        assert terminal.wait_for_exit() == 0
        terminal.assert_restored()

Nothing happens between calls: output is read and queries are answered only while waiting.
"""

import base64
import fcntl
import heapq
import itertools
import os
import re
import select
import signal
import struct
import subprocess
import termios
import time
import tty
from pathlib import Path

import pyte

CELL = (10, 20)
KEYS = {
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "home": "\x1b[H",
    "end": "\x1b[F",
    "pageup": "\x1b[5~",
    "pagedown": "\x1b[6~",
    "enter": "\r",
    "tab": "\t",
    "space": " ",
    "escape": "\x1b",
    "ctrl+c": "\x03",
    "ctrl+l": "\x0c",
    "ctrl+z": "\x1a",
}
ROLL_CALL, NAME, COLORS = b"\x1b[c", b"\x1b[>q", b"\x1bP$qm\x1b\\"
MODEL, CELL_SIZE, SIXEL_COLORS = b"\x1b[>c", b"\x1b[16t", b"\x1b[?1;1;0S"
_MODERN = {
    ROLL_CALL: "\x1b[?62;22c",
    COLORS: "\x1bP1$r0;48:2::1:2:3m\x1b\\",
    CELL_SIZE: f"\x1b[6;{CELL[1]};{CELL[0]}t",
}
ANSWERS = {
    "silent": {},
    "blocks": _MODERN,
    "256": _MODERN | {COLORS: "\x1bP1$r0;48;5;16m\x1b\\"},
    "kitty": _MODERN | {NAME: "\x1bP>|kitty(0.35.2)\x1b\\"},
    "iterm2": _MODERN | {NAME: "\x1bP>|iTerm2 3.5.0\x1b\\"},
    "sixel": _MODERN | {ROLL_CALL: "\x1b[?62;4;22c", SIXEL_COLORS: "\x1b[?1;0;256S"},
}

# What pyte does not know: strings, queries and private modes.
_SPECIAL = re.compile(
    rb"(\x1b[P_\]][^\x1b\a]*(?:\x1b\\|\a)|\x1b\[(?:[?<>][\d;]*\$?[a-zA-Z]|0?c|\d+t))"
)
_UNFINISHED = re.compile(rb"\x1b(?:[P_\]][^\x1b\a]*\x1b?|\[[0-?]*\$?)?\Z")
_PIXELS = (b"\x1b_G", b"\x1bP0", b"\x1b]1337;")
_FOREIGN = ("COLORTERM", "TERM_PROGRAM", "TMUX", "STY", "NO_COLOR", "COLUMNS", "LINES")


class FakeTerminal:
    """Runs `command` on a terminal of a `kind` from ANSWERS, or with answers of your own.

    `delay` is the round trip in seconds. `rate` limits output to so many bytes a second, behind
    an endless buffer, as with SSH.
    """

    def __init__(self, command, kind="blocks", size=(100, 30), env=None, delay=0.0, rate=None):
        self.output = bytearray()
        self.arrivals = []  # (time, size, "text" or "pixels")
        self.pictures = {}  # Kitty id -> PNG
        self.sixels = []
        self.inline = []
        self.clipboard = None
        self.modes = set()  # private modes that differ from a fresh terminal's
        self.answers = dict(ANSWERS[kind] if isinstance(kind, str) else kind)
        self._delay, self._rate, self._link_free = delay, rate, 0.0
        self._agenda, self._order = [], itertools.count()
        self._held, self._unshown, self._upload = b"", bytearray(), None
        self._screen = pyte.Screen(1, 1)
        self._stream = pyte.ByteStream(self._screen)
        self._master, self._slave = os.openpty()
        self.resize(*size)
        self._settings = termios.tcgetattr(self._slave)
        inherited = {name: value for name, value in os.environ.items() if name not in _FOREIGN}
        self.process = subprocess.Popen(
            command,
            env=inherited | {"TERM": "xterm-256color"} | (env or {}),
            cwd=Path(__file__).parents[1],
            preexec_fn=lambda: os.login_tty(self._slave),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.hang_up()

    @property
    def screen(self):
        """The pyte screen."""
        self._stream.feed(bytes(self._unshown))
        self._unshown.clear()
        return self._screen

    @property
    def text(self):
        return "\n".join(self.screen.display)

    @property
    def has_first_settings(self):
        return termios.tcgetattr(self._slave) == self._settings

    def press(self, *keys):
        """Send names from KEYS, or any other text as it is."""
        self._send("".join(KEYS.get(key, key) for key in keys))
        self._step(0)

    def resize(self, columns, rows, pixels=None):
        self.screen.resize(rows or 24, columns or 80)
        window = struct.pack("4H", rows, columns, *(pixels or (columns * CELL[0], rows * CELL[1])))
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, window)

    def hang_up(self):
        if self._master is not None:
            os.close(self._master)
            os.close(self._slave)
            self._master = None

    def wait(self, seconds):
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._step(left)

    def wait_until(self, condition, timeout=30):
        end = time.monotonic() + timeout
        while not condition():
            assert time.monotonic() < end, f"waited in vain; the screen shows:\n{self.text}"
            self._step(0.02)

    def wait_for(self, text):
        self.wait_until(lambda: text in self.text)

    def settle(self, quiet=0.3):
        """Wait until nothing has arrived for `quiet` seconds."""
        start = time.monotonic()

        def is_quiet():
            last = max(start, self.arrivals[-1][0]) if self.arrivals else start
            return not self._agenda and time.monotonic() - last > quiet

        self.wait_until(is_quiet)

    def wait_for_exit(self):
        self.wait_until(lambda: self.process.poll() is not None)
        self.settle(0.05)
        return self.process.returncode

    def assert_restored(self):
        """Check that a shell would find the terminal as it left it, with nothing to read."""
        assert self.has_first_settings, "the line settings differ"
        assert not self.modes, f"modes are left: {self.modes}"
        assert not self.pictures, "pictures are left"
        tty.setcbreak(self._slave, termios.TCSANOW)
        readable = select.select([self._slave], [], [], 0.05)[0]
        stray = os.read(self._slave, 4096) if readable else b""
        termios.tcsetattr(self._slave, termios.TCSANOW, self._settings)
        assert not stray, f"input is left: {stray!r}"

    def _plan(self, when, action, *arguments):
        heapq.heappush(self._agenda, (when, next(self._order), action, arguments))

    def _send(self, text):
        self._plan(time.monotonic() + self._delay / 2, os.write, self._master, text.encode())

    def _step(self, longest):
        if self._agenda:
            longest = max(min(longest, self._agenda[0][0] - time.monotonic()), 0)
        while select.select([self._master], [], [], longest)[0]:
            data, longest = os.read(self._master, 65536), 0
            self._link_free = max(self._link_free, time.monotonic())
            self._link_free += len(data) / self._rate if self._rate else 0
            self._plan(self._link_free + self._delay / 2, self._receive, data)
        while self._agenda and self._agenda[0][0] <= time.monotonic():
            _, _, action, arguments = heapq.heappop(self._agenda)
            action(*arguments)

    def _receive(self, data):
        self.output += data
        parts, self._held = _SPECIAL.split(self._held + data), b""
        if unfinished := _UNFINISHED.search(parts[-1]):
            parts[-1], self._held = parts[-1][: unfinished.start()], unfinished[0]
        for text, special in itertools.zip_longest(parts[::2], parts[1::2], fillvalue=b""):
            self._unshown += text
            pixels = len(special) if special.startswith(_PIXELS) else 0
            for size, kind in ((len(text + special) - pixels, "text"), (pixels, "pixels")):
                if size:
                    self.arrivals.append((time.monotonic(), size, kind))
            self._obey(special)

    def _obey(self, sequence):
        if sequence in self.answers:
            self._send(self.answers[sequence])
        elif mode := re.fullmatch(rb"\x1b\[\?(\d+)([hl])", sequence):
            number = int(mode[1])
            changed = (mode[2] == b"h") != (number in (7, 25))  # wrap and cursor start out on
            (self.modes.add if changed else self.modes.discard)(number)
            if number == 1049:
                self._unshown += b"\x1b[2J\x1b[H"
        elif keyboard := re.fullmatch(rb"\x1b\[([<>])\d*u", sequence):
            (self.modes.add if keyboard[1] == b">" else self.modes.discard)("keyboard")
        elif copied := re.fullmatch(rb"\x1b]52;c;(.*)\a", sequence):
            self.clipboard = base64.b64decode(copied[1]).decode()
        elif sequence.startswith(b"\x1bP0"):
            self.sixels.append(sequence)
        elif sequence.startswith(b"\x1b]1337;"):
            self.inline.append(sequence)
        elif sequence.startswith(b"\x1b_G"):
            self._obey_kitty(*sequence[3:-2].decode().split(";"))

    def _obey_kitty(self, header, payload=""):
        fields = dict(field.split("=") for field in header.split(","))
        if fields.get("a") == "d":
            self.pictures.pop(int(fields.get("i", 0)), None)
        elif fields.get("a") == "T":
            self._upload = int(fields.get("i", 0)), []
        if self._upload:
            self._upload[1].append(payload)
            if fields.get("m") != "1":
                self.pictures[self._upload[0]] = base64.b64decode("".join(self._upload[1]))
                self._upload = None
