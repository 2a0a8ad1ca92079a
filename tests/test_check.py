"""`Library.check` and `tui-nav check`: what is reported, and what is safe to remove."""

import json
import os
import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter

from benchmarks.duplicates_cases import EDITS, brightened, encoded, mask, page, scaled
from tests.photos import SAMPLES, check
from tui_nav import Library, TuiNavError
from tui_nav.cli import run
from tui_nav.library.check import judge

PHOTOS = sorted(SAMPLES.glob("[abd]*/*-01.jpg"))


@pytest.fixture
def folder(tmp_path):
    """Four different photos, named a to d."""
    (folder := tmp_path / "photos").mkdir()
    for name, photo in zip("abcd", PHOTOS, strict=False):
        shutil.copyfile(photo, folder / f"{name}.jpg")
    return folder


def write(stem, file):
    stem.parent.mkdir(exist_ok=True)
    (path := stem.with_suffix(file[0])).write_bytes(file[1])
    return path


def halve(photo, stem):
    return write(stem, EDITS["half size"](Image.open(photo)))


def copy(source, target, year=2030):
    target.parent.mkdir(exist_ok=True)
    shutil.copyfile(source, target)
    os.utime(target, (0, (year - 1970) * 365 * 86400))
    return target


def groups(findings):
    return [(it.kind, [path.stem for path in it.paths]) for it in findings.duplicates]


def forbid_workers(monkeypatch):
    monkeypatch.setattr(judge, "workers_for", lambda _: pytest.fail("pixels were compared"))


def test_the_samples_hold_three_exact_and_three_near_copies_and_nothing_else(samples):
    findings = samples.check()
    assert [it.kind for it in findings.duplicates] == ["exact"] * 3 + ["near"] * 3
    for group in findings.duplicates:
        first, second = sorted((path.stem for path in group.paths), key=len)
        assert second.startswith(first)
        assert group.spans_folders
    assert {(it.kind, it.path.parent.name) for it in findings.suspects} <= {("blurry", "bokeh")}


def test_the_best_copy_has_most_pixels_then_least_loss_then_is_oldest(folder):
    photo = Image.open(folder / "a.jpg")
    write(folder / "0-small", encoded(scaled(photo, 0.6), ".png"))
    write(folder / "1-rough", encoded(photo, quality=40))
    copy(folder / "b.jpg", folder / "b-but-older.jpg", year=2001)
    findings = check(folder)
    assert groups(findings) == [
        ("exact", ["b-but-older", "b"]),
        ("near", ["a", "1-rough", "0-small"]),
    ]
    assert not any(it.spans_folders for it in findings.duplicates)


def test_removing_what_is_listed_leaves_the_best_copy_of_each_picture(folder, capsysbinary):
    copy(folder / "a.jpg", folder / "a2.jpg", year=2090)
    copy(halve(folder / "a.jpg", folder / "small"), folder / "line\nbreak.jpg")
    assert run(["check", str(folder), "--only", "exact", "--only", "near", "-0"]) == 1
    for path in capsysbinary.readouterr().out.split(b"\0")[:-1]:
        os.remove(path)
    assert sorted(os.listdir(folder)) == ["a.jpg", "b.jpg", "c.jpg", "d.jpg"]


def test_a_best_copy_is_not_listed_for_being_a_suspect_too(folder):
    Image.new("RGB", (200, 200)).save(folder / "black.png")
    spare = copy(folder / "black.png", folder / "black2.png", year=2090)
    assert check(folder).at_fault("exact", "blank") == [spare]


def test_links_to_one_file_are_not_duplicates(folder):
    (folder / "soft.jpg").symlink_to("a.jpg")
    (folder / "hard.jpg").hardlink_to(folder / "a.jpg")
    assert not check(folder).duplicates


def test_a_file_behind_a_link_is_never_spare(folder):
    copy(folder / "a.jpg", folder / "a2.jpg")
    halve(folder / "a.jpg", folder / "small")
    for name in ("a", "a2", "small"):
        (folder / f"to-{name}.jpg").symlink_to(f"{name}.jpg")
    findings = check(folder)
    assert [len(it.paths) for it in findings.duplicates] == [2, 2]
    assert findings.at_fault("exact", "near") == []


def test_a_real_file_is_kept_before_a_link_to_elsewhere(folder, tmp_path):
    (folder / "0.jpg").symlink_to(copy(folder / "a.jpg", tmp_path / "outside.jpg", year=2001))
    assert groups(check(folder)) == [("exact", ["a", "0"])]


