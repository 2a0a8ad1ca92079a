"""Copying, linking, moving and setting aside, and undoing it: nothing is lost on the way."""

import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

from tests.photos import index, put, save
from tui_nav import Library, TuiNavError
from tui_nav.catalog.location import cache_folder
from tui_nav.catalog.store import Catalog
from tui_nav.library.actions import Actions, files, plan
from tui_nav.userdata.database import UserData
from tui_nav.userdata.journal import Journal

KILLS = int(os.environ.get("KILLS", 3))
WAYS = ["renameat2", "hard links", "neither", "across"]
CHANGES = {"fsync", "link", "mkdir", "pwrite", "rename", "rmdir", "symlink", "unlink", "write"}

pytestmark = pytest.mark.usefixtures("one_worker")


def actions_in(root):
    return Actions(UserData(), Catalog(cache_folder()), root)


def act(verb, root, names, folder, tags=None):
    tags = {root / name: own for name, own in (tags or {}).items()}
    planned = plan(verb, [root / it for it in names.split()], str(folder), root, tags)
    return planned, actions_in(root).carry_out(planned)


def undo(root):
    actions = actions_in(root)
    undoing = actions.last()
    return undoing and actions.undo(undoing.action)


def tree(*folders):
    """Everything about each file that a move should keep."""
    paths = (it for folder in folders for it in folder.rglob("*") if not it.is_dir())
    return {
        it: os.readlink(it)
        if it.is_symlink()
        else (it.read_bytes(), it.stat().st_mode, it.stat().st_mtime_ns)
        for it in paths
    }


def listed(folder):
    return " ".join(sorted(str(it.relative_to(folder)) for it in tree(folder)))


def make(root, names):
    """Each file holds its own name."""
    for number, name in enumerate(names.split()):
        put(root / name, name * 50).chmod(0o640)
        os.utime(root / name, ns=(0, 10**18 + number))
    return root


@pytest.fixture(params=WAYS)
def target(request, tmp_path, monkeypatch):
    """A folder that is reached in each of the ways that file systems allow."""

    def no_link(*_):
        raise OSError(errno.EPERM, "no hard links")

    if request.param in ("hard links", "neither"):
        monkeypatch.setattr(files, "_RENAMEAT2", None)
    if request.param == "neither":
        monkeypatch.setattr(os, "link", no_link)
    return (request.getfixturevalue("other_disk") if request.param == "across" else tmp_path) / "to"


def test_a_move_takes_companions_and_links_along_and_is_undone(tmp_path, target):
    root = make(
        tmp_path / "from",
        "a.jpg a.jpg.xmp a.MOV a.pdf raw.jpg raw.cr2 raw.xmp both.jpg both.cr2 both.xmp "
        "sub/A.JPG sub/A.aae taken.jpg taken.json stays.png",
    )
    (root / "sub/near.jpg").symlink_to("../a.jpg")
    (root / "sub/far.png").symlink_to("../stays.png")
    names = "a.jpg raw.jpg both.jpg both.cr2 sub/A.JPG taken.jpg sub/near.jpg sub/far.png gone.jpg"
    put(target / "taken.json", "another")
    before = tree(root, target)
    planned, outcome = act("move", root, names, target)

    assert (planned.renamed, planned.shared, outcome.failed) == (2, 1, {})
    assert list(planned.staying) == [root / "gone.jpg"]
    assert listed(root) == "a.pdf raw.cr2 raw.xmp stays.png"
    assert listed(target) == (
        "A-2.JPG A-2.aae a.MOV a.jpg a.jpg.xmp both.cr2 both.jpg both.xmp far.png near.jpg "
        "raw.jpg raw.xmp taken-2.jpg taken-2.json taken.json"
    )
    after = tree(target)
    assert after[target / "A-2.JPG"] == before[root / "sub/A.JPG"]
    assert after[target / "near.jpg"] == "a.jpg"
    assert (target / "far.png").samefile(root / "stays.png")
    assert not undo(root).failed
    assert tree(root, target) == before
    assert undo(root) is None


