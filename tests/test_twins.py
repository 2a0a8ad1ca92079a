"""Twins, leaks that are twins, and the lists that are left without them."""

import json
import os
from collections import deque
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from benchmarks import twins_cases
from benchmarks.duplicates_cases import WORDS, noisy, page
from tests.photos import check, photo, put
from tui_nav import Library, TuiNavError
from tui_nav.library.check import judge
from tui_nav.library.check.matching.comparing import LEAST_SCORE, Candidate, compare
from tui_nav.library.check.matching.verdict import Verdict
from tui_nav.library.check.steps import checking
from tui_nav.search import neighbors
from tui_nav.search.arrays import normalized

EDITS = {edit.__name__: edit for edit in twins_cases.EDITS[:-1]} | {
    "mirrored crop": lambda it, chance: ImageOps.mirror(twins_cases.cropped(it, chance)),
    "turned crop": lambda it, _: it.crop((30, 20, 300, 200)).transpose(Image.Transpose.ROTATE_90),
    "gray": lambda it, _: ImageOps.autocontrast(it.convert("L").crop((0, 0, 310, 235))),
}


def scene(seed, size=(320, 240)):
    return photo(seed, size)


def stems(findings):
    return [[path.stem for path in group.paths] for group in findings.twins]


def test_edits_are_twins_and_never_spares(tmp_path, command, monkeypatch):
    for seed, (name, edit) in enumerate(EDITS.items()):
        put(tmp_path / f"p/whole {name}.jpg", scene(seed), quality=90)
        put(tmp_path / f"p/{name}.jpg", edit(scene(seed), Random(seed)), quality=90)
        put(tmp_path / f"p/other {seed}.jpg", scene(100 + seed))
    put(tmp_path / "p/copy of cropped.jpg", tmp_path / "p/cropped.jpg")
    put(tmp_path / "p/half.jpg", Image.open(tmp_path / "p/whole framed.jpg").reduce(2))

    done = command("check", tmp_path / "p", "--only", "twins", "--json")
    groups = json.loads(done.out)["twins"]
    found = [[Path(it).stem for it in group["paths"]] for group in groups]
    assert done.status == 1
    assert sorted(map(sorted, found)) == sorted(sorted([it, f"whole {it}"]) for it in EDITS)
    for name in "cropped", "framed", "squeezed", "turned crop", "gray":
        assert [f"whole {name}", name] in found
    scores = [group["score"] for group in groups]
    assert scores == sorted(scores, reverse=True)

    monkeypatch.setattr(judge, "workers_for", lambda _: pytest.fail("pixels were compared"))
    assert stems(check(tmp_path / "p")) == found
    refused = command("check", tmp_path / "p", "--only", "twins", "--paths")
    assert (refused.status, refused.out, "--unique" in refused.err) == (2, b"", True)
    for name in "copy of cropped.jpg", "half.jpg":
        (tmp_path / "p" / name).unlink()
    summary = command("check", tmp_path / "p")
    assert (summary.status, b"Twins: 8 groups" in summary.out) == (0, True)


def test_two_pictures_alone_can_be_twins(tmp_path):
    put(tmp_path / "p/a.jpg", scene(1))
    put(tmp_path / "p/b.jpg", scene(1).crop((60, 40, 320, 200)))
    assert stems(check(tmp_path / "p")) == [["a", "b"]]


@pytest.mark.parametrize("box", [(10, 8, 310, 232), (0, 40, 320, 240)], ids=["rim", "sky"])
def test_the_whole_leads_though_its_crop_lacks_little(tmp_path, box):
    whole = scene(1)
    whole.paste("skyblue", (0, 0, 320, 60))
    put(tmp_path / "p/whole.jpg", whole, quality=90)
    put(tmp_path / "p/crop.jpg", whole.crop(box), quality=90)
    assert stems(check(tmp_path / "p")) == [["whole", "crop"]]


