"""What `info` tells of a library, and the names of what pictures show."""

import json

import numpy as np
from PIL import Image

from tests.photos import picture, put, save
from tui_nav.browsing.views.similar import PyramidLevel
from tui_nav.library.api import Query
from tui_nav.library.vocabulary.naming import VECTORS
from tui_nav.library.vocabulary.words import WORDS
from tui_nav.search.subject import unit_vectors


def test_a_data_set_is_told_by_split_class_mode_and_size(tmp_path, command):
    data = tmp_path / "data"
    for number in range(24):
        save(data / "train" / f"class{number}" / "a.png", seed=number)
    save(data / "train/class7/upright.png", size=(48, 64))
    odd = save(data / "val/class7/odd.png", size=(60, 48))
    for mode in ("L", "P", "RGBA", "1"):
        put(data / "test/class3" / f"{mode}.png", picture().convert(mode))
    put(data / "test/class3/print.jpg", picture().convert("CMYK"))
    put(data / "deep.png", Image.fromarray(np.arange(48 * 64, dtype=np.uint16).reshape(48, 64)))

    info = json.loads(command("info", data, "--json").out)
    others = ["gray", "palette", "RGBA", "1-bit", "CMYK", "16-bit gray"]
    assert info["modes"] == {"RGB": 26, **dict.fromkeys(others, 1)}
    assert info["odd_sizes"] == [{"width": 60, "height": 48, "images": 1, "example": str(odd)}]
    of_one = [(split, counts["class7"]) for split, counts in info["splits"].items()]
    assert of_one == [("train", 2), ("val", 1), ("test", 0)]
    assert (info["subjects"], info["shows"]) == (0, {})

    lines = [" ".join(it.split()) for it in command("info", data).lines]
    table = ["class train val test all", "class3 1 0 5 6", "4 more 4 0 0 4", "all 25 1 5 31"]
    assert {*table, "and 1 image without a label", f"60×48 {odd}"} <= set(lines)


def test_without_one_usual_size_only_extremes_are_odd(tmp_path, command):
    for width, height in [*((60 + it, 50) for it in range(9)), (8, 8), (200, 20), (400, 300)]:
        save(tmp_path / str(2000 + width) / "a.png", size=(width, height))
    info = json.loads(command("info", tmp_path, "--json").out)
    assert [it["width"] for it in info["odd_sizes"]] == [200, 8, 400]
    assert info["splits"] == {}


def test_subjects_name_the_library_and_the_groups_of_its_survey(library, monkeypatch):
    """The pictures of each color are given the very vector of one phrase."""
    phrases = {"blue": "a beach", "green": "a dog", "red": "a cat", "yellow": "a receipt"}
    vectors = dict(zip((it.phrase for it in WORDS), np.load(VECTORS), strict=True))
    collection = library.collection
    subjects = np.array([vectors[phrases[it.path.parent.name]] for it in library.find(limit=None)])
    space = type(collection.subjects)(subjects, collection.alive, collection.vectors)
    monkeypatch.setitem(vars(collection), "subjects", space)
    library = library.at(collection)

    summary = library.summary()
    names = ["beaches", "dogs", "cats", "forms and receipts"]
    assert summary.shows == dict.fromkeys(names, 0.25)
    assert summary.themes == {"animals": 0.5, "landscapes": 0.25, "documents": 0.25}
    titles = {it.frame.title for it in PyramidLevel(Query(), 0, (), True).listing(library).slots}
    assert {name for it in titles for name in it.split(" · ")[1].split(", ")} == set(names)


def test_every_phrase_has_a_stored_vector():
    assert len(np.load(VECTORS)) == len({it.phrase for it in WORDS}) == len(WORDS)


def test_the_stored_vectors_are_what_the_model_reads(real_model):
    from tui_nav.model.towers import text_tower

    read = text_tower()([it.phrase for it in WORDS[::40]])
    assert (read * unit_vectors(np.load(VECTORS)[::40])).sum(axis=1).min() > 0.99
