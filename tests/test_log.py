import errno
import logging
import os
import stat
import subprocess
import sys

import pytest

import tui_nav
from tests.photos import index, save
from tests.terminal import FakeTerminal
from tui_nav import log
from tui_nav.library.refresh import indexer, work


def faulty(job, paths):
    """Stands in for the work on files, with a bug that one file meets and a decoder that talks."""
    if any(b"secret" in os.path.basename(path) for path in paths):
        raise ZeroDivisionError("our own mistake")
    if any(b"red0" in path for path in paths):
        os.write(2, b"x" * 200_000 + b"a C library \x1b[2J complains\n")
        logging.getLogger("tui_nav").warning("logged in a worker")
    return work.work_on(job, paths)


def test_a_workers_errors_are_logged_and_never_stored(photos, monkeypatch, capfd, scheduler):
    secret = save(photos / "secret.png", seed=1)
    with monkeypatch.context() as patch:
        patch.setattr(indexer, "work_on", faulty)
        (failure,) = index(photos, scheduler=scheduler).failed
    assert (failure.path, failure.is_unread, failure.is_damaged) == (secret, True, False)
    assert "fault in tui-nav" in failure.reason
    text = log.log_path().read_text()
    for told in (f"working on {secret}\n", "in faulty", "own mistake", "complains", "in a worker"):
        assert told in text
    assert "\x1b" not in text
    assert "own mistake" not in capfd.readouterr().err
    assert index(photos).images == 25


def test_forget_leaves_no_name_in_the_log(photos, monkeypatch):
    save(photos / "secret.png", seed=1)
    monkeypatch.setattr(indexer, "work_on", faulty)
    monkeypatch.setattr(log, "MOST_BYTES", 0)
    index(photos)
    assert list(log.log_path().parent.iterdir())
    tui_nav.forget(photos)
    assert not list(log.log_path().parent.iterdir())


def test_a_fault_of_ours_ends_a_command_with_one_line(photos, command, monkeypatch):
    monkeypatch.setattr(indexer.Indexer, "save", lambda _: 1 / 0)
    result = command("check", photos)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "fault in tui-nav" in result.err
    assert str(log.log_path()) in result.err
    assert "ZeroDivisionError" in log.log_path().read_text()
    assert str(log.log_path()) in command("doctor").out.decode()


@pytest.mark.parametrize("error", [OSError(errno.ENOMEM, "no"), ImportError("cannot map it")])
def test_without_memory_for_the_log_a_command_still_ends_with_one_line(
    photos, command, monkeypatch, error
):
    def fail(_):
        raise error

    monkeypatch.setattr(indexer.Indexer, "save", fail)
    monkeypatch.setitem(sys.modules, "platformdirs", None)
    result = command("check", photos)
    assert (result.status, result.err.count("\n")) == (2, 1)


def test_a_crash_of_the_screens_is_told_in_the_same_way(photos):
    script = (
        "from tui_nav.cli import main; from tui_nav.tui.app import NavApp; "
        "NavApp.action_quit = lambda _: 1 / 0; main()"
    )
    state = {name: os.environ[name] for name in ("TUI_NAV_CACHE", "XDG_STATE_HOME")}
    with FakeTerminal([sys.executable, "-c", script, str(photos)], env=state) as terminal:
        terminal.wait_for("24 images")
        terminal.press("ctrl+c")
        assert terminal.wait_for_exit() == 2
        terminal.assert_restored()
    assert b"fault in tui-nav" in terminal.output
    assert b"Traceback" not in terminal.output
    assert "ZeroDivisionError" in log.log_path().read_text()


def test_the_log_is_private_and_bounded(monkeypatch):
    monkeypatch.setattr(log, "MOST_BYTES", 1000)
    for number in range(500):
        logging.getLogger("tui_nav").error("entry %d", number)
    paths = list(log.log_path().parent.iterdir())
    assert sum(path.stat().st_size for path in paths) < 2200
    assert "entry 499" in "".join(path.read_text() for path in paths)
    assert {stat.S_IMODE(path.stat().st_mode) for path in paths} == {0o600}


def test_a_program_that_uses_us_gets_no_log_and_no_noise_unasked(photos):
    def errors_of(script):
        program = f"import logging, tui_nav; logging.basicConfig(); {script}"
        return subprocess.run([sys.executable, "-c", program], capture_output=True).stderr

    assert errors_of(f"tui_nav.Library.open({str(photos)!r}).index()") == b""
    assert not log.log_path().parent.exists()
    assert errors_of("tui_nav.Library; logging.getLogger('tui_nav').error('ours')") == b""
    assert "ours" in log.log_path().read_text()
