"""A near duplicate is a spare only if the kept file has all that it has.

The cases of a test share one library: each has a folder and a photo of its own.
"""

import struct
from itertools import product

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageCms, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps
from PIL.ExifTags import Base as Tag
from PIL.PngImagePlugin import PngInfo

from benchmarks import spares
from benchmarks.duplicates_cases import brightened, mask, noisy, scaled
from tests.photos import check, exif, listed, photo, put
from tui_nav.imaging.decode import decode

PHOTO = photo()
PLACE = {"GPSLatitude": (48.0, 8.0, 15.0)}


def opened(path):
    return decode(path.read_bytes(), None).image


def near_groups(folder):
    return [{it.name for it in group.paths} for group in check(folder, only="near").duplicates]


def cases(root, *choices):
    for number, case in enumerate(product(*choices)):
        yield root / " ".join(map(str, case)), photo(number), *case


def outcomes(root):
    """For each case's folder, the names in its near groups, and those that are listed."""
    findings = check(root)
    paths = [path for group in findings.duplicates for path in group.paths]
    spares = findings.at_fault("broken", "exact", "near")
    return {
        folder.name: tuple(
            [it.name for it in some if it.parent == folder] for some in (paths, spares)
        )
        for folder in root.iterdir()
    }


def assert_each(root, expected):
    found = outcomes(root)
    assert found
    assert found == dict.fromkeys(found, expected)


EXPORTS = [  # the original's suffix and quality, the export's, and its scale
    ("heic", 50, "jpg", 92, 1),
    ("heic", 50, "png", 0, 1),
    ("jpg", 75, "png", 0, 1),
    ("jpg", 75, "tif", 0, 1),
    ("jpg", 75, "webp", 95, 1),
    ("jpg", 75, "avif", 95, 1),
    ("jpg", 75, "jpg", 80, 1),
    ("jpg", 75, "jpg", 98, 1),
    ("jpg", 95, "jpg", 100, 1),
    ("webp", 70, "jpg", 95, 1),
    ("png", 0, "bmp", 0, 1),
    ("jpg", 75, "jpg", 95, 2),
    ("jpg", 95, "png", 0, 1.3),
    ("png", 0, "jpg", 90, 1.5),
    ("png", 0, "webp", 80, 2),
]


def test_an_original_is_never_the_spare_of_its_export(tmp_path):
    for folder, image, (suffix, quality, new_suffix, new_quality, scale) in cases(
        tmp_path, EXPORTS
    ):
        pixels = opened(put(folder / f"original.{suffix}", image, quality=quality))
        options = {"quality": new_quality} if new_quality else {}
        put(folder / f"export.{new_suffix}", scaled(pixels, scale), **options)
    for case, (grouped, spares_found) in outcomes(tmp_path).items():
        assert len(grouped) == 2, case
        assert not any(it.startswith("original") for it in spares_found), case


def test_an_enlargement_does_not_lead_and_a_small_copy_is_still_a_spare(tmp_path):
    for folder, image, how in cases(tmp_path, Image.Resampling):
        pixels = opened(put(folder / "original.jpg", image, quality=90))
        put(folder / "large.png", scaled(pixels, 1.5, how))
        put(folder / "small.jpg", pixels.reduce(2))
    assert_each(tmp_path, (["original.jpg", "large.png", "small.jpg"], ["small.jpg"]))


@pytest.mark.parametrize("bands", [1, 3])
def test_sixteen_bits_are_never_the_spare_of_eight(tmp_path, bands):
    shallow = np.asarray(PHOTO if bands == 3 else PHOTO.convert("L"))
    low_bits = np.random.default_rng(0).integers(0, 256, shallow.shape, np.uint16)
    tifffile.imwrite(tmp_path / "deep.tif", shallow * np.uint16(256) + low_bits)
    put(tmp_path / "shallow.png", Image.fromarray(shallow))
    assert near_groups(tmp_path) == [{"deep.tif", "shallow.png"}]
    assert "deep.tif" not in listed(tmp_path)