def test_captions_and_annotations_go_along_and_those_of_others_stay(tmp_path):
    data = make(
        tmp_path / "set",
        "images/train/a.jpg images/train/a.txt images/train/a.notes.txt images/train/a.v2.jpg "
        "images/train/a.v2.xmp images/train/b.jpg images/train/c.jpg images/train/c.png "
        "labels/train/b.txt labels/train/c.txt labels/val/b.txt",
    )
    root, before = data / "images/train", tree(tmp_path)
    (tmp_path / "images").mkdir()

    def added(verb, folder):
        assert not act(verb, root, "a.jpg b.jpg c.jpg", folder)[1].failed
        assert listed(root) == "a.notes.txt a.v2.jpg a.v2.xmp c.png"
        assert listed(data / "labels/train") == "c.txt"
        new = sorted(str(it.relative_to(tmp_path)) for it in tree(tmp_path).keys() - before)
        assert not undo(root).failed
        assert tree(tmp_path) == before
        return [it for it in new if it.endswith(".txt")]

    assert added("move", data / "images/val") == [
        "set/images/val/a.txt",
        "set/labels/val/b-2.txt",
        "set/labels/val/c.txt",
    ]
    assert added("move", tmp_path / "new/images")[1:] == ["new/labels/b.txt", "new/labels/c.txt"]
    assert not (tmp_path / "new").exists()
    for verb, folder in ("move", "images/picks"), ("set aside", "set/images/aside"):
        assert added(verb, tmp_path / folder) == [f"{folder}/{it}.txt" for it in "abc"]


def test_an_annotation_that_another_tree_needs_is_copied(tmp_path):
    root = make(tmp_path / "set", "v1/images/a.jpg v1/JPEGImages/a.jpg v1/Annotations/a.xml")
    make(root, "v1/labels/b.txt v2/images/b.jpg")
    (root / "v2/labels").symlink_to("../v1/labels")
    planned, _ = act("set aside", root, "v1/images/a.jpg v2/images/b.jpg", tmp_path / "aside")
    assert planned.shared == 2
    assert listed(root) == "v1/Annotations/a.xml v1/JPEGImages/a.jpg v1/labels/b.txt"


def test_undoing_never_takes_the_file_that_another_action_put_in_its_place(tmp_path):
    mine, theirs, inbox = make(tmp_path / "a", "1.jpg"), tmp_path / "b", tmp_path / "inbox"
    put(theirs / "1.jpg", "another picture")
    before = tree(tmp_path)
    act("move", mine, "1.jpg", inbox)
    act("move", inbox, "1.jpg", inbox / "seen")
    act("move", theirs, "1.jpg", inbox)
    assert not actions_in(mine).last().steps
    assert undo(mine).failed
    assert not any(undo(it).failed for it in (theirs, inbox, mine))
    assert tree(tmp_path) == before


def test_a_name_that_is_taken_after_the_plan_is_not_overwritten(tmp_path, target):
    root = make(tmp_path / "from", "a.jpg a.xmp b.jpg c.jpg")
    for verb in ("move", "copy", "link"):
        planned = plan(verb, sorted(root.glob("*.jpg")), str(target / verb), root, {})
        put(target / verb / "a.xmp", "theirs")
        (target / verb / "b.jpg").symlink_to("nowhere")
        before = tree(root, target)
        outcome = actions_in(root).carry_out(planned)
        assert list(outcome.failed.values()) == ["the name is taken"] * 2
        assert listed(target / verb) == "a.xmp b.jpg c.jpg"
        undo(root)
        assert tree(root, target) == before


