"""A folder and a catalog that exist for one measurement."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TUI_NAV_CACHE"] = f"{folder}/cache"
        os.environ["TUI_NAV_DATA"] = f"{folder}/data"
        os.environ["XDG_STATE_HOME"] = f"{folder}/state"
        yield Path(folder).resolve()
