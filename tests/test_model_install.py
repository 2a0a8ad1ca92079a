import json
import os
import resource
import shlex
import shutil
import signal
import stat
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from tui_nav import TuiNavError
from tui_nav.model import install, location, publisher
from tui_nav.model.location import is_installed, model_folder
from tui_nav.model.towers import text_tower

MB = 1_000_000


@pytest.fixture
def hub(published, monkeypatch):
    """Serves the tiny model. Its attributes make it misbehave with the weights."""
    state = SimpleNamespace(asked=[], cut=None, resumes=True, status=200, alter=bytes)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.removeprefix(f"/{publisher.NAME}/resolve/{publisher.REVISION}/")
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            state.asked.append((name, start))
            data, status = (published / name).read_bytes(), 200
            if name == publisher.WEIGHTS:
                data, status = state.alter(data), state.status
            if start and state.resumes:
                data, status = data[start:], 206
            self.send_response(status)
            self.send_header("Content-Length", len(data))
            self.end_headers()
            self.wfile.write(data[: state.cut])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # the client hangs up in some tests
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield state
        server.shutdown()


def left():
    return sorted(path.name for path in model_folder().rglob("*"))


def assert_fails(done, words):
    assert (done.status, done.out) == (2, b"")
    [line] = [line for line in done.err.splitlines() if "tui-nav: downloading" not in line]
    assert words in line
    assert not is_installed()


def in_a_process(published, code, **options):
    start = f"""import os, sys
from tui_nav.cli import run
from tui_nav.model import install, publisher
from tui_nav.model.publisher import PublishedFile
publisher.FILES = {publisher.FILES}
source = __import__("pathlib").Path({str(published)!r})
"""
    command = [sys.executable, "-c", start + code]
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_nothing_is_downloaded_unasked(hub, command, photos):
    assert "is not installed" in command("model").lines[0]
    assert json.loads(command("model", "--json").out)["installed"] is False
    assert_fails(command("index", photos, "--subjects"), "run `tui-nav model install`")
    assert command("model", "remove").status == 0
    assert hub.asked == []
    assert not model_folder().exists()


def test_install_and_remove(hub, command):
    done = command("model", "install")
    assert "downloading 53 MB" in done.err
    assert f"is installed in {model_folder()}" in done.lines[0]
    assert left() == sorted([location.INSTALLED, location.MANIFEST, *location.CONVERTED])
    facts = json.loads(command("model", "install", "--json").out)
    assert (facts["installed"], facts["folder"]) == (True, str(model_folder()))
    assert len(hub.asked) == 2
    assert text_tower()(["a dog"]).shape == (1, 768)
    assert command("model", "remove").lines[0].startswith("removed ")
    assert left() == []
    with pytest.raises(TuiNavError, match="model install"):
        text_tower()


@pytest.mark.parametrize("resumes", [True, False])
def test_a_broken_download_is_resumed(hub, command, resumes):
    hub.cut, hub.resumes = 3 * MB, resumes
    assert_fails(command("model", "install"), "the connection broke")
    assert location.INSTALLED not in left()
    hub.cut = None
    assert "resuming after 3.0 MB" in command("model", "install").err
    assert hub.asked[2:] == [(publisher.WEIGHTS, 3 * MB)]
    assert is_installed()


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"status": 404}, "404"),
        ({"alter": lambda _: b"<html>Log in"}, "another file"),
        ({"alter": lambda data: data[:-1] + b"!"}, "arrived damaged"),
    ],
)
def test_a_wrong_download_is_not_built_on(hub, command, fault, words):
    vars(hub).update(fault)
    assert_fails(command("model", "install"), words)
    vars(hub).update(status=200, alter=bytes)
    assert command("model", "install").status == 0
    assert hub.asked[-1] == (publisher.WEIGHTS, 0)


def test_without_a_hub(published, command):
    assert_fails(command("model", "install"), "or use --from")
    assert left() == []


def test_wrong_files_are_refused_and_left_alone(published, command, tmp_path):
    source = shutil.copytree(published, tmp_path / "source")
    weights = source / publisher.WEIGHTS
    with weights.open("r+b") as file:
        file.seek(MB)
        file.write(b"else")
    assert_fails(command("model", "install", "--from", source), f"{weights} is not that of")
    weights.unlink()
    urls = [file.url for file in publisher.FILES]
    assert_fails(command("model", "install", "--from", source), f"put {urls[1]} there")
    assert_fails(command("model", "install", "--from", tmp_path / "none"), " and ".join(urls))
    assert_fails(command("model", "--from", source), "goes with install")
    assert os.listdir(source) == [publisher.TOKENIZER]
    assert not model_folder().exists()


@pytest.mark.parametrize(
    ("name", "words"), [("caf\udce9", "plainer name"), ("a/b", "cannot write")]
)
def test_a_folder_that_will_not_do(hub, command, tmp_path, monkeypatch, name, words):
    (tmp_path / "a").touch()
    monkeypatch.setenv("TUI_NAV_MODEL", str(tmp_path / name))
    assert_fails(command("model", "install"), words)
    assert hub.asked == []


