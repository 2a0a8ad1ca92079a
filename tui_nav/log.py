"""The log of what went wrong unexpectedly. No file is made until there is something to tell."""

import logging
import os
from contextlib import suppress
from pathlib import Path

from tui_nav.text import printable

MOST_BYTES = 1_000_000  # in the log, and as many in the one before it
MOST_ENTRY_CHARACTERS = 32_000

logger = logging.getLogger("tui_nav")


def log_path() -> Path:
    from platformdirs import user_log_path

    return user_log_path("tui-nav") / "errors.log"


def erase_log() -> None:
    for path in (log_path(), _older_path()):
        with suppress(FileNotFoundError, NotADirectoryError):
            path.unlink()


def _older_path() -> Path:
    return log_path().with_suffix(".old")


class _LogFile(logging.Handler):
    """Opens the file for each entry, since other runs append to it, rotate it and erase it."""

    def emit(self, record: logging.LogRecord) -> None:
        lines = self.format(record)[:MOST_ENTRY_CHARACTERS].rstrip().split("\n")
        entry = "\n    ".join(map(printable, lines)) + "\n"
        with suppress(OSError, MemoryError, ImportError):  # a full disk or memory stops no work
            path = log_path()
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with open(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab") as file:
                file.write(entry.encode(errors="backslashreplace"))
                if file.tell() > MOST_BYTES:
                    path.replace(_older_path())


_handler = _LogFile()
_handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
logger.addHandler(_handler)
logger.setLevel(logging.INFO)
logger.propagate = False  # standard error belongs to the screens, or to the program that uses us
