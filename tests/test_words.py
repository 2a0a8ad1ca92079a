"""Words and the methods `subject` and `auto`, through the API and the commands."""

import json
import subprocess
import sys

import numpy as np
import pytest

from tests.photos import fill, names, save
from tui_nav import Library, TuiNavError
from tui_nav.library import subjects, words
from tui_nav.library.api import Query, likeliest
from tui_nav.model.towers import text_tower
from tui_nav.search import subject
from tui_nav.search.arrays import normalized
from tui_nav.search.promise import promising

DOG = "a dog on the grass"


def count_seen(folder):
    with Library.open(folder) as library:
        return len(library.collection.subjects.rows)


def cosines(library, phrase):
    images = names(library.find(limit=None))
    return dict(zip(images, library.vectors() @ text_tower()([phrase])[0], strict=True))


def methods(result):
    return {json.loads(line)["method"] for line in result.lines}


def test_words_rank_by_the_models_cosine_and_without_by_its_opposite(seen):
    fits = cosines(seen, DOG)
    best_first = sorted(fits, key=fits.get, reverse=True)
    assert names(seen.find(words=f"  {DOG.upper()} ", limit=None)) == best_first
    assert names(seen.find(without=DOG, limit=None)) == best_first[::-1]
    assert names(seen.find(words=" ", without=" , ")) == names(seen.find())


def test_each_unwanted_thing_lowers_the_images_that_show_it(seen):
    def scores(**terms):
        return {it.path.name: it.score for it in seen.find(words=DOG, limit=None, **terms)}

    plain, one, both = scores(), scores(without="sea"), scores(without="sea, sun")
    for before, after, phrase in ((plain, one, "sea"), (one, both, "sun")):
        fits = cosines(seen, phrase)
        assert min(fits, key=lambda it: after[it] / before[it]) == max(fits, key=fits.get)


def test_words_combine_with_the_other_terms(seen, photos):
    plain = names(seen.find(words=DOG, limit=None))
    assert names(seen.find(words=DOG, filter="blue")) == [it for it in plain if "blue" in it]
    key = seen.find(filter="red0")[0].key[:1]
    region = names(seen.find(region=key))
    assert names(seen.find(words=DOG, region=key)) == [it for it in plain if it in region]
    assert "green" in seen.find(words=DOG, colors="green")[0].path.name
    for method in ("auto", "look", "lab"):
        terms = {"like": photos / "red/red0.png", "method": method, "limit": None}
        with_words, alone = names(seen.find(words=DOG, **terms)), names(seen.find(**terms))
        assert with_words != alone
        assert sorted(with_words) == sorted(alone)
    assert seen.search(Query(words=DOG)).pyramid().size == 16
    with pytest.raises(TuiNavError, match="alone"):
        seen.find(words=DOG, shuffle=1)


def test_an_example_from_outside_finds_its_copy_by_subject(seen, tmp_path):
    [match, *_] = seen.find(save(tmp_path / "other.png", "red", 2), method="subject")
    assert (match.path.name, match.score) == ("red2.png", pytest.approx(1, abs=1e-3))


def test_a_shortlist_gives_the_same_best_matches(seen, photos, monkeypatch):
    terms = {"like": photos / "red/red0.png", "unlike": photos / "blue/blue0.png", "limit": 3}
    exact = names(seen.find(**terms))
    monkeypatch.setattr(subject, "SHORTLIST", 8)
    assert names(seen.find(**terms)) == exact


def test_commands_compute_only_the_subjects_that_pass_the_filter(command, photos, tiny_model):
    assert methods(command("find", photos, "--like", photos / "red/red0.png", "--json")) == {"look"}
    assert count_seen(photos) == 0
    found = command("find", photos, "--words", DOG, "--filter", "red", "--json")
    assert (len(found.lines), methods(found), count_seen(photos)) == (6, {"subject"}, 6)

    partial = command("find", photos, "--words", DOG, "--no-refresh")
    assert (len(partial.lines), count_seen(photos)) == (6, 6)
    assert "6 of 24 images have a subject" in partial.err

    by_subject = "find", photos, "--like", photos / "blue/blue0.png", "--method", "subject", "--all"
    partial = command(*by_subject, "--no-refresh")
    assert (len(partial.lines), count_seen(photos)) == (23, 6)
    assert all("blue" in line for line in partial.lines[:5])
    assert "ranked by look" in partial.err
    assert command(*by_subject).err == ""
    assert count_seen(photos) == 24


