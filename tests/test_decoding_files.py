"""Reading bytes, and what file names promise."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import PIL
import pytest

from tui_nav import imaging
from tui_nav.errors import PictureError, UnreadableFileError, UnsupportedPictureError
from tui_nav.imaging.files import read_file
from tui_nav.imaging.formats import FORMATS, SUFFIXES, suffix_fits


def test_bytes_come_with_their_status(tmp_path):
    path = tmp_path / "a.jpg"
    path.write_bytes(b"0123456789")
    data, status = read_file(os.fsencode(path))
    assert (data, status.st_mtime_ns) == (b"0123456789", path.stat().st_mtime_ns)
    head, status = read_file(path, limit=4)
    assert (head, status.st_size) == (b"0123", 10)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (os.mkfifo, "not a regular file"),
        (os.mkdir, "directory"),
        (lambda path: path.symlink_to("gone"), "a link to nothing"),
        (lambda path: None, "no such file"),
    ],
)
def test_what_is_not_a_file_is_refused_without_waiting(tmp_path, make, reason):
    make(tmp_path / "a.jpg")
    with pytest.raises(PictureError, match=reason):
        read_file(tmp_path / "a.jpg")


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    path = tmp_path / "huge.tif"
    path.touch()
    os.truncate(path, 1_500_000_000)
    with pytest.raises(UnsupportedPictureError, match="1,500 MB, past the limit of 1,000 MB"):
        read_file(path)


def test_a_file_that_grows_while_it_is_read_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "a.jpg"
    path.write_bytes(b"half")
    fstat = os.fstat

    def fstat_then_grow(descriptor):
        status = fstat(descriptor)
        path.write_bytes(b"half and the rest")
        return status

    monkeypatch.setattr(os, "fstat", fstat_then_grow)
    with pytest.raises(UnreadableFileError, match="changed while it was read"):
        read_file(path)


def test_a_suffix_fits_its_format_and_close_relatives():
    assert set(SUFFIXES.values()) == set(FORMATS)
    assert suffix_fits(".JPG", "JPEG")
    assert suffix_fits(".jpg", "MPO")
    assert not suffix_fits(".jpg", "GIF")


def run_python(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()


def test_a_missing_extra_is_named_by_suffix_and_by_content():
    lines = run_python(r"""
import sys
sys.modules.update(rawpy=None, pillow_jxl=None)
from tui_nav.errors import MissingExtraError
from tui_nav.imaging.decode import decode
from tui_nav.imaging.formats import missing_extra
print(missing_extra(".NEF"), missing_extra(".jxl"), missing_extra(".jpg"))
for data in (b"FUJIFILMCCD-RAW ", b"\xff\x0a\0\0"):
    try:
        decode(data, 256)
    except MissingExtraError as error:
        print(error.extra)
""")
    assert lines == ["raw jxl None", "raw", "jxl"]


def test_a_jpeg_loads_no_other_decoder():
    lines = run_python("""
import io, sys
import tui_nav.imaging.files, tui_nav.imaging.formats
print("PIL" in sys.modules)
from PIL import Image
from tui_nav.imaging.decode import decode
stored = io.BytesIO()
Image.new("RGB", (8, 8)).save(stored, "JPEG")
decode(stored.getvalue(), 256)
print({"tifffile", "rawpy", "pillow_heif", "pillow_jxl", "PIL.ImageCms"} & set(sys.modules))
""")
    assert lines == ["False", "set()"]


def private_names_of_others(tree):
    """Imported, taken from another object, or used in a subclass of an image file."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (*node.module.split("."), *(alias.name for alias in node.names))
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self":
            yield node.attr
        elif isinstance(node, ast.ClassDef) and "File" in "".join(map(ast.unparse, node.bases)):
            yield from re.findall(r"(?:self\.|def )(\w+)", ast.unparse(node))


def test_none_of_pillows_private_names_is_used():
    def sources(package):
        return [path.read_text() for path in Path(package.__file__).parent.rglob("*.py")]

    private = set(re.findall(r"(?:self\.|def |import )(_[a-zA-Z]\w*)", "".join(sources(PIL))))
    assert {"_new", "_imaging", "_im", "_size", "_read_dpi_from_exif"} <= private
    used = {name for text in sources(imaging) for name in private_names_of_others(ast.parse(text))}
    assert used & private == set()
