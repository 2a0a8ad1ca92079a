import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.photos import fill, save
from tests.terminal import FakeTerminal

ODD_NAMES = [
    "[b]x[/b]",
    'it\'s "so"',
    "100%_",
    "new\nline",
    "esc\x1b[31m",
    "写真",
    os.fsdecode(b"\xff\xfe"),
    "-dash",
]
TUI_NAV = [sys.executable, "-m", "tui_nav"]


@pytest.fixture
def here(photos, monkeypatch):
    monkeypatch.chdir(photos.parent)


@pytest.mark.usefixtures("here")
class TestFind:
    def test_it_prints_twenty_matches_or_without_a_query_every_image(self, command):
        assert len(command("find", "photos", "--color", "red").lines) == 20
        assert len(command("find", "photos", "--color", "red", "--all").lines) == 24
        assert len(command("find", "photos", "-n", "3").lines) == 3
        everything = command("find", "photos").lines
        assert (len(everything), everything) == (24, sorted(everything))

    @pytest.mark.parametrize("folder", ["photos", "photos/", "./photos", "photos/red/.."])
    def test_paths_begin_with_the_folder_as_it_was_typed(self, command, folder):
        assert command("find", folder).lines[0] == f"{folder.rstrip('/')}/blue/blue0.png"

    def test_json_has_the_documented_fields(self, command):
        result = command("find", "photos", "--like", "photos/red/red0.png", "--json", "-n", "1")
        match = json.loads(result.out)
        assert match.keys() == {
            "path",
            "width",
            "height",
            "format",
            "bytes",
            "date",
            "color",
            "key",
            *("camera", "lens", "iso", "exposure", "aperture", "focal_length", "gps", "tags"),
            "score",
            "method",
        }
        assert (match["width"], match["height"], match["format"]) == (64, 48, "PNG")
        assert match["bytes"] == os.path.getsize(match["path"])
        assert match["path"] in command("find", "photos", "--region", match["key"]).lines

    def test_no_refresh_uses_the_catalog_as_it_is(self, command, photos):
        assert command("find", "photos", "--no-refresh").status == 1
        command("index", "photos")
        save(photos / "new.png")
        assert len(command("find", "photos", "--no-refresh").lines) == 24
        assert len(command("find", "photos").lines) == 25

    def test_finding_nothing_has_status_one(self, command):
        result = command("find", "photos", "--filter", "zebra")
        assert (result.status, result.out) == (1, b"")

    def test_a_sheet_shows_the_matches_and_never_replaces_a_file(self, command):
        assert (
            command("find", "photos", "--color", "red", "-n", "1", "--sheet", "s.png").status == 0
        )
        with Image.open("s.png") as sheet:
            red, green, _ = sheet.getpixel((sheet.width // 2, sheet.height // 2))
        assert red > green + 100
        original = save(Path("kept.png")).read_bytes()
        assert command("find", "photos", "--sheet", "kept.png").status == 2
        assert Path("kept.png").read_bytes() == original


@pytest.mark.usefixtures("here")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("find nowhere", "no such file"),
        ("find photos/red/red0.png", "not a directory"),
        ("find photos --like gone.jpg", "gone.jpg"),
        ("find photos --like photos/red", "example"),
        ("find photos --color rde", "red"),
        ("find photos --mood sad", "warm"),
        ("find photos --method hsv", "lab"),
        ("find photos --colr red", "--colr"),
        ("find --colr red", "--colr"),
        ("find photos --json -0", "--json"),
        ("find photos -n -1", "-1"),
        ("index photos --jobs 0", "jobs"),
        ("index photos --scheduler nonsense://x", "scheduler"),
        ("forget", "FOLDER"),
        ("fnd photos", "did you mean find"),
        ("find photos dogs", "--words"),
        ("check photos more", "'more'"),
        ("check photos --against photos --exclude *.png", "no images"),
    ],
)
def test_an_error_is_one_line_that_names_the_cause(command, line, cause):
    result = command(*line.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, b"", 1)
    assert cause in result.err


def test_index_json_tells_a_nightly_job_what_changed(command, photos):
    (photos / "bad.jpg").write_text("not a picture")
    report = json.loads(command("index", photos, "--json").out)
    counts = {"images": 24, "added": 24, "changed": 0, "removed": 0, "decoded": 24, "skipped": 0}
    assert report.items() >= counts.items()
    assert [(it["path"], bool(it["reason"])) for it in report["failed"]] == [
        (f"{photos}/bad.jpg", True)
    ]


