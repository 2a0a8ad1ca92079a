"""Formats that are met less often, color without a profile, and names as they come."""

import json
import random
import struct
import unicodedata
from contextlib import suppress

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from tests.photos import index, listed, photo, picture, put
from tests.test_decoding import encode, quadrants, shows_quadrants
from tui_nav import Library
from tui_nav.errors import BrokenPictureError, UnsupportedPictureError
from tui_nav.imaging.decode import decode

PICTURE = quadrants()
CLEAR = Image.merge("RGBA", [*PICTURE.split(), Image.new("L", PICTURE.size)])


def psd(image, *, depth=8, packed=False, version=1, layers=0, resources=()):
    def section(content, width=4):
        return len(content).to_bytes(width) + content

    planes = np.moveaxis(np.atleast_3d(np.asarray(image)), 2, 0)
    planes = 255 - planes if image.mode == "CMYK" else planes
    if depth == 32:
        planes = ((planes / 255) ** 2.2).astype(">f4")
    rows = [
        it.tobytes()
        for it in np.concatenate(planes.repeat(1 + (depth == 16), 2), dtype=planes.dtype)
    ]
    if packed:
        pieces = ([row[at : at + 128] for at in range(0, len(row), 128)] for row in rows)
        rows = [b"".join(bytes([len(it) - 1]) + it for it in row) for row in pieces]
        rows = [*(len(it).to_bytes(2 * version) for it in rows), *rows]
    mode = {"RGB": 3, "RGBA": 3, "CMYK": 4}[image.mode]
    notes = (
        b"8BIM" + key.to_bytes(2) + b"\1a" + section(it) + bytes(len(it) % 2)
        for key, it in resources
    )
    return b"".join(
        [
            struct.pack(
                ">4sH6xHIIHH", b"8BPS", version, len(planes), *image.size[::-1], depth, mode
            ),
            section(b"") + section(b"".join(notes)),
            section(section(layers.to_bytes(2, signed=True), 4 * version), 4 * version),
            int(packed).to_bytes(2),
            *rows,
        ]
    )


def with_dxgi_format(dds, number):
    return (
        dds[:80]
        + b"\4\0\0\0DX10"
        + dds[88:128]
        + struct.pack("<5I", number, 3, 0, 1, 0)
        + dds[128:]
    )


