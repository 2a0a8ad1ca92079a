"""Read a file's bytes, together with the status that belongs to them."""

import os
import stat
from pathlib import Path

from tui_nav.errors import UnreadableFileError, UnsupportedPictureError
from tui_nav.imaging.limits import MAX_FILE_BYTES


def read_file(path: bytes | str | Path, limit: int | None = None) -> tuple[bytes, os.stat_result]:
    """The whole file, or its first `limit` bytes. Never waits for a pipe or a device."""
    try:
        with open(path, "rb", opener=_open_without_waiting) as file:
            before = os.fstat(file.fileno())
            wanted = before.st_size if limit is None else min(limit, before.st_size)
            if not stat.S_ISREG(before.st_mode):
                raise UnsupportedPictureError("not a regular file")
            if wanted > MAX_FILE_BYTES:
                raise UnsupportedPictureError(
                    f"{wanted // 10**6:,} MB, past the limit of {MAX_FILE_BYTES // 10**6:,} MB"
                )
            data = file.read(wanted)
            after = os.fstat(file.fileno())
    except FileNotFoundError:
        if os.path.islink(path):
            raise UnsupportedPictureError("a link to nothing") from None
        raise UnreadableFileError("no such file") from None
    except OSError as error:
        raise UnreadableFileError((error.strerror or str(error)).lower()) from error
    except MemoryError:
        raise UnreadableFileError("not enough memory to read it") from None
    if len(data) != wanted or _version(before) != _version(after):
        raise UnreadableFileError("changed while it was read")
    return data, after


def _open_without_waiting(path: bytes | str, flags: int) -> int:
    return os.open(path, flags | os.O_NONBLOCK | os.O_NOCTTY)


def _version(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
