"""Matches as data, and the ways in which `find` chooses and arranges them."""

import copy
import dataclasses
import json
import os
import pickle
import random
import shutil
import time
from datetime import datetime

import pytest

from tests.photos import names, picture, save
from tui_nav import Library, Match, TuiNavError

DOCUMENTED = ["path", "score", "width", "height", "format", "bytes", "date", "color", "key"]
DOCUMENTED += ["camera", "lens", "iso", "exposure", "aperture", "focal_length", "gps", "tags"]


def test_a_match_is_a_dataclass_of_the_documented_fields(library):
    """pandas makes its rows with `asdict`."""
    match = library.find(colors="red")[0]
    fields = dataclasses.asdict(match)
    assert list(fields) == DOCUMENTED
    assert (fields["width"], fields["format"]) == (64, "PNG")
    assert Match(**fields) == match
    assert not hasattr(match, "colour")


def test_a_finding_is_a_dataclass_of_the_fields_of_its_json(photos, command):
    shutil.copytree(photos / "red", photos / "backup")
    save(photos / "blank.png", noise=0)
    (photos / "text.png").write_text("no picture")
    listed = json.loads(command("check", photos, "--against", photos / "red", "--json").out)
    with Library.open(photos) as library:
        findings = pickle.loads(pickle.dumps(library.check(photos / "red")))
    for name in ("broken", "duplicates", "folders", "leaks", "suspects"):
        assert list(dataclasses.asdict(getattr(findings, name)[0])) == list(listed[name][0])
    assert findings.room() > 0


@pytest.mark.parametrize(
    "clone",
    [copy.copy, copy.deepcopy, dataclasses.replace, lambda it: pickle.loads(pickle.dumps(it))],
)
def test_a_copy_of_a_match_is_small_and_serves_as_an_image(library, clone):
    matches = library.find(colors="red", limit=5)
    clones = list(map(clone, matches))
    assert set(clones) == set(matches)
    assert list(vars(clones[0])) == DOCUMENTED
    assert library.find(like=clones[0]) == library.find(like=matches[0])
    assert library.pyramid(clones).paths == library.pyramid(matches).paths
    assert library.thumbnail(clones[0]).mode == "RGB"


@pytest.mark.parametrize("ask", [Library.find, Library.vectors, Library.hunt, Library.pyramid])
def test_a_library_that_was_never_indexed_is_not_taken_for_empty(photos, ask):
    with Library.open(photos) as library, pytest.raises(TuiNavError, match=r"call index\(\)"):
        ask(library)


def test_a_thumbnail_is_made_from_any_spelling_of_any_file(library, tmp_path, monkeypatch):
    outside = save(tmp_path / "a.png", "blue")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for image in ("a.png", "~/a.png", outside, str(outside), "photos/blue/blue0.png"):
        red, _, blue = library.thumbnail(image).resize((1, 1)).getpixel((0, 0))
        assert blue > 2 * red
    with pytest.raises(TuiNavError, match="no such file"):
        library.thumbnail("b.png")


def test_an_order_arranges_the_best_matches_or_else_all_images(library):
    by_size = sorted((it.bytes for it in library.find(limit=None)), reverse=True)
    assert [it.bytes for it in library.find(order="size", limit=5)] == by_size[:5]
    best = library.find(colors="red", limit=6)
    assert library.find(colors="red", limit=6, order="name") == sorted(best, key=os.fspath)


@pytest.mark.parametrize("zone", ["CET-1CEST,M3.5.0,M10.5.0/3", "EST5EDT,M3.2.0,M11.1.0", "UTC0"])
def test_date_filter_and_order_agree_in_summer_and_winter(tmp_path, request, zone):
    request.addfinalizer(time.tzset)
    with pytest.MonkeyPatch.context() as patch, Library.open(tmp_path) as library:
        patch.setenv("TZ", zone)
        time.tzset()
        chance, dates = random.Random(0), {}
        days = [(3, 14), (3, 28), (7, 1), (10, 31), (11, 7)]  # the clocks change on four of them
        for number in range(60):
            moment = datetime(2021, *chance.choice(days)).timestamp() + chance.randint(-2, 5) * 1800
            path = save(tmp_path / f"{number}.png", seed=number, size=(8, 8))
            os.utime(path, (moment, moment))
            dates[path.name] = datetime.fromtimestamp(moment)
        library.index()
        found = library.find(order="date", limit=None)
        assert {it.path.name: it.date for it in found} == dates
        assert [it.date for it in found] == sorted(dates.values(), reverse=True)
        for day in {date.date() for date in dates.values()}:
            passing = names(library.find(filter=f"date:{day}", limit=None))
            assert set(passing) == {name for name, date in dates.items() if date.date() == day}


def test_contains_leaves_out_what_lacks_the_color(library, photos):
    street = picture((120, 120, 120), size=(100, 100), noise=2)
    street.paste((250, 20, 250), (0, 0, 30, 30))
    street.save(photos / "car.png")
    library.index()
    assert names(library.find(contains="magenta")) == ["car.png"]


def test_near_and_gray_rank_by_the_median_color(library, photos):
    for level in (30, 130, 230):
        save(photos / f"{level}.png", (level,) * 3, noise=0)
    library.index()
    assert {it.path.parent.name for it in library.find(near="#2850d2", limit=6)} == {"blue"}
    assert names(library.find(gray=200, limit=3)) == ["230.png", "130.png", "30.png"]
    assert names(library.find(gray=0, region="")) == ["30.png", "130.png", "230.png"]


def test_a_shuffle_holds_each_image_once_and_is_fixed_by_its_seed(library):
    drawn = names(library.find(shuffle=1, limit=None))
    assert sorted(drawn) == sorted(names(library.find(limit=None)))
    assert (
        drawn[:5] == names(library.find(shuffle=1, limit=5)) != names(library.find(shuffle=2))[:5]
    )


def test_unseen_first_puts_the_passed_over_behind_the_other_close_matches(library):
    seen = library.find(colors="red", limit=3)
    found = library.find(colors="red", passed_over=seen, unseen_first=True, limit=None)
    assert found[13:16] == seen
    assert library.find(colors="red", passed_over=seen, unseen_first=True, limit=4) == found[:4]


@pytest.mark.parametrize(
    "terms",
    [
        {"order": "hue"},
        {"near": "nocolor"},
        {"contains": "nocolor"},
        {"gray": 256},
        {"near": "red", "colors": "red"},
        {"shuffle": 0, "gray": 0},
    ],
)
def test_terms_that_make_no_sense_are_refused(library, terms):
    with pytest.raises(TuiNavError):
        library.find(**terms)
