import gc
import io
import os
import shutil
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests import workers
from tests.photos import SAMPLES, fill
from tests.tiny_model import publish
from tui_nav import Library
from tui_nav.catalog.location import cache_folder
from tui_nav.cli import run
from tui_nav.model import install, publisher
from tui_nav.model.location import model_folder

USERS_MODEL = model_folder()


def pytest_collection_finish():
    gc.freeze()  # or each full collection goes through all that has been imported
    gc.set_threshold(100_000)  # as the command does


def pytest_sessionfinish():
    workers.close_spared()


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """Keep every test away from the user's own catalog, tags, marks and model."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TUI_NAV_CACHE", str(home / "cache"))
    monkeypatch.setenv("TUI_NAV_DATA", str(home / "data"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
    monkeypatch.setenv("TUI_NAV_MODEL", str(home / "model"))
    monkeypatch.setenv("HF_ENDPOINT", "no-hub:")
    monkeypatch.delenv("TUI_NAV_GRAPHICS", raising=False)


@pytest.fixture(autouse=True)
def lent_workers(request, monkeypatch):
    if not (request.node.get_closest_marker("new_workers") or os.environ.get("NEW_WORKERS")):
        monkeypatch.setattr("tui_nav.workers.processes.Process", workers.LentProcess)


@pytest.fixture(scope="session")
def shared_data():
    """Public image sets, which lie beside the checkout where they are present."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public image sets are not here")
    return folder


@pytest.fixture(scope="session")
def tiny_files(tmp_path_factory):
    """The tiny model, as `published` and as `installed`. Tests must only read from it."""
    pytest.importorskip("onnx", reason="needs the extra 'model'")
    published, installed = map(tmp_path_factory.mktemp, ["published", "installed"])
    files = publish(published)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(publisher, "FILES", files)
        patch.setenv("TUI_NAV_MODEL", str(installed))
        list(install.installing(published))
    return SimpleNamespace(published=published, installed=installed, files=files)


@pytest.fixture
def published(tiny_files, monkeypatch):
    """A folder of the tiny model's files, which this process takes for the publisher's."""
    monkeypatch.setattr(publisher, "FILES", tiny_files.files)
    return tiny_files.published


@pytest.fixture
def tiny_model(tiny_files, monkeypatch):
    """A model with random weights is installed: like pictures get like vectors, words any."""
    monkeypatch.setenv("TUI_NAV_MODEL", str(tiny_files.installed))


@pytest.fixture
def real_model(monkeypatch):
    monkeypatch.setenv("TUI_NAV_MODEL", str(USERS_MODEL))
    if problem := install.status().problem:
        pytest.skip(f"needs the real model: {problem}")


@pytest.fixture
def photos(tmp_path):
    return fill(tmp_path / "photos")


@pytest.fixture
def one_worker(monkeypatch):
    """For tests that index a few files again and again: starting workers is most of their time."""
    monkeypatch.setattr("tui_nav.workers.pool.default_jobs", lambda: 1)


@pytest.fixture
def other_disk(tmp_path):
    """A folder on another file system than `tmp_path`."""
    if not os.path.isdir("/dev/shm") or os.stat("/dev/shm").st_dev == tmp_path.stat().st_dev:
        pytest.skip("needs /dev/shm as a second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        yield Path(folder)


@pytest.fixture
def library(photos):
    with Library.open(photos) as library:
        library.index()
        yield library


@pytest.fixture
def seen(library, tiny_model):
    """The library, with its subjects."""
    library.index(subjects=True)
    return library


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """The sample pictures, indexed once. Tests must only read from it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TUI_NAV_CACHE", str(tmp_path_factory.mktemp("samples")))
        patch.setenv("TUI_NAV_DATA", str(tmp_path_factory.mktemp("data")))
        library = Library.open(SAMPLES)
    with library:
        library.index()
        yield library


@pytest.fixture
def known_samples(samples, private_folders):
    """The test's own catalog starts as a copy of one in which the samples have been checked."""
    samples.check()
    shutil.copytree(samples.catalog.snapshots.folder.parent, cache_folder())


@pytest.fixture(scope="session")
def originals(samples):
    """The samples without their copies, of which the screens would show only one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TUI_NAV_CACHE", str(samples.catalog.snapshots.folder.parent))
        library = Library.open(samples.root, exclude="copies")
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
