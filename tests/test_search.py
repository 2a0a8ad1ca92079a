import os
import random
import subprocess
import sys
from datetime import datetime

import numpy as np
import pytest
from PIL import Image

from tests.photos import COLORS, folders, names, picture, save
from tui_nav import Library, TuiNavError
from tui_nav.search import look
from tui_nav.search.palettes import MOODS


@pytest.mark.parametrize("method", ["look", "lab", "rgb"])
def test_an_example_finds_its_kind_and_is_left_out(library, photos, method):
    matches = library.find(like=[photos / "blue/blue0.png"], method=method, limit=None)
    assert folders(matches)[:5] == ["blue"] * 5
    assert len(matches) == 23
    assert [match.score for match in matches] == sorted((it.score for it in matches), reverse=True)


def test_an_example_is_left_out_however_its_path_is_spelled(library, photos, tmp_path, monkeypatch):
    (tmp_path / "link.png").symlink_to(photos / "red/red0.png")
    monkeypatch.chdir(photos / "blue")
    for spelling in ("../red/red0.png", tmp_path / "link.png"):
        found = names(library.find(like=spelling, limit=None))
        assert len(found) == 23
        assert "red0.png" not in found


def test_a_small_crop_from_outside_leads_to_its_original(samples, tmp_path):
    original = samples.find(filter="balloons", limit=4)[3].path
    with Image.open(original) as image:
        image.crop((30, 20, image.width - 50, image.height - 40)).reduce(2).save(
            tmp_path / "crop.jpg"
        )
    assert samples.find(like=[tmp_path / "crop.jpg"])[0].path == original


@pytest.mark.parametrize("method", ["look", "lab"])
def test_unliked_images_push_their_kind_down(library, photos, method):
    liked = [photos / "red/red0.png", photos / "blue/blue0.png"]
    unliked = [photos / "blue/blue1.png", photos / "blue/blue2.png"]

    def score(*unlike):
        return library.find(liked, unlike, filter="blue5", method=method)[0].score

    assert score(*unliked) < 0.9 * score()
    assert folders(library.find(unlike=unliked, method=method))[-4:] == ["blue"] * 4


def test_images_that_were_passed_over_count_a_little_against_their_kind(library, photos):
    liked = [photos / "red/red0.png", photos / "blue/blue0.png"]

    def score(**feedback):
        return library.find(liked, filter="blue5", **feedback)[0].score

    others = [photos / "blue/blue1.png", photos / "blue/blue2.png"]
    assert score() > score(passed_over=others) > score(unlike=others)


def test_the_shortlist_of_a_large_library_keeps_the_best_matches(samples, monkeypatch):
    liked, unliked = samples.find(filter="sunsets", limit=3), samples.find(filter="dunes", limit=2)
    exact = names(samples.find(liked, unliked, limit=10))
    monkeypatch.setattr(look, "SHORTLIST", 60)
    assert names(samples.find(liked, unliked, limit=10)) == exact


@pytest.mark.parametrize("color", COLORS)
def test_a_color_name_finds_that_color(library, color):
    assert folders(library.find(colors=[color], limit=6)) == [color] * 6


@pytest.mark.parametrize(
    "typed",
    ["Red", " RED ", "#d21e1e", "D21E1E", "#D22", "rgb(210, 30, 30)", "red:90%", "red : 90"],
)
def test_colors_are_understood_as_people_type_them(library, typed):
    assert folders(library.find(colors=[typed], limit=3)) == ["red"] * 3


def test_spellings_of_one_name_give_one_result(samples):
    for one, other in [("sky blue", "SkyBlue"), ("grey", "gray"), ("dark-green", "darkgreen")]:
        assert samples.find(colors=[one]) == samples.find(colors=[other])
    assert samples.find(colors=["red, sky blue:20"]) == samples.find(colors=["red", "skyblue:20"])


@pytest.mark.parametrize(
    ("colors", "message"),
    [
        ("gren", "green"),
        ("red:0", "no share"),
        ("red:70 blue:70", "140%"),
        ("warm", "mood"),
        ("", "unknown"),
    ],
)
def test_a_color_that_cannot_be_used_is_explained(samples, colors, message):
    with pytest.raises(TuiNavError, match=message):
        samples.find(colors=[colors])


def test_several_colors_must_all_be_there_near_their_shares(tmp_path):
    for percent in (0, 20, 50, 80, 100):
        image = Image.new("RGB", (100, 60), COLORS["blue"])
        image.paste(COLORS["red"], (0, 0, percent, 60))
        image.save(tmp_path / f"{percent}.png")
    with Library.open(tmp_path) as library:
        library.index()
        assert names(library.find(colors=["red", "blue"]))[0] == "50.png"
        assert set(names(library.find(colors=["red", "blue"]))[3:]) == {"0.png", "100.png"}
        assert names(library.find(colors=["red:20", "blue"]))[0] == "20.png"
        assert names(library.find(colors=["red:80"]))[0] == "80.png"