def test_auto_is_subject_from_nine_in_ten(command, seen, photos, monkeypatch):
    search = "find", photos, "--like", photos / "red/red0.png", "--json", "--all"
    for number in range(2):
        save(photos / f"new{number}.png", "red", 50 + number)
    with monkeypatch.context() as patch:
        patch.setattr(subjects, "FEW", 1)
        found = command(*search)
        assert (methods(found), len(found.lines), count_seen(photos)) == ({"subject"}, 25, 24)
        assert sum("new" in line for line in found.lines[:7]) == 2
        seen.index()
        assert len(seen.pyramid().paths) == 26
    command(*search)
    assert count_seen(photos) == 26
    fill(photos / "more", each=8)
    assert methods(command(*search)) == {"look"}


def test_a_subfolder_uses_the_subjects_of_its_parent(command, seen, photos):
    found = command("find", photos / "red", "--like", photos / "red/red0.png", "--json")
    assert methods(found) == {"subject"}


def test_subjects_serve_without_the_model(command, seen, photos, tmp_path, monkeypatch):
    monkeypatch.setenv("TUI_NAV_MODEL", str(tmp_path / "none"))
    for example, method in (
        (photos / "red/red0.png", "subject"),
        (save(tmp_path / "a.png"), "look"),
    ):
        assert methods(command("find", photos, "--like", example, "--json")) == {method}


@pytest.mark.parametrize(
    "terms", ["find --words a", "find --without a", "find --method subject", "--words a"]
)
def test_without_the_model_one_line_says_how_to_get_it(command, photos, terms):
    result = command(*terms.split(), photos)
    assert (result.status, result.out) == (2, b"")
    [line] = result.err.splitlines()
    assert "needs the model" in line


def test_a_search_without_the_model_loads_nothing_of_it(library, photos):
    script = f"""import sys, tui_nav
tui_nav.Library.open({str(photos)!r}).find({str(photos / "red/red0.png")!r})
print([it for it in ("onnxruntime", "simsimd", "tui_nav.model.towers") if it in sys.modules])"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@pytest.mark.parametrize(("least", "is_told"), [(0, False), (1.1, True)])
def test_the_nearest_are_printed_even_if_nothing_fits(
    command, seen, photos, monkeypatch, least, is_told
):
    monkeypatch.setattr(words, "LEAST_FIT", least)
    result = command("find", photos, "--words", DOG)
    assert (result.status, len(result.lines), "nothing fits" in result.err) == (0, 20, is_told)


def test_images_that_pass_the_filter_are_computed_first(library):
    results = library.search(Query(words=DOG, filter="red"))
    assert results.allowed[likeliest(results, library.collection.rows, 4)].tolist() == [True] * 4


def test_images_that_are_named_by_the_words_are_computed_first(library):
    results, rows = library.search(Query(words="a Yellow bus")), library.collection.rows
    chosen = likeliest(results, rows, 12)
    assert len(set(chosen)) == 12
    assert all("yellow" in it for it in library.collection.paths(chosen[:6]))


@pytest.mark.parametrize("count", [1000, 20_000])
@pytest.mark.parametrize("clue", ["look", "folder"])
def test_images_like_or_beside_the_best_are_computed_first(clue, count):
    random = np.random.default_rng(0)
    looks = normalized(random.standard_normal((count, 16), np.float32))
    fits = looks[:, 0] > 0.4 if clue == "look" else np.arange(count) // 50 == 7
    known, rows = np.arange(0, count, 10), np.flatnonzero(np.arange(count) % 10)
    scores = (0.1 + 0.6 * fits[known] + 0.02 * random.random(len(known))).astype(np.float32)
    assert fits[promising(looks, known, scores, rows, 16)].mean() > 10 * fits.mean()


def test_the_real_model_finds_things_in_any_language(real_model, shared_data):
    kinds = ["accordion", "airplane", "apple", "zebra"]
    with Library.open([shared_data / "things" / it for it in kinds]) as library:
        library.index()

        def first(count=4, **terms):
            return {match.path.parent.name for match in library.find(limit=count, **terms)}

        assert first(words="a musical instrument") == {"accordion"}
        assert first(words="ein Flugzeug") == {"airplane"}
        assert first(words="斑马") == {"zebra"}
        assert "zebra" not in first(8, without="a zebra")
        assert first(3, like=library.find(filter="zebra")[0]) == {"zebra"}
        assert not library.search(Query(words="an apple")).nothing_fits
        assert library.search(Query(words="a lighthouse in a storm")).nothing_fits
