"""Stand-ins for the work on files. Workers import them, so they are kept apart from pytest."""

import os
import signal
import time

from tui_nav.library.refresh.work import Reading, work_on

_decoded = 0


def treacherous(reading, paths):
    """A decoder that crashes on one file and hangs on another."""
    names = b" ".join(map(os.path.basename, paths))
    if b"crash" in names:
        os.kill(os.getpid(), signal.SIGKILL)
    if b"hang" in names and reading is Reading.DECODE:
        time.sleep(600)
    return work_on(reading, paths)


def tiring(reading, paths):
    """A decoder that hangs after its first batch, so that a run never ends by itself."""
    global _decoded
    if _decoded:
        time.sleep(600)
    _decoded += reading is Reading.DECODE
    return work_on(reading, paths)