def test_info_describes_a_library_even_an_empty_one(command, photos, tmp_path):
    info = json.loads(command("info", photos, "--json").out)
    assert (info["images"], info["formats"], info["sizes"]["median"]) == (24, {"PNG": 24}, [64, 48])
    assert sum(map(sum, info["diagram"])) == 24
    assert os.environ["TUI_NAV_CACHE"] in command("info", photos).out.decode()
    (tmp_path / "empty").mkdir()
    assert command("info", tmp_path / "empty").lines[1].startswith("images   0")


@pytest.mark.usefixtures("here")
@pytest.mark.parametrize(
    "listing",
    [
        b"photos/red/red0.png\n./photos/blue/blue0.png\n",
        b"\xef\xbb\xbfphotos/red/red0.png\r\n\r\n./photos/blue/blue0.png",
        b"photos/red/red0.png\0./photos/blue/blue0.png\0photos/red/red0.png\0",
        b'"photos/red/red0.png" \n./photos/blue/blue0.png\n./photos/red/red0.png',
    ],
)
def test_a_list_on_standard_input_is_read_as_people_write_it(command, listing):
    result = command("find", "-", stdin=listing)
    assert (result.lines, result.err) == (["./photos/blue/blue0.png", "photos/red/red0.png"], "")


@pytest.mark.usefixtures("here")
def test_every_command_takes_a_list_and_reports_missing_files(command):
    listing = b"photos/red/red0.png\nphotos/gone.png\n"
    assert "photos/gone.png" in command("find", "-", stdin=listing).err
    assert (
        json.loads(command("index", "-", "--json", stdin=listing).out)["failed"][0]["path"]
        == "photos/gone.png"
    )
    assert json.loads(command("info", "-", "--json", stdin=listing).out)["images"] == 1
    assert (
        json.loads(command("check", "-", "--json", stdin=listing).out)["broken"][0]["path"]
        == "photos/gone.png"
    )
    assert command("forget", "-", stdin=listing).lines == ["forgot 1 file"]
    assert command("find", "-", stdin=b"").status == 1


@pytest.fixture
def odd(tmp_path):
    return [save(tmp_path / f"{name}.png", seed=seed) for seed, name in enumerate(ODD_NAMES)]


def test_odd_names_are_exact_bytes_in_a_pipe(command, odd, tmp_path):
    listing = command("find", tmp_path, "-0").out
    assert set(listing.split(b"\0")[:-1]) == set(map(os.fsencode, odd))
    assert command("find", "-", "-0", stdin=listing).out == listing
    assert {json.loads(line)["path"] for line in command("find", tmp_path, "--json").lines} == set(
        map(str, odd)
    )


@pytest.mark.usefixtures("odd")
@pytest.mark.parametrize("arguments", [["find"], []])
def test_odd_names_are_plain_text_on_a_terminal(tmp_path, arguments):
    with FakeTerminal([*TUI_NAV, *arguments, tmp_path], size=(160, 48)) as terminal:
        for shown in ("esc\\x1b[31m", "new\\nline", "\\xff\\xfe", "[b]x[/b]", "写"):
            terminal.wait_for(shown)
        assert b"esc\x1b[31m" not in terminal.output


def test_a_reader_that_stops_early_causes_no_noise(tmp_path):
    fill(tmp_path / ("long" * 50), each=150)
    line = f"{' '.join(TUI_NAV)} find {tmp_path} | head -1"
    done = subprocess.run(line, shell=True, capture_output=True)
    assert (done.stdout.count(b"\n"), done.stderr) == (1, b"")


def test_without_a_terminal_the_screens_point_to_find(photos):
    done = subprocess.run(
        [*TUI_NAV, photos], capture_output=True, text=True, start_new_session=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "tui-nav find" in done.stderr


def test_files_that_may_be_sound_are_never_listed_for_removal(command, tmp_path):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "annexed.jpg").symlink_to("not-fetched")
    (tmp_path / "huge.ppm").write_bytes(b"P6 17000 17000 255 ")
    result = command("check", tmp_path, "--only", "broken", "--paths")
    assert (result.status, result.lines) == (1, [f"{tmp_path}/empty.jpg"])
    assert "left out 2 files" in result.err
