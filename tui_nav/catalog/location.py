"""Where the catalog lives, and what to say when it cannot be used."""

import os
from pathlib import Path

from tui_nav.errors import CatalogError
from tui_nav.sqlite import Place

CATALOG = Place("catalog", "TUI_NAV_CACHE", CatalogError)


def cache_folder() -> Path:
    if chosen := os.environ.get(CATALOG.variable):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("tui-nav")
