"""Installing and removing the model. It is installed from the moment that its manifest is there.

The user may keep files of their own in the model's folder, so only our names are ever deleted.
"""

import fcntl
import os
import shutil
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from tui_nav.errors import ModelError
from tui_nav.extras import how_to_install
from tui_nav.model import location, publisher
from tui_nav.model.location import CONVERTED, INSTALLED, MANIFEST, model_folder, size_of
from tui_nav.model.manifest import DRAFT, Manifest
from tui_nav.model.steps import Step
from tui_nav.text import byte_size

DOWNLOADS = "tui-nav-siglip2-download"
LOCK = "tui-nav-siglip2.lock"
EXTRA = ("onnxruntime", "onnx", "sentencepiece")


class Status(NamedTuple):
    folder: Path
    bytes: int  # that the converted files take
    downloaded: int  # by an installation that can be resumed
    problem: str | None  # why the model cannot be used


def status(*, verifying: bool = False) -> Status:
    folder, problem = model_folder(), None
    try:
        Manifest.read(location.require_model(), CONVERTED if verifying else ())
    except ModelError as error:
        problem = str(error).removeprefix(location.NEEDED)
    return Status(folder, _bytes(_converted(folder)), _bytes(_downloads(folder)), problem)


def is_possible() -> bool:
    return all(map(find_spec, EXTRA))


def require_extra() -> None:
    if not is_possible():
        raise ModelError(f"{location.NEEDED}first {how_to_install('model')}")


def installing(source: Path | None = None) -> Generator[Step]:
    """Install from the hub, or from a folder of the publisher's files, unless all is well already.

    Closing the generator stops the work, and keeps nothing but the download, to resume from.
    """
    require_extra()
    if not status(verifying=True).problem:
        return
    from tui_nav.model.download import download, verify

    folder = model_folder()
    # The runtime opens no path that is not UTF-8.
    if os.fsencode(folder) != str(folder).encode(errors="replace"):
        raise ModelError(f"cannot use {folder}: set TUI_NAV_MODEL to a folder with a plainer name")
    if source:
        yield from verify(source)
    with _locked(folder):
        if not status(verifying=True).problem:  # another has just done it
            return
        _erase(_converted(folder))
        _require_room(folder, downloading=not source)
        try:
            if not source:
                (folder / DOWNLOADS).mkdir(exist_ok=True)
                yield from download(folder / DOWNLOADS)
            yield from _converting(source or folder / DOWNLOADS, folder)
        except OSError:  # the disk is full, most likely, and should not be left so
            _erase(_downloads(folder))
            raise
        finally:
            if not _bytes(_downloads(folder)):
                _erase(_downloads(folder))
        _erase(_downloads(folder))


def remove() -> int:
    """Delete the model, and what is left of any installation. Returns the bytes that it took."""
    folder = model_folder()
    if not any(os.path.lexists(folder / name) for name in (INSTALLED, DOWNLOADS, LOCK)):
        return 0
    with _locked(folder):
        return _erase(_converted(folder)) + _erase(_downloads(folder))


def _converting(source: Path, folder: Path) -> Iterator[Step]:
    from tui_nav.model.convert import convert

    try:
        (folder / INSTALLED).mkdir(exist_ok=True)
        for done, total in convert(source, folder / INSTALLED):
            yield Step("converting", done, total)
    except BaseException:
        _erase(_converted(folder))
        raise


def _require_room(folder: Path, *, downloading: bool) -> None:
    needed = publisher.converted_bytes()
    if downloading:
        needed += publisher.download_bytes() - _bytes(_downloads(folder))
    if (free := shutil.disk_usage(folder).free) < needed:
        raise _cannot_write(folder, f"it needs {byte_size(needed)}, and {byte_size(free)} are free")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system releases the lock of a process that is killed."""
    path = folder / LOCK
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                is_ours = os.fstat(lock.fileno()).st_nlink > 0  # or its holder has just left
            except BlockingIOError:
                is_ours = False
            if not is_ours:
                raise ModelError(f"another tui-nav is changing the model in {folder}: wait for it")
            try:
                yield
            finally:
                path.unlink(missing_ok=True)
    except OSError as error:
        raise _cannot_write(folder, location.cause_of(error)) from error


def _cannot_write(folder: Path, cause: str) -> ModelError:
    return ModelError(
        f"cannot write the model in {folder}: {cause}. "
        "Make room or allow writing there, or set TUI_NAV_MODEL to another folder."
    )


def _converted(folder: Path) -> list[Path]:
    return [folder / INSTALLED / name for name in (MANIFEST, DRAFT, *CONVERTED)]


def _downloads(folder: Path) -> list[Path]:
    return [folder / DOWNLOADS / file.name for file in publisher.FILES]


def _bytes(paths: Iterable[Path]) -> int:
    return sum(map(size_of, paths))


def _erase(paths: list[Path]) -> int:
    """Files of one folder, in their order, and the folder if that empties it. Returns the bytes."""
    folder = paths[0].parent
    if folder.is_symlink():  # to a model that is somebody else's
        folder.unlink()
        return 0
    erased = _bytes(paths)
    for path in paths:
        path.unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()
    return erased
