import io
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.photos import fill
from tui_nav import Library
from tui_nav.cli import run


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


@pytest.fixture
def photos(tmp_path):
    return fill(tmp_path / "photos")


@pytest.fixture
def library(photos):
    with Library.open(photos) as library:
        library.index()
        yield library


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """The sample pictures, indexed once. Tests must only read from it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TUI_NAV_CACHE", str(tmp_path_factory.mktemp("samples")))
        library = Library.open(Path(__file__).parents[1] / "sample_data")
    with library:
        library.index()
        yield library


@pytest.fixture
def command(capfdbinary, monkeypatch):
    """Runs a command line in this process."""

    def run_command(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = run([os.fspath(argument) for argument in arguments])
        out, err = capfdbinary.readouterr()
        return SimpleNamespace(
            status=status, out=out, lines=os.fsdecode(out).splitlines(), err=err.decode()
        )

    return run_command


@pytest.fixture(params=["here", "on Dask"])
def scheduler(request):
    """What to give `index`, to have the work done in local processes and then on a cluster."""
    if request.param == "here":
        yield None
        return
    distributed = pytest.importorskip("distributed", reason="needs the extra 'cluster'")
    options = {"host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster:
        yield cluster.scheduler_address