def test_undoing_destroys_nothing_that_has_changed(tmp_path):
    root, to = make(tmp_path / "from", "a.jpg b.jpg c.jpg d.jpg e.jpg e.xmp f.jpg"), tmp_path / "to"
    act("copy", root, "a.jpg b.jpg c.jpg d.jpg e.jpg f.jpg", to)
    assert plan("copy", [root / "a.jpg"], str(to), root, {}).staying == {
        root / "a.jpg": "already there"
    }
    put(to / "a.jpg", "edited")
    put(root / "b.jpg", "edited")
    (root / "c.jpg").unlink()
    (root / "d.jpg").unlink()
    (root / "d.jpg").symlink_to(to / "d.jpg")
    put(to / "e.xmp", "edited")
    assert len(undo(root).failed) == 5
    assert listed(to) == "a.jpg b.jpg c.jpg d.jpg e.jpg e.xmp"

    root, to = make(tmp_path / "old", "a.jpg"), tmp_path / "new"
    act("copy", root, "a.jpg", to)
    shutil.rmtree(root)
    root.symlink_to(to)
    assert undo(to).failed
    assert listed(to) == "a.jpg"

    root, to = make(tmp_path / "here", "a.jpg b.jpg sub/c.jpg sub/c.cr2 sub/c.xmp"), to / "x"
    act("move", root, "a.jpg b.jpg sub/c.jpg", to)
    put(root / "a.jpg", "new")
    put(to / "b.jpg", "edited")
    shutil.rmtree(root / "sub")
    assert list(undo(root).failed.values()) == ["the old name is taken"]
    assert [(root / it).read_text() for it in ("a.jpg", "b.jpg")] == ["new", "edited"]
    assert (listed(root / "sub"), listed(to)) == ("c.jpg", "a.jpg c.xmp")
    (root / "a.jpg").unlink()
    assert not undo(root).failed
    assert listed(to) == "c.xmp"


def test_a_tag_never_leads_out_of_the_folder(tmp_path):
    root, to = make(tmp_path / "from", "a.jpg b.jpg c.jpg d.jpg e.jpg f.jpg"), tmp_path / "to"
    to.mkdir()
    (to / "out").symlink_to(tmp_path)
    tags = {"a": [".."], "b": ["../x"], "c": ["/tmp/\0y"], "d": ["out"], "e": ["one", "two"]}
    tags = {f"{name}.jpg": own for name, own in tags.items()}
    act("sort", root, listed(root), to, tags)
    assert listed(to) == "_./a.jpg _._x/b.jpg _tmp__y/c.jpg"
    assert listed(root) == "d.jpg e.jpg f.jpg"


def test_what_is_set_aside_is_not_scanned_and_keeps_its_tags(tmp_path, other_disk):
    root, aside = tmp_path / "photos", tmp_path / "aside"
    put(root / "backup/a.png", save(root / "a.png"))
    with Library.open(root) as library:
        library.index()
        library.tag(root / "backup/a.png", "old")
        for folder, reason in ((tmp_path, "exists"), (other_disk / "new", "another file system")):
            with pytest.raises(TuiNavError, match=reason):
                act("set aside", root, "backup/a.png", folder)
        act("set aside", root, "backup/a.png", aside)
        assert (aside / "backup/a.png").exists()
        assert [index(it).images for it in (tmp_path, [tmp_path, aside], aside)] == [1, 1, 1]
        library.index()
        assert not library.find(filter="has:tag")
        undo(root)
        library.index()
        assert [it.tags for it in library.find()] == [(), ("old",)]
    assert not aside.exists()


def test_files_that_land_in_the_library_are_known_unread_unless_they_had_changed(library):
    root = library.root
    library.tag(root / "red/red0.png", "keep")
    save(root / "red/red1.png", "blue", seed=99)
    act("move", root, "red/red0.png red/red1.png", root / "moved")
    act("copy", root, "moved/red0.png", root / "copied")
    for folder, tags in (("moved", [("keep",)]), ("copied", [()])):
        with Library.open(root / folder) as unscanned:
            assert [it.tags for it in unscanned.find()] == tags