def with_segment(marker, body):
    return lambda data: data[:2] + struct.pack(">HH", marker, len(body) + 2) + body + data[2:]


XMP = (
    b'http://ns.adobe.com/xap/1.0/\0<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    b'<d xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="5"/></x:xmpmeta>'
)
EXTRAS = {
    "date": with_segment(0xFFE1, exif(DateTimeOriginal="2019:06:01 10:00:00")),
    "place": with_segment(0xFFE1, exif(place=PLACE)),
    "flawed EXIF": with_segment(0xFFE1, b"Exif\0\0XX, and a caption"),
    "rating": with_segment(0xFFE1, XMP),
    "caption": with_segment(0xFFED, b"Photoshop 3.0\x008BIM\4\4\0\0\0\0\0\x08\x1c\2\x78\0\3dog"),
    "comment": with_segment(0xFFFE, b"our first house"),
    "video": lambda data: data + b"\0\0\0\x18ftypmp42" + bytes(range(256)),
}


def test_of_two_with_the_same_pixels_the_poorer_is_the_spare(tmp_path):
    for folder, image, extra in cases(tmp_path, EXTRAS):
        plain = put(folder / "plain.jpg", image)
        put(folder / "rich.jpg", EXTRAS[extra](plain.read_bytes()))
    assert_each(tmp_path, (["rich.jpg", "plain.jpg"], ["plain.jpg"]))


def test_a_smaller_copy_that_is_richer_is_no_spare(tmp_path):
    for folder, image, extra in cases(tmp_path, EXTRAS):
        small = put(folder / "small.jpg", opened(put(folder / "a.jpg", image)).reduce(2))
        put(small, EXTRAS[extra](small.read_bytes()))
    assert_each(tmp_path, (["a.jpg", "small.jpg"], []))


def test_where_each_has_something_there_is_no_spare(tmp_path):
    plain = put(tmp_path / "a.jpg", PHOTO).read_bytes()
    put(tmp_path / "a.jpg", EXTRAS["date"](plain))
    put(tmp_path / "b.jpg", EXTRAS["place"](plain))
    assert (near_groups(tmp_path), listed(tmp_path)) == ([{"a.jpg", "b.jpg"}], [])


def test_text_transparency_and_companions_are_something_of_its_own(tmp_path):
    small, notes = opened(put(tmp_path / "a.jpg", PHOTO, quality=92)).reduce(2), PngInfo()
    notes.add_text("parameters", "a prompt", zip=True)
    put(tmp_path / "plain.png", small)
    put(tmp_path / "text.png", small, pnginfo=notes)
    put(tmp_path / "profile.png", small, icc_profile=bytes(200_000))
    put(tmp_path / "webp.webp", small, exif=exif(place=PLACE))
    put(tmp_path / "live.jpg", small)
    put(tmp_path / "live.MOV", "a video")
    (clear := small.convert("RGBA")).putpixel((0, 0), (*small.getpixel((0, 0)), 250))
    put(tmp_path / "clear.png", clear)
    assert listed(tmp_path) == ["plain.png"]


def test_the_same_pixels_make_no_spare_of_a_lossless_original_or_a_calibrated_scan(tmp_path):
    gray = photo(1).convert("L")
    put(tmp_path / "gray.png", gray), put(tmp_path / "gray.avif", gray, quality=100)
    put(tmp_path / "scan.tif", PHOTO, dpi=(600, 600))
    put(tmp_path / "described.tif", PHOTO, description="a scan")
    put(tmp_path / "lab.tif", lab := Image.frombytes("LAB", PHOTO.size, photo(2).tobytes()))
    put(tmp_path / "lab-packed.tif", lab, compression="tiff_lzw")
    findings = check(tmp_path)
    assert (len(findings.duplicates), findings.unchecked, findings.at_fault("near")) == (3, [], [])


