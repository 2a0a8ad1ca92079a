"""The commands."""

import errno
import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from types import FrameType

from tui_nav.cli.output import discard_output, note
from tui_nav.errors import TuiNavError

ERROR = 2
INTERRUPTED = 130
NO_MEMORY = "not enough memory: free some, or work on a smaller folder"


def main() -> None:
    # Threads wait for each other at each product, which on a busy machine makes a search ten times
    # as slow. Only a check has products that are large enough to gain.
    threads = min(os.cpu_count() or 1, 4) if sys.argv[1:2] == ["check"] else 1
    os.environ.setdefault("OPENBLAS_NUM_THREADS", str(threads))
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
            signal.signal(number, _leave)
    # Imports make many objects and no garbage; at the usual pace, collecting slows the start.
    gc.set_threshold(100_000)
    warnings.showwarning = _log_warning
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    try:
        from tui_nav.cli.commands import dispatch

        status = dispatch(arguments)
        sys.stdout.flush()
    except TuiNavError as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        discard_output()
        if isinstance(error, BrokenPipeError):  # the reader has what it wanted
            return 0
        if error.errno == errno.ENOMEM:
            return _fail(NO_MEMORY)
        _log_failure(arguments)
        return _fail(f"{error.filename or 'output'}: {str(error.strerror or error).lower()}")
    except MemoryError:
        return _fail(NO_MEMORY)
    except Exception as error:
        return _fail(
            f"this is a fault in tui-nav, not yours ({type(error).__name__}). "
            f"Please report it with {_log_failure(arguments)}"
        )
    return status


def _log_failure(arguments: Sequence[str]) -> str:
    """Log the exception that is being handled. Returns where."""
    with suppress(ImportError, MemoryError):  # without memory, even an import fails
        from tui_nav.log import log_path, logger

        logger.exception("a command failed: %s", list(arguments))
        return str(log_path())
    return "this line"


def _log_warning(message: Warning | str, *origin: object, **more: object) -> None:
    """A library's warning would only confuse on standard error."""
    from tui_nav.log import logger

    logger.warning("%s %s", message, origin[:3])


def _fail(message: str) -> int:
    note(message)
    return ERROR


def _leave(number: int, _: FrameType | None) -> None:
    """Unwind, so that finished work is saved and the workers end."""
    raise SystemExit(128 + number)