def test_hidden_pixels_count_for_nothing(tmp_path):
    image = Image.new("RGBA", (90, 90), (0, 255, 0, 0))
    image.paste((200, 20, 20, 255), (30, 30, 60, 60))
    image.save(tmp_path / "logo.png")
    save(tmp_path / "grass.png", "green")
    with Library.open(tmp_path) as library:
        library.index()
        logo = library.find(colors=["red"])[0]
        assert (logo.path.name, logo.score > 0.8) == ("logo.png", True)
        assert np.abs(np.subtract(list(bytes.fromhex(logo.color[1:])), (200, 20, 20))).max() <= 3


def test_moods_find_what_they_name(samples):
    def colors(mood):
        found = samples.find(mood=mood, limit=8)
        return np.array([list(bytes.fromhex(match.color[1:])) for match in found])

    assert (colors("warm") @ (1, 0, -1) > 40).all()
    assert (colors("cold") @ (1, 0, -1) < 0).all()
    levels = [np.mean(list(bytes.fromhex(it.color[1:]))) for it in samples.find(limit=None)]
    assert colors("dark").mean() < np.percentile(levels, 10)
    assert colors("bright").mean() > np.percentile(levels, 80)
    assert np.ptp(colors("monochrome"), axis=1).max() < 12
    assert len({samples.find(mood=mood, limit=1)[0].path for mood in MOODS}) > 8


def test_examples_colors_and_the_filter_combine(library, photos):
    liked = [photos / "red/red0.png", photos / "blue/blue0.png"]
    for color in ("red", "blue"):
        matches = library.find(liked, colors=[color], filter="!5", limit=4)
        assert set(names(matches)) == {f"{color}{number}.png" for number in range(1, 5)}


@pytest.fixture
def dated(tmp_path):
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "2019:06:30 23:59:59"
    picture(seed=1, size=(300, 200)).save(tmp_path / "Beach [1].jpg", exif=exif)
    old = save(tmp_path / "My Trip/Cafe\u0301.png", seed=2)
    os.utime(old, (0, datetime(2019, 8, 1, 0, 30).timestamp()))
    save(tmp_path / "thumbs/beach_100%.png", seed=3)
    with Library.open(tmp_path) as library:
        library.index()
        yield library


@pytest.mark.parametrize(
    ("text", "initials"),
    [
        ("beach", "Bb"),
        ("BEACH !thumbs", "B"),
        ("*.PNG", "Cb"),
        ("thumbs/*", "b"),
        ("b*.jpg", "B"),
        ("[1]", "B"),
        ("100%", "b"),
        ("h_1", "b"),
        ("café", "C"),
        ('"my trip"', "C"),
        ('!"my trip"', "Bb"),
        ("date:2019", "BC"),
        ("date:2019-06", "B"),
        ("date:2019-07..2019-08", "C"),
        ("date:..2019-06-30", "B"),
        ("!date:2019", "b"),
        ("width:300..", "B"),
        ("height:..199", "Cb"),
        ("size:1MB..", ""),
        ("size:..1,000k", "BCb"),
    ],
)
def test_the_filter_selects_by_path_date_and_size(dated, text, initials):
    assert "".join(name[0] for name in names(dated.find(filter=text))) == initials


@pytest.mark.parametrize("text", ["date:june", "date:2019-13", "width:9..1", "size:1,5MB", "date:"])
def test_a_range_that_makes_no_sense_is_refused(samples, text):
    with pytest.raises(TuiNavError):
        samples.find(filter=text)


def test_any_typed_text_is_understood_or_refused(samples):
    pieces = [
        *'!"*?[]():,.%#-\\ 0123459é\udcff',
        "..",
        "date:",
        "size:",
        "rgb",
        "hsl(",
        "red",
        "nan",
        "9999",
    ]
    chance, outcomes = random.Random(0), set()
    for _ in range(1500):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 7)))
        for query in ({"filter": text}, {"colors": [text]}):
            try:
                outcomes.add(all(np.isfinite(it.score) for it in samples.find(**query, limit=2)))
            except TuiNavError:
                outcomes.add("refused")
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize("count", [0, 1, 2, 5])
@pytest.mark.parametrize("identical", [False, True])
def test_a_tiny_library_answers_every_search(tmp_path, count, identical):
    (folder := tmp_path / "few").mkdir()
    for number in range(count):
        save(folder / f"{number}.png", seed=0 if identical else number)
    example = save(tmp_path / "outside.png", seed=0)
    with Library.open(folder) as library:
        library.index()
        for query in ({"like": example}, {"like": example, "method": "lab"}, {"mood": "warm"}):
            matches = library.find(**query)
            assert len(matches) == count
            assert np.isfinite([match.score for match in matches]).all()
        assert names(library.find(like=example))[:1] == ["0.png"][:count]
        assert len(library.hunt().screen()) == (min(count, 1) if identical else count)


def test_the_api_works_in_a_plain_script_without_textual(photos, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys\nfrom tui_nav import Library\nprint('once')\n"
        f"print(Library.open({str(photos)!r}).index().images, 'textual' in sys.modules)"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("once\n24 False\n", "")
