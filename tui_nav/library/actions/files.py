"""Single changes to files. None overwrites; one that fails leaves all as it was."""

import ctypes
import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from xxhash import xxh3_64_hexdigest

from tui_nav.userdata.journal import sync_folder

BLOCK_BYTES = 1 << 20

_RENAMEAT2 = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None)  # Linux alone has it
_AT_FDCWD, _RENAME_NOREPLACE = -100, 1
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.EPERM, errno.ENOTSUP, errno.EOPNOTSUPP)


def move(source: str, target: str) -> None:
    try:
        rename(source, target)
        return
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
    copied = version(source)
    copy(source, target)
    with _removed_on_failure(target, if_there_is=source):
        if version(source) != copied:
            raise _changed()
        os.unlink(source)


def copy(source: str, target: str) -> None:
    """With its times, mode and attributes. It gets its name once it is on disk and verified."""
    draft, status = draft_of(target), os.stat(source)
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "not a regular file")
    with _removed_on_failure(draft):
        with open(source, "rb") as original, open(draft, "xb", opener=_open_private) as file:
            shutil.copyfileobj(original, file, BLOCK_BYTES)
            file.flush()
            os.fsync(file.fileno())
        if not have_same_bytes(source, draft):
            raise _changed()
        with _where_supported():
            os.chown(draft, status.st_uid, status.st_gid)
        with _where_supported():
            shutil.copystat(source, draft)
        rename(draft, target)
    sync_folder(os.path.dirname(target))


def move_link(source: str, target: str, text: str) -> None:
    """A symbolic link is made anew, since a relative one must say something else there."""
    status = os.lstat(source)
    if not stat.S_ISLNK(status.st_mode):
        raise _changed()
    os.symlink(text, target)
    with _removed_on_failure(target, if_there_is=source):
        with _where_supported():
            os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns), follow_symlinks=False)
        sync_folder(os.path.dirname(target))
        os.unlink(source)


def rename(source: str, target: str) -> None:
    """Within a file system, in the best way that it knows. Each leaves it to judge the name."""
    with _where_supported():
        _rename_unless_taken(source, target)
        return
    with _where_supported():  # NFS
        os.link(source, target)
        with _removed_on_failure(target, if_there_is=source):
            os.unlink(source)
        return
    open(target, "xb").close()  # it has no hard links either, so an empty file holds the name
    with _removed_on_failure(target, if_there_is=source):
        os.rename(source, target)


def draft_of(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.join(folder, f".tui-nav-{xxh3_64_hexdigest(os.fsencode(name))}.part")


def link_text(path: str) -> str:
    """Empty for anything but a symbolic link."""
    return os.readlink(path) if os.path.islink(path) else ""


def is_copy(path: str, *, of: str) -> bool:
    """Whether it is a plain file of which the other would still have every byte without it."""
    if os.path.islink(path) or not os.path.isfile(path) or not os.path.isfile(of):
        return False
    return not _may_be_one_name(path, os.path.realpath(of)) and have_same_bytes(path, of)


def have_same_bytes(first: str, second: str) -> bool:
    if os.path.getsize(first) != os.path.getsize(second):
        return False
    with open(first, "rb") as one, open(second, "rb") as other:
        while (block := one.read(BLOCK_BYTES)) == other.read(BLOCK_BYTES):
            if not block:
                return True
    return False


def version(path: str) -> tuple[int, int, int, int]:
    status = os.lstat(path)
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _may_be_one_name(first: str, second: str) -> bool:
    """As through a linked folder, a second mount, or another letter case."""
    one, other = os.stat(first), os.stat(second)
    if one.st_ino == other.st_ino:
        here, there = (os.stat(os.path.dirname(it)).st_ino for it in (first, second))
        if here == there:
            return True
    return one.st_dev != other.st_dev and one.st_ctime_ns == other.st_ctime_ns


def _rename_unless_taken(source: str, target: str) -> None:
    if _RENAMEAT2 is None:
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))
    old, new = os.fsencode(source), os.fsencode(target)
    if _RENAMEAT2(_AT_FDCWD, old, _AT_FDCWD, new, _RENAME_NOREPLACE):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


@contextmanager
def _where_supported() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise


@contextmanager
def _removed_on_failure(own: str, if_there_is: str | None = None) -> Iterator[None]:
    """Over NFS, a call may fail although it did its work. So the source is looked for first."""
    try:
        yield
    except OSError:
        if if_there_is is None or os.path.lexists(if_there_is):
            with suppress(OSError):
                os.unlink(own)
        raise


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _changed() -> OSError:
    return OSError(errno.EBUSY, "it changed meanwhile")
