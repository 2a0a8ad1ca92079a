"""Orders, and the search in paths, on many names for one small picture."""

import os
import random
import re
import unicodedata
from fnmatch import fnmatchcase

import pytest

from tests.photos import put, save
from tui_nav import Library, TuiNavError

BY_NAME = [
    "1.png",
    "02.png",
    "10.png",
    "a.png",
    "a (2).png",
    "a (10).png",
    "B.png",
    "éclair.png",
    "fig.png",
    "IMG_2.png",
    "img_9.png",
    "IMG_10.png",
    "day 2/z.png",
    "day 2/early/a.png",
    "day 2 later/a.png",
    "day 10/a.png",
]


def spread(folder, names):
    first = save(folder.parent / "picture.png")
    return [put(folder / name, first) for name in names]


def test_names_are_ordered_as_people_expect_and_arrivals_take_their_place(tmp_path):
    paths = spread(tmp_path / "photos", BY_NAME)
    late = [paths[2], paths[13]]
    for path in late:
        path.unlink()
    with Library.open(tmp_path / "photos") as library:
        library.index()
        for path in late:
            put(path, paths[0])
            library.index()
        assert library.collection.sorted_rows == len(paths) - 2
        assert [it.path for it in library.find(order="name", limit=None)] == paths
        assert [it.path for it in library.find(order="name", reverse=True, limit=2)] == paths[
            :-3:-1
        ]
        assert [str(it.path) for it in library.find(limit=None)] == sorted(map(str, paths))
        best = library.find(colors="red", limit=5)
        assert library.find(colors="red", limit=5, reverse=True) == best[::-1]
        with pytest.raises(TuiNavError, match="only a list"):
            library.find(order="list")


def test_a_list_keeps_its_own_order(tmp_path, command, monkeypatch):
    spread(tmp_path / "photos", BY_NAME)
    monkeypatch.chdir(tmp_path / "photos")

    def found(listed, *options):
        return command("find", "-", *options, stdin="\n".join(listed).encode()).lines

    listed = ["fig.png", "day 2", "./a.png", "day 2/early/a.png", "fig.png", "1.png"]
    expected = ["fig.png", "day 2/z.png", "./a.png", "day 2/early/a.png", "1.png"]
    assert found(listed, "--order", "list") == expected
    assert found(listed, "--order", "list", "--reverse", "-n", "2") == expected[:-3:-1]
    assert found(["B.png", "1.png"], "--order", "list") == ["B.png", "1.png"]
    refused = command("find", "--order", "list")
    assert refused.status == 2
    assert "needs a list" in refused.err


def test_texts_and_globs_find_what_fnmatch_finds(tmp_path, monkeypatch):
    monkeypatch.setattr("tui_nav.library.names.CHUNK_NAMES", 7)
    chance = random.Random(0)

    def word(letters, most):
        return "".join(chance.choices(letters, k=chance.randint(1, most)))

    def folded(text):
        return unicodedata.normalize("NFC", text).casefold()

    plain, odd = [*"aabB1"], ["é", "e\u0301", "ß", "猫", "[", "]"]
    if os.uname().sysname == "Linux":
        odd.append("\udcff")
    names = {
        "/".join(word(letters, 4) for _ in range(chance.randint(1, 3))) + ".png"
        for letters in [plain] * 40 + [plain + odd] * 20
    }
    spread(tmp_path / "photos", sorted(names))
    pieces = [*plain, *odd, *"***??//", "[ab]", "[!a]", "[é-猫]", ".png", "png"]
    with Library.open(tmp_path / "photos") as library:
        library.index()
        names = [str(it.path.relative_to(library.root)) for it in library.find(limit=None)]
        hits = 0
        for term in (word(pieces, 6) for _ in range(1500)):
            glob = f"*/{folded(term).lstrip('/')}" if re.search(r"[*?[]", term) else ""
            expected = [
                name
                for name in names
                if folded(term) in folded(name) or fnmatchcase(f"/{folded(name)}", glob)
            ]
            found = library.find(filter=term, limit=None)
            assert [os.fspath(it) for it in found] == [f"{library.root}/{it}" for it in expected], (
                term
            )
            hits += bool(expected)
        assert hits > 300
