"""A command that the user typed. It gets paths as arguments, and no shell ever reads them."""

import os
import shlex
import shutil
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tui_nav.errors import ActionError
from tui_nav.text import printable

PATHS = "{}"
OPERATORS = frozenset({"|", "||", "&", "&&", ";", "<", ">", ">>", "2>"})


def arguments(text: str, paths: Sequence[Path]) -> list[str]:
    """The paths stand in place of `{}`, or else at the end. They are absolute, so no options."""
    if not paths:
        raise ActionError("There is no image to give it.")
    try:
        words = [os.path.expanduser(it) for it in shlex.split(text)]
    except ValueError as error:
        raise ActionError(f"{error}.") from error
    if not words or not shutil.which(words[0]):
        raise ActionError(f"There is no command {words[0]}." if words else "Type a command.")
    if OPERATORS.intersection(text.split()).intersection(words):
        raise ActionError("No shell reads this. For pipes, use sh -c '… \"$@\" | …' sh")
    if any(PATHS in it and it != PATHS for it in words):
        raise ActionError("{} stands for all the paths, and must be a word of its own.")
    words += [] if PATHS in words else [PATHS]
    return [str(it) for word in words for it in (paths if word == PATHS else [word])]


def run_on_terminal(arguments: Sequence[str]) -> str:
    """Then waits for Enter, so that the output can be read. Returns how it ended."""
    usual = {it: signal.getsignal(it) for it in (signal.SIGINT, signal.SIGTSTP)}
    try:
        process = subprocess.Popen(arguments)
    except OSError as error:
        return f"Cannot run {arguments[0]}: {str(error.strerror).lower()}."
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the command alone
    signal.signal(signal.SIGTSTP, signal.SIG_DFL)
    status = process.wait()
    how = "was stopped" if status < 0 else f"ended with status {status}" if status else "is done"
    ending = f"{arguments[0]} {how}."
    with suppress(OSError):  # the terminal has hung up
        print(f"\n{printable(ending)} Press Enter.", flush=True)
        os.read(0, 4096)
    for number, handler in usual.items():
        signal.signal(number, handler)
    return ending