NO_MERGED_PICTURE = 1057, b"\0\0\0\1\0"
SOUND = {
    "plain.tga": encode(PICTURE, "TGA"),
    "packed.tga": encode(PICTURE, "TGA", rle=True, orientation=1, id_section=b"a note"),
    "palette.tga": encode(PICTURE.quantize(), "TGA"),
    "unused alpha.tga": encode(CLEAR, "TGA"),
    "png.ico": encode(PICTURE, "ICO", sizes=[(16, 16), PICTURE.size]),
    "bmp.ico": encode(CLEAR, "ICO", sizes=[PICTURE.size], bitmap_format="bmp"),
    "a.qoi": encode(PICTURE, "QOI"),
    "plain.dds": encode(PICTURE, "DDS"),
    "blocks.dds": encode(PICTURE, "DDS", pixel_format="DXT5"),
    "srgb.dds": with_dxgi_format(encode(PICTURE, "DDS", pixel_format="DXT1"), 72),
    "bgra.dds": with_dxgi_format(encode(PICTURE.convert("RGBA"), "DDS"), 87),
    "plain.psd": psd(PICTURE),
    "16.psd": psd(PICTURE, depth=16, packed=True),
    "32.psd": psd(PICTURE, depth=32),
    "cmyk.psd": psd(PICTURE.convert("CMYK"), packed=True),
    "large.psb": psd(PICTURE, packed=True, version=2),
    "selection.psd": psd(CLEAR, layers=1),
    "thumbnail.psd": psd(
        Image.new("RGB", PICTURE.size),
        resources=[NO_MERGED_PICTURE, (1036, bytes(28) + encode(PICTURE, "JPEG", subsampling=0))],
    ),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_file_is_read_and_a_cut_one_is_broken(name):
    found = decode(SOUND[name], None)
    assert found.format == name[-3:].upper().replace("PSB", "PSD")
    assert found.image.mode == "RGB"
    assert shows_quadrants(found.image)
    with pytest.raises(BrokenPictureError):
        decode(SOUND[name][: len(SOUND[name]) * 2 // 3], None)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_flawed_headers_give_a_verdict():
    chance = random.Random(1)
    small = PICTURE.resize((8, 8))
    files = [encode(small, it) for it in ("TGA", "QOI", "DDS")] + [psd(small, packed=True)]
    for data in [*files, SOUND["bmp.ico"]] * 60:
        flawed = bytearray(data)
        flawed[chance.randrange(min(len(data), chance.choice([30, 130])))] = chance.randrange(40)
        with suppress(BrokenPictureError, UnsupportedPictureError):
            assert decode(bytes(flawed), 64).image.mode in ("RGB", "RGBA")


@pytest.mark.parametrize("format", ["TGA", "QOI"])
def test_a_photo_with_a_block_of_zeros_is_broken(format):
    data = encode(photo(1, (160, 120)), format)
    assert decode(data, 64).format == format
    with pytest.raises(BrokenPictureError, match="zeros"):
        decode(data[:8192] + bytes(4096) + data[12288:], 64)


def test_a_psd_is_transparent_if_its_layers_say_so():
    assert decode(psd(CLEAR, layers=-1), None).image.mode == "RGBA"


def test_check_lists_no_sound_file_of_these_formats(tmp_path):
    unread = {
        "float.dds": with_dxgi_format(SOUND["plain.dds"], 2),
        "layers only.psd": psd(PICTURE, resources=[NO_MERGED_PICTURE]),
        "cursor.ico": b"\0\0\2" + SOUND["bmp.ico"][3:],
    }
    for name, data in (SOUND | unread | {"export.jpg": encode(PICTURE, "JPEG")}).items():
        put(tmp_path / name, data)
    with Library.open(tmp_path) as library:
        assert {it.path.name for it in library.index().failed if not it.is_damaged} == set(unread)
        assert len(library) == len(SOUND) + 1
        groups = library.check(only=["duplicates"]).duplicates
        assert {it.name for group in groups for it in group.spares} <= {"export.jpg"}


# From linear sRGB.
TO_2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
TO_P3 = [[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]]


def pq(light):
    power = (light * 0.0203) ** 0.1593
    return ((0.8359 + 18.8516 * power) / (1 + 18.6875 * power)) ** 78.8438


def hlg(light):
    shown = light * 0.203
    scene = shown * (shown @ [0.2627, 0.678, 0.0593])[..., None] ** (-1 / 6)
    curve = 0.1788 * np.log((12 * scene).clip(min=1) - 0.2847) + 0.5599
    return np.where(scene < 1 / 12, np.sqrt(3 * scene), curve)


@pytest.mark.parametrize("format", ["HEIC", "AVIF"])
@pytest.mark.parametrize(
    ("primaries", "matrix", "transfer", "curve"),
    [
        (12, TO_P3, 13, lambda light: 1.055 * light ** (1 / 2.4) - 0.055),
        (9, TO_2020, 16, pq),
        (9, TO_2020, 18, hlg),
    ],
)
def test_color_without_a_profile_is_like_its_srgb_twin(format, primaries, matrix, transfer, curve):
    colors = np.array([[(220, 70, 60), (70, 190, 80)], [(80, 90, 210), (200, 200, 200)]])
    signal = curve(((colors / 255 + 0.055) / 1.055) ** 2.4 @ np.transpose(matrix))
    stored = Image.fromarray((signal * 255).round().astype(np.uint8)).resize((64, 64), 0)
    pillow_heif.register_heif_opener()
    data = encode(stored, format.replace("HEIC", "HEIF"), quality=95)
    at = data.index(b"colrnclx") + 8
    data = data[:at] + struct.pack(">HH", primaries, transfer) + data[at + 4 :]
    assert np.abs(np.asarray(decode(data, None).image)[16::32, 16::32] - colors).mean() < 5


def test_what_is_not_read_is_counted_by_suffix(tmp_path, command):
    for name in ("a.svg", "b.MOV", "c.mov", "notes.txt", "README", "a.jpg:Zone.Identifier"):
        put(tmp_path / name, "P1 is text")
    told = command("index", tmp_path, "--json")
    report = json.loads(told.out)
    assert (report["skipped"], report["skipped_by_suffix"]) == (3, {".mov": 2, ".svg": 1})
    assert (report["failed"], report["missing_extras"]) == ([], [])
    assert "skipped 3 files: 2 .mov, 1 .svg" in told.err
    (tmp_path / "a.svg").unlink()
    assert index(tmp_path).skipped == 2


def test_pictures_without_a_proper_suffix_are_known_by_their_content(tmp_path):
    read = {"f0012345", "b.jpg_large", "c.JPG?x=1.5", "d.png:orig", "e.jpg.1", "Mr. Smith"}
    left = {"a.jpg.part", "a.jpg_original", "a.jpg~", "a.thm", ".git/lfs/objects/0a1b"}
    for seed, name in enumerate(sorted(read | left)):
        put(tmp_path / name, encode(picture(seed=seed), "JPEG"))
    put(tmp_path / "Makefile", "all:")
    for images in (tmp_path, [it for it in tmp_path.rglob("*") if it.is_file()]):
        with Library.open(images, hidden=True) as library:
            report = library.index()
            assert {it.path.name for it in library.find()} == read
            assert (report.failed, report.skipped_by_suffix) == ([], {"": 1})


def test_such_a_picture_is_no_companion_of_its_namesake(tmp_path):
    put(tmp_path / "backup/a.jpg_large", put(tmp_path / "a.jpg", picture()))
    assert listed(tmp_path, "exact") == ["backup/a.jpg_large"]


@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_accents_match_however_they_are_spelled(tmp_path, command, monkeypatch, stored, typed):
    on_disk, word = (unicodedata.normalize(it, "Été") for it in (stored, typed))
    copy = put(tmp_path / "a.png", picture())
    kept = put(tmp_path / "backup" / on_disk / f"{on_disk}.png", copy)
    monkeypatch.chdir(tmp_path)

    def found(*arguments):
        return [tmp_path / it for it in command(*arguments).lines]

    for glob in (word, f"{word[:-2]}*", "?t?", f"backup/{word}/", f"{tmp_path}/backup/{word}"):
        assert found("find", ".", "--exclude", glob) == [copy]
    assert found("find", ".", "--filter", word) == [kept]
    assert found("find", f"backup/{word}") == [kept]
    assert found("find", ".", "--like", f"backup/{word}/{word}.png") == [copy]
    assert found("check", ".", "--paths", "--only", "exact", "--keep", f"backup/{word}") == [copy]


def test_a_list_may_hold_file_urls(tmp_path, command):
    paths = [put(tmp_path / it, picture()) for it in ("a b#1.png", "100%25 é.png", "c.png")]
    urls = [
        paths[0].as_uri(),
        paths[1].as_uri().replace("//", "//localhost", 1),
        f"file:{paths[2]}",
    ]
    with Library.open(urls) as library:
        assert library.index().images == 3
    told = command("find", "-", "--order", "name", stdin="\r\n".join(urls).encode())
    assert told.lines == sorted(map(str, paths))