def test_the_sharpest_frame_leads_a_burst_and_a_soft_one_is_a_suspect(tmp_path):
    wide, random = scene(3, (360, 260)), np.random.default_rng(0)
    ImageDraw.Draw(wide).text((60, 100), "Exit", "white", ImageFont.load_default(40))
    for number, blur in enumerate([0.6, 1.5, 0, 0.4]):
        frame = wide.crop((6 * number, 3 * number, 320 + 6 * number, 240 + 3 * number))
        frame = noisy(frame.filter(ImageFilter.GaussianBlur(blur)), 1, random)
        put(tmp_path / f"p/{number}.jpg", frame, quality=92)
    found = check(tmp_path / "p")
    assert stems(found) == [["2", "3", "0", "1"]]
    assert [(it.path.stem, it.note) for it in found.suspects] == [("1", "the softest of its twins")]


def test_small_steps_do_not_join_a_whole_pan_but_a_still_scene_is_one_group(tmp_path):
    strip = Image.new("RGB", (1200, 180))
    for place in range(5):
        strip.paste(photo(place), (240 * place, 0))
    for step in range(48):
        put(tmp_path / f"p/{step}.jpg", strip.crop((20 * step, 0, 20 * step + 240, 180)))
    random = np.random.default_rng(0)
    for number in range(30):
        left, top = random.integers(0, 40, 2).tolist()
        put(tmp_path / f"p/{100 + number}.jpg", scene(9).crop((left, top, left + 260, top + 190)))
    groups = sorted(sorted(map(int, it)) for it in stems(check(tmp_path / "p", only="twins")))
    assert groups[-1] == list(range(100, 130))
    assert sorted(step for group in groups[:-1] for step in group) == list(range(48))
    assert all(20 * (group[-1] - group[0]) < 2 * 240 for group in groups[:-1])


def test_one_layout_watermark_backdrop_or_digit_makes_no_twins(tmp_path):
    for number, total in enumerate(["Total due: 1,230.00", "Total due: 1,280.00", "Paid"]):
        put(tmp_path / f"p/invoice {number}.png", page((620, 800), 14, total))
    for number in range(3):
        put(tmp_path / f"p/marked {number}.jpg", twins_cases.watermarked(scene(number), Random(1)))
        backdrop, desktop = scene(7), scene(8, (640, 400))
        backdrop.paste(photo(20 + number, (150, 120)), (85, 60))
        put(tmp_path / f"p/product {number}.jpg", backdrop)
        (draw := ImageDraw.Draw(desktop)).rectangle((20, 20, 260, 180), "black")
        words = (" ".join(Random(number * line).sample(WORDS, 5)) for line in range(1, 11))
        draw.text((25, 25), "\n".join(words), "white", ImageFont.load_default(12))
        put(tmp_path / f"p/desktop {number}.png", desktop)
        digit = Image.new("L", (224, 224))
        font = ImageFont.load_default(170 + 15 * number)
        ImageDraw.Draw(digit).text((112, 112), "5", 255, font, "mm", stroke_width=2 + number)
        put(tmp_path / f"p/digit {number}.png", digit.rotate(5 * number, Image.Resampling.BICUBIC))
    assert check(tmp_path / "p").twins == []


def test_tiny_things_of_one_shape_are_no_twins(tmp_path):
    random = np.random.default_rng(0)
    shape = random.normal(128, 60, (10, 10))
    for number in range(4):
        thing = (shape + random.normal(0, 20, shape.shape)).clip(0, 255).astype(np.uint8)
        put(tmp_path / f"p/{number}.png", Image.fromarray(thing).resize((28, 28)))
    assert check(tmp_path / "p", only="twins").twins == []


