"""Standard output holds results only; all else goes to standard error."""

import json
import os
import sys
from collections.abc import Iterable

from tui_nav.text import printable


def print_paths(paths: Iterable[str], *, null: bool = False) -> None:
    """Exact bytes for a program, and harmless text for a terminal."""
    if sys.stdout.isatty():
        paths = map(printable, paths)
    end = b"\0" if null else b"\n"
    sys.stdout.buffer.writelines(os.fsencode(path) + end for path in paths)


def print_json(value: object) -> None:
    sys.stdout.write(json.dumps(value) + "\n")


def note(message: str) -> None:
    print(f"tui-nav: {printable(message)}", file=sys.stderr)
