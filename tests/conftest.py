from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """Keep every test away from the user's own catalog and marks."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TUI_NAV_CACHE", str(home / "cache"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    monkeypatch.delenv("TUI_NAV_GRAPHICS", raising=False)


@pytest.fixture(scope="session")
def shared_data():
    """Public image sets, which lie beside the checkout where they are present."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public image sets are not here")
    return folder