@pytest.fixture
def data_set(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    train, test = Path("data/train"), Path("data/test")
    for seed, name in enumerate(["cat/a", "cat/b", "cat/c", "dog/d", "dog/e", "dog/f"]):
        put(train / f"{name}.jpg", scene(seed), quality=90)
    put(test / "cat/same.jpg", train / "cat/a.jpg")
    put(test / "cat/half.jpg", Image.open(train / "cat/b.jpg").reduce(2))
    put(test / "dog/crop.jpg", scene(2).crop((40, 30, 300, 220)))
    put(train / "cat/crop of d.jpg", scene(3).crop((0, 30, 260, 220)))
    put(train / "dog/half of e.jpg", Image.open(train / "dog/e.jpg").reduce(2))
    os.link(train / "dog/f.jpg", train / "dog/link to f.jpg")
    os.symlink("g.jpg", put(train / "dog/g.jpg", scene(6)).with_name("a link to g.jpg"))
    put(train / "dog/more of f.jpg", train / "dog/f.jpg")


@pytest.mark.usefixtures("data_set")
def test_leaks_include_twins_and_lists_can_be_cleaned_of_them(command):
    def kept(*options, folder="data/train"):
        done = command("find", folder, *options)
        assert done.status == 0
        return [Path(it).stem for it in done.lines], done.err

    asked = "check", "data/train", "--against", "data/test", "--only", "leaks"
    leaks = json.loads(command(*asked, "--json").out)["leaks"]
    found = [(Path(it["path"]).stem, Path(it["twin"]).stem, it["kind"]) for it in leaks]
    assert found == [("a", "same", "exact"), ("b", "half", "near"), ("c", "crop", "twin")]
    assert leaks[0]["score"] == 1 > leaks[2]["score"] > 0.9
    listed = command(*asked, "--paths")
    assert (listed.status, listed.lines) == (1, ["data/train/cat/a.jpg"])
    assert "--not-in" in listed.err

    names, said = kept("--not-in", "data/test", "--unique")
    assert names == ["d", "e", "f", "g"]
    for words in "3 images found in data/test", "5 images with a better", "cat and dog (2)":
        assert words in said
    assert kept("--unique", "--filter", "cat/")[0] == ["a", "b", "c", "crop of d"]
    assert kept("--not-in", "data/test", "--unique", folder="data")[0] == names
    with Library.open("data/train") as library:
        matches = library.find(unique=True, not_in=["data/test"], order="name", limit=2)
        assert [it.path.stem for it in matches] == ["d", "e"]
        with pytest.raises(TuiNavError, match="nothing to check against"):
            library.find(not_in=[])


@pytest.mark.usefixtures("data_set")
def test_a_list_that_could_not_be_cleaned_fully_says_so(command):
    os.symlink("unmounted/pictures", "data/test/more")
    done = command("find", "data/train", "--not-in", "data/test")
    assert (done.status, "not checked" in done.err) == (2, True)
    with Library.open("data/train") as library, pytest.raises(TuiNavError, match="not checked"):
        library.find(not_in="data/test")


@pytest.mark.parametrize("seed", range(3))
def test_neighbors_are_nearly_those_of_a_full_search(seed, monkeypatch):
    monkeypatch.setattr(neighbors, "CELL", 40)
    random = np.random.default_rng(seed)
    base = normalized(random.standard_normal((2000, 12), np.float32))
    base[:600] = normalized(base[0] + base[:600] / 50)  # a crowd, which overfills its cells
    queries = normalized(base[::3] + random.standard_normal((667, 12), np.float32) / 20)

    def search():
        found.append((yield from checking(neighbors.nearest(queries, base, 4), 1)))

    found = []
    deque(search())
    ((places, cosines),) = found
    every = queries @ base.T
    assert np.allclose(np.take_along_axis(every, places, 1), cosines, atol=1e-5)
    assert all(len(set(it)) == 4 for it in places.tolist())
    assert np.mean(cosines[:, 0] > every.max(axis=1) - 0.005) > 0.98


@pytest.mark.parametrize("thorough", [False, True])
def test_either_way_of_aligning_sees_through_a_mirror(thorough):
    whole = scene(0)
    part = ImageOps.mirror(whole.crop((50, 30, 300, 220)))
    first, second = (
        Candidate(it, it.width * it.height, lambda _, it=it: it) for it in (whole, part)
    )
    assert compare(first, second, thorough=thorough).score > 0.95


def test_pictures_of_any_size_and_kind_can_be_matched():
    random = np.random.default_rng(0)
    sources = scene(0), page((400, 300), 12, "end", 8), Image.new("RGB", (50, 50), "white")
    sides = 1, 2, 7, 20, 64, 200, 320
    found = 0
    for _ in range(120):
        source = sources[random.integers(len(sources))]
        sizes = random.choice(sides, (2, 2)).tolist()
        larger = partial(lambda whole, _: whole, source)
        first, second = (Candidate(source.resize(it), it[0] * it[1], larger) for it in sizes)
        verdict = compare(first, second, thorough=bool(random.integers(2)))
        assert Verdict.unpack(verdict.pack()) == pytest.approx(verdict, abs=1e-3)
        assert verdict.score == 0 or LEAST_SCORE <= verdict.score <= 1
        found += verdict.score > 0
    assert found