def test_a_whole_file_is_never_the_spare_of_a_damaged_one(tmp_path):
    best = put(tmp_path / "cut.jpg", photo(size=(480, 360)), quality=98, progressive=True)
    put(tmp_path / "whole.jpg", opened(best), quality=80)
    data = best.read_bytes()
    for share in 0.3, 0.6, 0.9:
        put(best, data[: int(share * len(data))] + b"\xff\xd9")
        assert "whole.jpg" not in listed(tmp_path)


EDITS = {
    "mirrored": ImageOps.mirror,
    "turned": lambda it: it.transpose(Image.Transpose.ROTATE_90),
    "brightened": lambda it: brightened(it, 1.1),
    "barely darkened": lambda it: brightened(it, 0.97),
}


def test_an_edit_is_grouped_but_no_spare(tmp_path):
    for folder, image, edit, scale in cases(tmp_path, EDITS, [1, 0.5]):
        pixels = opened(put(folder / "a.jpg", image, quality=90))
        put(folder / "edit.jpg", scaled(EDITS[edit](pixels), scale), quality=90)
    assert_each(tmp_path, (["a.jpg", "edit.jpg"], []))


def stamped(image, text="12:04:13"):
    ImageDraw.Draw(image := image.copy()).text((20, 20), text, "#ccc", ImageFont.load_default(14))
    return image


CHANGES = {
    "one digit": lambda it: stamped(it, "12:04:18"),
    "saturation": lambda it: ImageEnhance.Color(stamped(it)).enhance(1.15),
    "another frame": lambda it: noisy(stamped(it), 4, np.random.default_rng(0)),
}


def test_a_lesser_file_with_something_else_in_it_is_no_spare(tmp_path):
    for folder, image, change, suffix, scale in cases(tmp_path, CHANGES, ["jpg", "webp"], [1, 0.5]):
        put(folder / "a.jpg", stamped(image), quality=95)
        put(folder / f"b.{suffix}", scaled(CHANGES[change](image), scale), quality=75)
    assert listed(tmp_path) == []


def test_an_original_is_not_the_spare_of_its_sharpened_or_grainy_version(tmp_path):
    pixels = opened(put(tmp_path / "a.jpg", PHOTO, quality=75))
    put(tmp_path / "sharp.png", pixels.filter(ImageFilter.UnsharpMask(1, 40, 0)))
    put(tmp_path / "grain.png", noisy(scaled(pixels, 2), 4, np.random.default_rng(0)))
    assert listed(tmp_path) == []


SERIES = {
    "hourly": lambda it: {
        "exif": exif(DateTimeOriginal=f"2020:01:01 1{it}:00:00"),
        "quality": 80 + 5 * it,
    },
    "burst": lambda it: {
        "exif": exif(DateTimeOriginal="2020:01:01 10:00:00", SubsecTimeOriginal=f"{it}0"),
        "quality": 80 + 5 * it,
    },
    "bracket": lambda it: {"exif": exif(ExposureTime=1 / (100 + 10 * it)), "quality": 80 + 5 * it},
    "undated": lambda _: {"quality": 85},
}


def test_separate_shots_of_a_still_scene_are_not_duplicates(tmp_path):
    random = np.random.default_rng(0)
    for folder, image, series, suffix in cases(tmp_path, SERIES, ["jpg", "png", "webp"]):
        for it in range(4):
            put(folder / f"{it}.{suffix}", noisy(image, 1, random), **SERIES[series](it))
    assert_each(tmp_path, ([], []))


def test_frames_are_not_duplicates_for_flickering_light_or_changing_quality(tmp_path):
    random = np.random.default_rng(0)
    for it in range(4):
        put(tmp_path / f"q{it}.jpg", noisy(photo(1), 3, random), quality=80 + 5 * it)
        put(tmp_path / f"{it}.jpg", noisy(brightened(PHOTO, 1 + it / 40), 2, random), quality=90)
    assert near_groups(tmp_path) == []