@pytest.mark.parametrize("was_checked", [False, True])
def test_a_file_that_changed_since_indexing_is_in_no_group(folder, was_checked):
    copy(folder / "a.jpg", folder / "a2.jpg", year=2090)
    halve(folder / "b.jpg", folder / "small")
    original = (folder / "b.jpg").read_bytes()
    with Library.open(folder) as library:
        library.index()
        if was_checked:
            assert len(library.check().duplicates) == 2
        (folder / "a.jpg").unlink()
        shutil.copyfile(folder / "c.jpg", folder / "b.jpg")
        assert not library.check().duplicates
    (folder / "b.jpg").write_bytes(original)  # no verdict on other bytes was kept for these
    assert groups(check(folder)) == [("near", ["b", "small"])]


def test_verdicts_are_remembered_by_content(folder, monkeypatch):
    halve(folder / "a.jpg", folder / "small")
    check(folder)
    forbid_workers(monkeypatch)
    assert groups(check(folder.rename(folder.with_name("moved")))) == [("near", ["a", "small"])]


def test_only_skips_the_work_that_is_not_asked_for(folder, monkeypatch):
    halve(folder / "a.jpg", folder / "small")
    copy(folder / "b.jpg", folder / "b2.jpg", year=2090)
    (folder / "empty.jpg").touch()
    forbid_workers(monkeypatch)
    findings = check(folder, only="Exact duplicates")
    assert (groups(findings), findings.broken) == ([("exact", ["b", "b2"])], [])


def test_a_check_can_be_stopped_and_run_again(folder):
    halve(folder / "a.jpg", folder / "small")
    with Library.open(folder) as library:
        library.index()
        steps = library.checking()
        assert any(progress.verb == "comparing" for progress in steps)
        next(steps)
        steps.close()
        assert groups(library.check()) == [("near", ["a", "small"])]


def test_animations_and_shots_taken_moments_apart_are_not_near_duplicates(folder):
    first, second = (Image.open(folder / name) for name in ("a.jpg", "b.jpg"))
    first.save(folder / "moving.png", save_all=True, append_images=[second.resize(first.size)])
    photo, exif = Image.open(folder / "c.jpg").copy(), Image.Exif()
    (folder / "c.jpg").unlink()
    for moment in "12":
        exif[0x132] = f"2020:01:01 10:00:0{moment}"
        photo.save(folder / f"burst{moment}.jpg", exif=exif)
    assert not check(folder).duplicates


def test_leaks_are_exact_or_near_twins_in_the_other_folder(folder, tmp_path):
    exact = copy(folder / "a.jpg", tmp_path / "test" / "same.jpg")
    near = halve(folder / "b.jpg", tmp_path / "test" / "small")
    halve(folder / "d.jpg", folder / "own-copy")
    (folder / "b2.jpg").symlink_to("b.jpg")
    leaks = check(folder, tmp_path / "test").leaks
    assert [(it.path.stem, it.twin) for it in leaks] == [("a", exact), ("b", near), ("b2", near)]


def test_overlapping_folders_never_make_twins_of_each_other(folder):
    inner = copy(folder / "a.jpg", folder / "test" / "a.jpg")
    copy(copy(PHOTOS[4], folder / "test" / "e.jpg"), folder / "test" / "e2.jpg")
    outer = folder / "a.jpg"
    assert [(it.path, it.twin) for it in check(folder, inner.parent).leaks] == [(outer, inner)]
    assert [(it.path, it.twin) for it in check(inner.parent, folder).leaks] == [(inner, outer)]


def test_a_leak_behind_a_link_of_the_other_folder_is_not_listed(folder, tmp_path):
    copy(folder / "a.jpg", tmp_path / "test" / "same.jpg")
    (tmp_path / "test" / "link.jpg").symlink_to(folder / "a.jpg")
    assert check(folder, tmp_path / "test").at_fault("leaks") == []


