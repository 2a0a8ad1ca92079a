"""A folder and a catalog that exist for one measurement."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch(kept: Path | None = None) -> Iterator[Path]:
    """With `kept`, they are in that folder, and stay."""
    with tempfile.TemporaryDirectory() as passing:
        folder = kept.resolve() if kept else passing
        os.environ["TUI_NAV_CACHE"] = f"{folder}/cache"
        os.environ["TUI_NAV_DATA"] = f"{folder}/data"
        os.environ["XDG_STATE_HOME"] = f"{folder}/state"
        yield Path(folder).resolve()