def test_masks_with_other_class_numbers_are_not_duplicates(tmp_path):
    numbers = [(1, 11), (2, 12), (41, 42), (149, 150), (300, 600)]
    for at, (folder, _, labels, scale) in enumerate(cases(tmp_path, numbers, [1, 0.5])):
        for label, by in zip(labels, (1, scale), strict=True):
            regions = np.asarray(scaled(mask(left=50 + 20 * at), by, Image.Resampling.NEAREST))
            values = ((regions == 2) * label).astype(np.uint8 if label < 256 else np.uint16)
            put(folder / f"{label}.png", Image.fromarray(values))
    assert_each(tmp_path, ([], []))


def test_rasters_that_only_look_alike_are_not_duplicates(tmp_path):
    first, second, third = (np.asarray(photo(it).convert("L")) for it in range(3))
    for it in 1, 2:
        tifffile.imwrite(tmp_path / f"height{it}.tif", first * np.float32(3.3**it))
        colors = np.asarray(photo(5)) * np.float32(3.3**it)
        tifffile.imwrite(tmp_path / f"light{it}.tif", colors, photometric="rgb")
        bands = np.dstack([second, *[third // it] * 5])
        tifffile.imwrite(tmp_path / f"bands{it}.tif", bands, planarconfig="contig", photometric=1)
        infrared = np.dstack([np.asarray(photo(6)), third // it])
        tifffile.imwrite(tmp_path / f"ir{it}.tif", infrared, photometric="rgb", extrasamples=[0])
    findings = check(tmp_path)
    assert (findings.images, findings.duplicates) == (8, [])


def test_a_plain_smaller_or_more_compressed_copy_is_a_spare(tmp_path):
    for folder, image, kind, width in cases(tmp_path, spares.COPIES, [240, 237]):
        part = image.crop((0, 0, width, width - 60))
        suffix, data = spares.COPIES[kind](
            opened(put(folder / "a.jpg", part, quality=92, exif=exif(place=PLACE)))
        )
        put(folder / f"copy{suffix}", data)
    for case, (grouped, spares_found) in outcomes(tmp_path).items():
        assert grouped == ["a.jpg", *spares_found] != ["a.jpg"], case


def test_a_copy_may_be_upright_by_its_tag_or_by_its_pixels(tmp_path):
    for folder, image, orientation in cases(tmp_path, range(1, 9)):
        (tags := Image.Exif())[Tag.Orientation] = orientation
        original = put(folder / "a.jpg", image, quality=92, exif=tags)
        put(folder / "tagged.jpg", Image.open(original).reduce(2), exif=tags)
        put(folder / "turned.jpg", opened(original), quality=50)
    copies = ["turned.jpg", "tagged.jpg"]
    assert_each(tmp_path, (["a.jpg", *copies], copies))


def test_a_copy_may_have_lost_or_applied_its_color_profile(tmp_path):
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    red, green = (profile.index(it) for it in (b"rXYZ", b"gXYZ"))
    profile[red], profile[green] = profile[green], profile[red]  # the two colors trade places
    original = put(tmp_path / "a.jpg", PHOTO, quality=92, icc_profile=bytes(profile))
    assert opened(original).tobytes() != Image.open(original).tobytes()
    put(tmp_path / "applied/a.jpg", original)
    put(tmp_path / "applied/b.jpg", opened(original).reduce(2))
    assert listed(tmp_path / "applied") == ["b.jpg"]
    put(tmp_path / "applied/b.jpg", Image.open(original).reduce(2))
    assert listed(tmp_path / "applied") == ["b.jpg"]


def test_real_originals_stay_and_their_plain_copies_go(shared_data, tmp_path):
    photos = sorted((shared_data / "things").rglob("*.jpg"))[::12]
    tally = spares.measure(photos, tmp_path)
    assert tally.originals_listed == []
    assert tally.share_of_copies_listed >= 0.93


def test_the_collected_faults_lose_no_original(shared_data):
    for folder, spare in {
        "heic-original-spare": ["IMG_1.jpg"],
        "gps-copy-spare": ["a.jpg"],
        "cut-progressive-best": ["cut.jpg"],
        "crop-border-mark": [],
    }.items():
        assert set(listed((shared_data / "faults" / folder).resolve())) <= set(spare)
