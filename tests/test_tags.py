"""Tags, and how they stay with their files."""

import json
import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.photos import listed, names, put, save
from tui_nav import Library, TuiNavError

pytestmark = pytest.mark.usefixtures("one_worker")


def tagged(folder):
    """As a new run finds them."""
    with Library.open(folder) as library:
        library.index()
        matches = library.find(limit=None)
        return {str(it.path.relative_to(folder)): " ".join(it.tags) for it in matches if it.tags}


def tag_each(folder, *files):
    """With the first letter of its name."""
    with Library.open(folder) as library:
        library.index()
        for file in files:
            library.tag(folder / file, os.path.basename(file)[0])


def test_tags_in_the_filter_the_matches_and_json(library, command):
    def passing(filter):
        return names(library.find(filter=filter))

    odd = "[b]'; DROP TABLE tags; \x1b[2J/../é"
    assert passing("tag:keep") == []
    library.tag(library.find(filter="red0"), "Keep")
    library.tag([library.root / "red/red0.png", library.root / "blue/blue1.png"], " two words ")
    library.tag(library.root / "green/green0.png", odd)
    assert passing("tag:keep") == passing("tag:#keep") == ["red0.png"]
    assert passing("tag:kee") == []
    assert passing('tag:"two words" !tag:KEEP') == ["blue1.png"]
    assert passing('tag:"keep,two words"') == ["blue1.png", "red0.png"]
    assert passing(f'tag:"{odd}"') == ["green0.png"]
    assert len(passing("!has:tag")) == len(library) - 3
    assert library.find(filter="red0")[0].tags == ("Keep", "two words")
    lines = command("find", library.root, "--filter", "green", "--json").lines
    assert [json.loads(it)["tags"] for it in lines[:2]] == [[odd], []]

    library.untag(library.find(), "two words")
    library.untag(library.root / "green/green0.png")
    assert tagged(library.root) == {"red/red0.png": "Keep"}
    for image, tag in (("red/red0.png", " "), ("red/red0.png", "x" * 300), ("none.png", "a")):
        with pytest.raises(TuiNavError):
            library.tag(library.root / image, tag)


def test_runs_at_the_same_time_lose_no_tag_and_see_each_other(library):
    def run(folder):
        with Library.open(library.root / folder) as other:
            for path in other.root.iterdir():
                other.tag(path, "seen")

    assert not library.find(filter="tag:seen")
    with ThreadPoolExecutor() as pool:
        list(pool.map(run, os.listdir(library.root)))
    assert len(library.find(filter="tag:seen")) == len(library)


def test_a_tag_follows_its_file_and_no_copy(tmp_path, other_disk, request):
    root = tmp_path / "photos"
    files = [f"{letter}.png" for letter in "abcdefghij"] + ["trip/k.png", "trip/l.png"]
    for seed, name in enumerate(files):
        save(root / name, seed=seed)
    for name in ("a.png", "f.png", "trip/k.png"):
        put(root / "backup" / name, root / name)
    os.link(root / "g.png", root / "hard.png")
    put(other_disk / "old/g.png", root / "g.png")
    tag_each(root, *files)

    (root / "a.png").rename(root / "moved.png")
    save(root / "a.png", seed=100)  # another picture takes the name
    save(root / "b.png", seed=101)  # edited in place
    save(root / "draft.png", seed=102).replace(root / "c.png")
    for old, new in (("d.png", "swap"), ("e.png", "d.png"), ("swap", "e.png")):
        (root / old).rename(root / new)
    shutil.move(root / "h.png", other_disk / "renamed.png")
    save(root / "i.png", seed=103).rename(root / "backup/i.png")  # edited, then moved
    put(root / "later.png", root / "j.png")
    for name in ("f.png", "g.png"):
        # Held open, or a copy might get its inode later on, and be this very file for all to see.
        request.addfinalizer((root / name).open("rb").close)
        (root / name).unlink()
    expected = {"moved.png": "a", "b.png": "b", "c.png": "c", "e.png": "d", "d.png": "e"}
    expected |= {"backup/i.png": "i", "trip/k.png": "k", "trip/l.png": "l"}
    assert tagged(root) == expected | {"j.png": "j"}
    assert tagged(other_disk) == {"renamed.png": "h"}

    (root / "j.png").unlink()
    save(root / "f.png", seed=104)  # long after that name was free
    assert tagged(root) == expected

    save(root / "draft.png", seed=105).replace(root / "trip/l.png")
    shutil.move(root, other_disk / "all")
    assert tagged(other_disk / "all") == expected
    shutil.move(other_disk / "all", root)
    assert tagged(root) == expected


def test_a_disk_that_was_away_keeps_its_tags(tmp_path):
    save(tmp_path / "card/a.png")
    tag_each(tmp_path / "card", "a.png")
    put(tmp_path / "laptop/a.png", tmp_path / "card/a.png")
    (tmp_path / "card").rename(tmp_path / "unplugged")
    tagged(tmp_path / "laptop")
    (tmp_path / "unplugged").rename(tmp_path / "card")
    assert tagged(tmp_path / "card") == {"a.png": "a"}


def test_a_file_has_the_same_tags_through_a_linked_folder(tmp_path):
    for seed, name in enumerate(("a.png", "b.png")):
        save(tmp_path / "real" / name, seed=seed)
    (tmp_path / "view").mkdir()
    (tmp_path / "view/linked").symlink_to("../real")
    tag_each(tmp_path / "real", "a.png")
    tag_each(tmp_path / "view", "linked/b.png")
    assert tagged(tmp_path / "real") == {"a.png": "a", "b.png": "b"}
    assert tagged(tmp_path / "view") == {"linked/a.png": "a", "linked/b.png": "b"}


def test_a_copy_is_no_spare_while_it_has_a_tag_of_its_own(library):
    root = library.root
    put(root / "copy.png", root / "red/red0.png")
    [spare] = listed(root, "exact")
    library.tag(root / spare, "keep")
    [other] = listed(root, "exact")
    assert other != spare
    library.tag(root / other, "print")
    assert listed(root, "exact") == []


def test_a_store_that_is_refused_stops_only_what_needs_tags(library, command):
    library.tag(library.find(limit=1), "keep")
    with closing(sqlite3.connect(library.user_data.path)) as db:
        db.execute("PRAGMA user_version = 99")
    assert len(command("find", library.root).lines) == len(library)
    assert "newer tui-nav" in command("find", library.root, "--filter", "tag:keep").err