def test_the_users_own_files_stay(published, command):
    folder = shutil.copytree(published, model_folder())
    own = [folder / "manifest.json", folder / location.INSTALLED / "notes.txt"]
    for path in own:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    before = left()
    assert command("model", "install", "--from", folder).status == 0
    assert command("model", "remove").status == 0
    assert left() == before
    assert [path.read_text() for path in own] == ["mine", "mine"]


def test_remove_spares_a_model_that_is_only_linked(tiny_files, command, tmp_path):
    theirs = shutil.copytree(tiny_files.installed / location.INSTALLED, tmp_path / "theirs")
    model_folder().mkdir()
    (model_folder() / location.INSTALLED).symlink_to(theirs)
    assert text_tower()(["a dog"]).any()
    assert command("model", "remove").status == 0
    assert left() == []
    assert len(os.listdir(theirs)) == 1 + len(location.CONVERTED)


def test_a_team_can_read_it_and_using_it_writes_nothing(published, command, photos):
    in_a_process(published, "list(install.installing(source))", umask=0o022, check=True)
    paths = [model_folder(), *model_folder().rglob("*")]
    assert {stat.S_IMODE(path.stat().st_mode) for path in paths} == {0o644, 0o755}
    for path in paths:
        os.utime(path, (0, 0))
    assert command("model", "install").status == 0
    assert command("index", photos / "red", "--subjects").status == 0
    assert {path.stat().st_mtime for path in paths} == {0}


@pytest.mark.parametrize("arguments", ["[]", "['--from', str(source)]"])
def test_a_disk_that_fills_is_left_as_it_was(hub, published, arguments):
    done = in_a_process(
        published,
        f"sys.exit(run(['model', 'install', *{arguments}]))",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2 * MB, 2 * MB)),
    )
    assert done.returncode == 2
    assert "cannot write the model" in done.stderr.splitlines()[-1]
    assert left() == []


def test_too_little_room_is_noticed_before_the_download(hub, command, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=60 * MB))
    assert_fails(command("model", "install"), "and 60 MB are free")
    assert (hub.asked, left()) == ([], [])


@pytest.mark.parametrize("verb", ["downloading", "verifying", "converting"])
def test_closing_the_steps_keeps_only_the_download(hub, verb):
    with closing(install.installing()) as steps:
        step = next(step for step in steps if step.verb == verb)
        assert str(step).startswith(verb)
    assert set(left()) <= {install.DOWNLOADS, publisher.TOKENIZER, publisher.WEIGHTS}
    assert install.remove() > 0
    assert left() == []


def test_a_kill_leaves_nothing_installed_and_nothing_in_the_way(published, command):
    code = """for step in install.installing(source):
    if step.verb == "converting" and step.done == step.total:
        os.kill(os.getpid(), 9)"""
    assert in_a_process(published, code).returncode == -signal.SIGKILL
    assert not is_installed()
    assert command("model", "install", "--from", published).status == 0
    assert os.listdir(model_folder()) == [location.INSTALLED]


def test_one_at_a_time(published, command):
    with closing(install.installing(published)) as steps:
        next(step for step in steps if step.verb == "converting")
        assert_fails(command("model", "install", "--from", published), "another tui-nav")
        assert_fails(command("model", "remove"), "another tui-nav")
        list(steps)
    assert install.status(verifying=True).problem is None


def test_a_model_that_another_has_just_installed_is_kept(published, tiny_files):
    with closing(install.installing(published)) as steps:
        next(steps)
        shutil.copytree(tiny_files.installed, model_folder())
        assert {step.verb for step in steps} == {"verifying"}
    assert is_installed()


@pytest.mark.parametrize("name", [location.MANIFEST, location.IMAGE_WEIGHTS])
def test_damage_is_told_and_mended(published, tiny_files, command, photos, name):
    shutil.copytree(tiny_files.installed, model_folder())
    with (model_folder() / location.INSTALLED / name).open("r+b") as file:
        file.write(b"else")
    done = command("index", photos / "red", "--subjects")
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert "is damaged: run `tui-nav model install`" in done.err
    assert "is damaged" in command("model").lines[1]
    command("model", "install", "--from", published)
    assert "6 have a subject" in command("index", photos / "red", "--subjects").lines[0]


def test_without_the_extra(tiny_model, command, photos, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert_fails(command("model", "install"), "the extra 'model'")
    assert_fails(command("index", photos, "--subjects"), "the extra 'model'")
    assert command("find", photos, "--color", "red").status == 0


def test_the_advice_fits_the_installer(command, monkeypatch, tmp_path):
    def advised():
        return shlex.split(command("model").lines[1].split("`")[1])

    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setitem(sys.modules, "pip", None)
    assert advised()[:5] == ["uv", "pip", "install", "--python", sys.executable]
    (tmp_path / "pipx_metadata.json").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    words = [word.partition(">=")[0] for word in advised()]
    assert words == ["pipx", "inject", "tui-nav", "onnx", "onnxruntime", "sentencepiece"]


def test_what_does_not_need_the_model_does_not_load_it(tiny_model, photos):
    command = [sys.executable, "-X", "importtime", "-m", "tui_nav", "index", photos]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "tui_nav.library" in imported
    heavy = ["tui_nav.model.towers", "tui_nav.model.install", "onnxruntime", "simsimd"]
    assert [it for it in heavy if it in imported] == []
