"""Whole folders that are copies of others, and the room that can be freed."""

import json
import os
import shutil

from tests.photos import check, photo, put, save
from tui_nav.text import byte_size


def album(folder, *seeds):
    return [save(folder / f"{seed}.png", seed=seed) for seed in seeds]


def copied(root, **options):
    found = check(root, only="exact", **options).folders
    return {
        os.path.relpath(it.folder, root): (os.path.relpath(it.inside, root), it.images)
        for it in found
    }


def test_the_topmost_copy_is_one_finding_and_never_holds_a_best_copy(tmp_path, command):
    album(tmp_path / "photos/rome", 1, 2, 3)
    album(tmp_path / "photos/oslo", 4, 5)
    shutil.copytree(tmp_path / "photos", tmp_path / "backup/2020")
    shutil.copytree(tmp_path / "photos", tmp_path / "backup/2020/older")
    put(tmp_path / "backup/notes.txt", "mine")
    album(tmp_path / "left", 6, 7)
    shutil.copytree(tmp_path / "left", tmp_path / "right")
    album(tmp_path / "pets", 8, 9, 10)
    album(tmp_path / "pets/picks", 8, 9)
    album(tmp_path / "tmp/mixed", 1, 2, 11)
    album(tmp_path / "tmp/single", 3)
    assert copied(tmp_path) == {
        "backup": ("photos", 10),
        "right": ("left", 2),
        "pets/picks": ("pets", 2),
    }
    report = json.loads(command("check", tmp_path, "--json").out)
    first = {"folder": f"{tmp_path}/backup", "inside": f"{tmp_path}/photos", "images": 10}
    assert (report["folders"][0], len(report["duplicates"])) == (first, 9)
    summary = command("check", tmp_path, "--only", "exact").out.decode()
    assert "Copied folders: 3 folders, 14 spare copies" in summary
    assert "Exact duplicates: 3 groups, 3 spare copies" in summary
    assert "also holds 1 other file" in summary
    exact, folders = (
        set(command("check", tmp_path, "--only", it, "--paths").lines)
        for it in ("exact", "folders")
    )
    assert (len(exact), len(folders), folders < exact) == (17, 14, True)
    assert copied(tmp_path, keep=tmp_path / "right")["left"] == ("right", 2)


def test_a_picture_left_out_counts_unless_it_was_copied_too(tmp_path, command, monkeypatch):
    for folder in "photos", "backup":
        album(tmp_path / folder, 1, 2)
    monkeypatch.chdir(tmp_path)
    done = command("check", "backup", "--keep", "photos", "--only", "exact", "--json")
    assert json.loads(done.out)["folders"] == [
        {"folder": "backup", "inside": "photos", "images": 2}
    ]
    own = save(tmp_path / "backup/own.gif")
    assert copied(tmp_path, exclude="*.gif") == {}
    assert not check(sorted(tmp_path.glob("*/*.png")), only="exact").folders
    put(tmp_path / "photos/own.gif", own)
    put(tmp_path / "backup/cut.jpg", b"")
    assert copied(tmp_path, exclude="*.gif") == {"backup": ("photos", 2)}


def test_smaller_copies_make_a_copied_folder_but_edits_do_not(tmp_path):
    for seed in 1, 2:
        put(tmp_path / f"full/{seed}.jpg", photo(seed), quality=95)
        put(tmp_path / f"edits/{seed}.png", photo(seed).rotate(180))
        put(tmp_path / f"web/{seed}.jpg", photo(seed), quality=40)
    findings = check(tmp_path, only="folders")
    assert [(it.folder.name, it.inside.name) for it in findings.folders] == [("web", "full")]
    assert findings.at_fault("folders") == sorted(tmp_path.glob("web/*"))


def test_room_counts_each_file_once_and_only_if_all_its_links_go(tmp_path, command):
    root = tmp_path / "photos"
    album(root, 1, 2)
    album(tmp_path / "test", 1)
    leaked, linked = album(root / "backup", 1, 2)
    os.link(linked, tmp_path / "elsewhere.png")
    assert check(root).room() == leaked.stat().st_size
    os.link(leaked, root / "backup/again.png")
    assert check(root).room() == leaked.stat().st_size
    room = 2 * leaked.stat().st_size
    assert check(root, tmp_path / "test").room() == room
    summary = command("check", root, "--against", tmp_path / "test").out.decode()
    assert f"{byte_size(room)} can be freed" in summary


def test_snapshots_that_share_their_files_are_listed_all_at_once(tmp_path):
    pictures = [put(tmp_path / f"rome/{it}.jpg", photo(it), quality=95) for it in range(2)]
    spares = [put(tmp_path / "backup/0/0.jpg", pictures[0])]
    spares += [put(tmp_path / "backup/0/1.jpg", photo(1), quality=40)]
    for day in "12":
        shutil.copytree(tmp_path / "backup/0", tmp_path / "backup" / day, copy_function=os.link)
    findings = check(tmp_path, only="duplicates")
    assert sorted(findings.at_fault("exact", "near")) == sorted(tmp_path.glob("backup/*/*"))
    assert [(it.folder.name, it.images) for it in findings.folders] == [("backup", 6)]
    room = sum(it.stat().st_size for it in spares)
    assert findings.room() == sum(it.spare_bytes for it in findings.duplicates) == room