def test_one_run_at_a_time_and_a_newer_journal_is_refused(tmp_path):
    root = make(tmp_path / "from", "a.jpg b.jpg")
    act("move", root, "a.jpg", tmp_path / "to")
    journal = Journal(UserData())
    with journal.locked(), pytest.raises(TuiNavError, match="another tui-nav"):
        undo(root)
    path = next(journal.actions()).path
    path.write_text(path.read_text().replace('"version": 1', '"version": 2'))
    with pytest.raises(TuiNavError, match="newer"):
        act("move", root, "b.jpg", tmp_path / "to")
    assert listed(root) == "b.jpg"


def killed_at(step, work):
    """Do the work in a child that is killed after so many changes. Returns whether it was."""

    def count(frame, event, called, steps=itertools.count(1)):  # noqa: B008
        name = called.__name__ if event == "c_return" else frame.f_code.co_name
        is_change = event == "return" and name == "_rename_unless_taken"
        if (is_change or (event == "c_return" and name in CHANGES)) and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of idle threads
        child = os.fork()
    if not child:
        try:
            sys.setprofile(count)
            work()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


@pytest.mark.parametrize("phase", ["move", "undo"])
def test_a_kill_at_any_step_loses_and_doubles_nothing(tmp_path, target, phase):
    """Under KILLS=50 or more, it is killed at every step."""
    root = make(tmp_path / "from", "a.jpg a.xmp b.jpg sub/a.jpg")
    (root / "link.jpg").symlink_to("b.jpg")
    before = tree(root)

    def move():
        act("move", root, "a.jpg b.jpg link.jpg sub/a.jpg", target)

    def contents():
        return Counter(it[0] for it in tree(root, target).values() if isinstance(it, tuple))

    whole, kills = contents(), 0
    for step in itertools.count(1) if KILLS >= 50 else range(6, 6 + 3 * KILLS, 3):
        if phase == "undo":
            move()
        is_killed = killed_at(step, move if phase == "move" else lambda: undo(root))
        kills += is_killed
        assert contents() >= whole
        actions_in(root).recover()
        assert contents() == whole
        assert (root / "a.jpg").exists() == (root / "a.xmp").exists()
        assert [it.exists() for it in tree(root, target) if it.is_symlink()] == [True]
        undo(root)
        assert tree(root, target) == before
        if not is_killed:
            break
    assert kills
    print(kills, "kills")


def fill_up(root, disk):
    """The journal lies on the disk that runs full, and somebody else takes the last of it."""
    root, disk = Path(root), Path(disk)
    os.environ["TUI_NAV_DATA"] = str(disk / "data")
    before, filler = tree(root), disk / "filler"
    for verb in ("move", "copy"):
        planned, outcome = act(verb, root, listed(root), disk / "to")
        assert planned.lacking_bytes
        assert list(outcome.failed.values()) == ["no space left on device"]
        assert outcome.done
        assert outcome.untried
        kept = tree(root, disk / "to") if verb == "move" else tree(root)
        assert sorted(kept.values()) == sorted(before.values())
        with suppress(OSError):
            filler.write_bytes(bytes(1 << 20))
        with pytest.raises(TuiNavError, match="no space"):
            act("move", root, listed(root), root / "elsewhere")
        assert not undo(root).failed
        assert tree(root, disk / "to") == before
        filler.unlink()


def test_a_full_disk_loses_nothing(tmp_path):
    for number in range(20):
        put(tmp_path / f"from/{number}.jpg", bytes([number]) * 30_000)
    (tmp_path / "disk").mkdir()
    mount = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=256k none "$0" && "$@"']
    mount.append(tmp_path / "disk")
    if not shutil.which("unshare") or subprocess.run([*mount, "true"]).returncode:
        pytest.skip("needs a user namespace, to mount a small file system in")
    code = "import sys; from tests.test_actions import fill_up; fill_up(*sys.argv[1:])"
    command = [*mount, sys.executable, "-c", code, tmp_path / "from", tmp_path / "disk"]
    subprocess.run(command, cwd=Path(__file__).parents[1], check=True)