def test_each_kind_of_suspect_is_named_and_pages_masks_and_objects_are_none(folder):
    photo = Image.open(folder / "b.jpg")
    for kind, image in {
        "blank": Image.new("RGB", (300, 200), "teal"),
        "dark": brightened(photo, 0.1),
        "bright": photo.point(lambda level: 225 + level // 8),
        "blurry": photo.filter(ImageFilter.GaussianBlur(4)),
        "tiny": photo.resize((24, 16)),
        "shape": photo.resize((900, 90)),
    }.items():
        write(folder / kind, encoded(image))
    Image.open(folder / "c.jpg").save(folder / "suffix.jpg", "GIF")
    page((827, 1169), 14, "").crop((0, 50, 827, 1169)).save(folder / "page.png")
    mask().save(folder / "mask.png")
    for backdrop, edge in product(("white", "#f2f2f0", "black"), (30, 90)):
        shot = Image.new("RGB", (400, 300), backdrop)
        shot.paste(photo.resize((edge, edge)).point(lambda level: 110 + level // 2), (150, 100))
        shot.save(folder / f"object-{backdrop}-{edge}.jpg")
    suspects = check(folder, only="suspects").suspects
    kinds = ["blank", "dark", "bright", "blurry", "tiny", "shape", "suffix"]
    assert [(it.path.stem, it.kind) for it in suspects] == list(zip(kinds, kinds, strict=True))


@pytest.mark.parametrize(("sharp", "soft", "blurry"), [(0, 3, 3), (6, 6, 6), (0, 12, 0)])
def test_soft_pictures_are_blurry_unless_a_whole_library_is_so(tmp_path, sharp, soft, blurry):
    for number in range(sharp + soft):
        edge = 256 if number < sharp else 28
        grain = np.random.default_rng(number).integers(0, 256, (edge, edge), np.uint8)
        Image.fromarray(grain).resize((256, 256)).save(tmp_path / f"{number}.png")
    assert len(check(tmp_path, only="blurry").suspects) == blurry


def test_small_pictures_are_not_tiny_among_their_like(tmp_path):
    for photo in PHOTOS:
        Image.open(photo).resize((32, 32)).save(tmp_path / f"{photo.parent.name}.png")
    assert not check(tmp_path, only="tiny").suspects


def test_empty_and_identical_libraries(tmp_path, capsys):
    assert run(["check", str(tmp_path), "--against", str(tmp_path)]) == 2
    assert "no images" in capsys.readouterr().err
    for number in range(30):
        copy(PHOTOS[0], tmp_path / f"{number}.jpg")
    (group,) = check(tmp_path).duplicates
    assert (group.kind, len(group.paths), len(group.spares)) == ("exact", 30, 29)


def test_json_spells_paths_as_the_folders_were_typed(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder.parent)
    copy(folder / "a.jpg", folder / "cats" / "a.jpg", year=2090)
    copy(folder / "b.jpg", Path("test/b.jpg"))
    (folder / "page.jpg").write_text("<html>Not found</html>")
    assert run(["check", "photos", "--against", "test", "--json"]) == 1
    found = json.loads(capsys.readouterr().out)
    assert found["images"] == 5
    assert [it["path"] for it in found["broken"]] == ["photos/page.jpg"]
    assert found["duplicates"][0]["paths"] == ["photos/a.jpg", "photos/cats/a.jpg"]
    assert found["leaks"] == [
        {"path": "photos/b.jpg", "twin": "test/b.jpg", "kind": "exact", "score": 1}
    ]


def test_the_summary_is_short_and_names_the_next_step(folder, capsys):
    for number in range(30):
        (folder / f"\x1b[2J{number}.jpg").touch()
    copy(folder / "a.jpg", folder / "cats" / "a.jpg")
    assert run(["check", str(folder)]) == 1
    summary = capsys.readouterr().out
    assert len(summary.splitlines()) < 20
    assert "\x1b" not in summary
    for words in (
        "Broken files: 30",
        "27 more",
        "across subfolders",
        "--only broken,exact --paths",
    ):
        assert words in summary


def test_suspects_change_the_exit_status_only_when_asked_for(folder):
    Image.new("RGB", (200, 200)).save(folder / "black.png")
    statuses = [run(["check", str(folder), *it]) for it in ([], ["--only=blank"], ["--only=dark"])]
    assert statuses == [0, 1, 0]


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (["--paths"], "--only"),
        (["-0"], "--only"),
        (["--only", "leaks"], "--against"),
        (["--only", "ugly"], "blurry"),
    ],
)
def test_a_mistake_is_refused_with_its_remedy(folder, capsys, options, remedy):
    assert run(["check", str(folder), *options]) == 2
    printed = capsys.readouterr()
    assert not printed.out
    assert remedy in printed.err


def test_a_missing_other_folder_is_an_error(folder):
    with pytest.raises(TuiNavError, match="cannot open"):
        check(folder, folder / "nowhere")


def test_a_picture_squeezed_into_a_square_is_a_leak_but_no_spare(tmp_path):
    (tmp_path / "train").mkdir()
    (tmp_path / "test").mkdir()
    original = Path(__file__).parents[1] / "sample_data/sunsets/ember-10.jpg"
    shutil.copy(original, tmp_path / "train")
    with Image.open(original) as image:
        image.resize((224, 224)).save(tmp_path / "test/square.jpg")
    with Library.open(tmp_path / "train") as train, Library.open(tmp_path) as both:
        train.index(), both.index()
        assert [leak.twin.name for leak in train.check(tmp_path / "test").leaks] == ["square.jpg"]
        assert both.check().duplicates == []
