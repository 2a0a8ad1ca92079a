"""Standard output holds results only; all else goes to standard error."""

import json
import os
import sys
from collections.abc import Iterable
from itertools import islice

from tui_nav.text import printable

BATCH_PATHS = 1024  # are encoded at once


def print_paths(paths: Iterable[str], *, null: bool = False) -> None:
    """Exact bytes for a program, and harmless text for a terminal."""
    if sys.stdout.isatty():
        paths = map(printable, paths)
    end, rest = "\0" if null else "\n", iter(paths)
    batches = iter(lambda: list(islice(rest, BATCH_PATHS)), [])
    _write(os.fsencode(end.join(batch) + end) for batch in batches)


def survives_a_list(path: str, *, null: bool) -> bool:
    """Whether no piece of it can be taken for another file.

    Any reader of lines splits it at a line break, and xargs at blanks too: `Copy of a.jpg`.
    """
    words = path.split()
    return null or not ("\n" in path or (words != [path] and any(map(os.path.isfile, words))))


def print_json(values: Iterable[object]) -> None:
    """One value a line."""
    _write(json.dumps(value).encode() + b"\n" for value in values)


def print_lines(lines: Iterable[str]) -> None:
    _write(f"{printable(line)}\n".encode() for line in lines)


def discard_output() -> None:
    """After a failed write: Python flushes once more as it exits, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _write(pieces: Iterable[bytes]) -> None:
    try:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # the reader has what it wanted; the exit status is still ours
        discard_output()


def note(message: str) -> None:
    print(f"tui-nav: {printable(message)}", file=sys.stderr)
