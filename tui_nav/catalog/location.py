"""Where the catalog lives, and what to say when it cannot be used."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tui_nav.errors import CatalogError


def cache_folder() -> Path:
    if chosen := os.environ.get("TUI_NAV_CACHE"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("tui-nav")


def cannot_write(folder: Path, cause: str) -> CatalogError:
    return CatalogError(
        f"cannot write the catalog in {folder}: {cause.lower()}. "
        "Make room or allow writing there, or set TUI_NAV_CACHE to another folder."
    )


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise cannot_write(folder, error.strerror or str(error)) from error
