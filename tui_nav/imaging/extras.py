"""All that a file carries beside its pixels: dates, places, captions, embedded media.

What is not known to be an encoder's bookkeeping counts, so an unknown kind of data is never lost.
"""

import re
import struct
from collections.abc import Callable, Iterator, Mapping
from xml.etree import ElementTree

from PIL import Image
from PIL.ExifTags import IFD
from PIL.ExifTags import Base as Tag

from tui_nav.imaging.damage.jpeg_layout import APPLICATIONS, Layout
from tui_nav.imaging.damage.png import SIGNATURE, read_chunks
from tui_nav.imaging.exif import LABEL, XMP_LABEL
from tui_nav.imaging.raster import Raster

Extra = tuple[str, str | bytes]  # a name and its value

# Two files that disagree on one of these are two exposures.
SHOT_NAMES = frozenset(
    f"EXIF {tag}"
    for tag in (
        Tag.DateTimeOriginal.value,
        Tag.SubsecTimeOriginal.value,
        Tag.ExposureTime.value,
        Tag.ExposureBiasValue.value,
        Tag.FNumber.value,
        Tag.ISOSpeedRatings.value,
    )
)

_LAYOUT_TAG_NAMES = """NewSubfileType ImageWidth ImageLength BitsPerSample Compression FillOrder
    PhotometricInterpretation StripOffsets Orientation SamplesPerPixel RowsPerStrip StripByteCounts
    XResolution YResolution PlanarConfiguration ResolutionUnit PageNumber Software Predictor
    WhitePoint PrimaryChromaticities ColorMap TileWidth TileLength TileOffsets TileByteCounts
    ExtraSamples SampleFormat JPEGTables YCbCrSubSampling YCbCrPositioning ReferenceBlackWhite
    ExifOffset GPSInfo InterColorProfile ExifVersion ComponentsConfiguration FlashPixVersion
    ColorSpace ExifImageWidth ExifImageHeight ExifInteroperabilityOffset"""
_LAYOUT_TAGS = frozenset(Tag[name].value for name in _LAYOUT_TAG_NAMES.split())
_XMP_BOOKKEEPING = re.compile(r"\}(xmptk|about|CreatorTool|MetadataDate|InstanceID)\Z")
_JPEG_BOOKKEEPING = re.compile(rb"JFIF\0|JFXX\0|Adobe\0|ICC_PROFILE\0|CREATOR: gd-jpeg|Lavc\d")
_PNG_LAYOUT = re.compile(rb"IHDR|PLTE|IDAT|IEND|tRNS|cHRM|sRGB|iCCP|sBIT|bKGD|pHYs|tIME")
_PNG_BOOKKEEPING = re.compile(rb"(Software|date:(create|modify|timestamp))\0")
_WEBP_LAYOUT = b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ICCP"
_BMP_BITS_AT = 28
_USUAL_GAMMA = range(45_000, 46_000)
_GIF_BOOKKEEPING = "version", "background", "transparency", "duration", "loop"


def extras(data: bytes, raster: Raster) -> frozenset[Extra]:
    """Those that we can read. Only `is_fully_known` says that there are no others."""
    return frozenset(_READERS.get(raster.format, _in_pillows_info)(data, raster.image))


def is_fully_known(raster: Raster) -> bool:
    """A HEIC, for one, may hold depth maps and other pictures that its decoder does not show."""
    return raster.format in _READERS


def resolution(raster: Raster) -> tuple[float, ...] | None:
    """The size of a pixel, as of a scan or a micrograph, unless it is what programs fill in."""
    info = raster.image.info
    stated = info.get("dpi") or info.get("resolution") or (0,)
    found = tuple(float(f"{float(it):.3g}") for it in stated)
    return None if set(found) <= {0, 1, 72, 96} else found


def _in_jpeg(data: bytes, _: Image.Image) -> Iterator[Extra]:
    layout = Layout(data)
    for marker, content, *_rest in layout.header:
        if content.startswith(LABEL):
            yield from _in_exif(content)
        elif content.startswith(XMP_LABEL):
            yield from _in_xmp(content.removeprefix(XMP_LABEL))
        elif marker >= APPLICATIONS.start and not _JPEG_BOOKKEEPING.match(content):
            yield f"JPEG {marker}", content
    # The video of a motion photo, a gain map or a depth map follows the picture.
    scans = layout.scans()
    last = scans.segments[-1]
    rest = data[last.end + len(last.coded) :].lstrip(b"\xff")[1:]
    yield from _appended(rest if scans.is_closed else data[last.end :])


def _in_png(data: bytes, _: Image.Image) -> Iterator[Extra]:
    chunks = read_chunks(data)
    for kind, content, _is_sound in chunks:
        if kind == b"eXIf":
            yield from _in_exif(bytes(content))
        elif kind == b"gAMA" and int.from_bytes(content) in _USUAL_GAMMA:
            continue
        elif not _PNG_LAYOUT.match(kind) and not _PNG_BOOKKEEPING.match(content):
            yield f"PNG {kind!r}", bytes(content)
    yield from _appended(data[len(SIGNATURE) + sum(12 + len(it.body) for it in chunks) :])


def _in_webp(data: bytes, image: Image.Image) -> Iterator[Extra]:
    start, end = 12, min(8 + int.from_bytes(data[4:8], "little"), len(data))
    while start + 8 <= end:
        kind, length = struct.unpack_from("<4sI", data, start)
        if kind not in (*_WEBP_LAYOUT, b"EXIF", b"XMP "):
            yield f"WebP {kind!r}", data[start + 8 : start + 8 + length]
        start += 8 + length + length % 2
    yield from _in_pillows_info(data, image)
    yield from _appended(data[end:])


def _in_tiff(data: bytes, image: Image.Image) -> Iterator[Extra]:
    yield from _in_exif(data)
    if getattr(image, "n_frames", 2) > 1:  # as a slide's label; or Pillow could not read it at all
        yield "TIFF", data


def _in_gif(data: bytes, image: Image.Image) -> Iterator[Extra]:
    if set(image.info).difference(_GIF_BOOKKEEPING) or not data.endswith(b"\0;"):
        yield "GIF", data  # Pillow does not tell where comments and extensions lie


def _in_bmp(data: bytes, _: Image.Image) -> Iterator[Extra]:
    yield from _appended(data[int.from_bytes(data[2:6], "little") :])
    if data[_BMP_BITS_AT] == 32:  # Pillow passes over an alpha that the header does not announce
        yield "BMP", data


def _in_pillows_info(_: bytes, image: Image.Image) -> Iterator[Extra]:
    if block := image.info.get("exif"):
        yield from _in_exif(block)
    if packet := image.info.get("xmp"):
        yield from _in_xmp(packet)


def _in_exif(block: bytes) -> Iterator[Extra]:
    exif = Image.Exif()
    try:
        exif.load(block)
        tags, place = {**exif, **exif.get_ifd(IFD.Exif)}, exif.get_ifd(IFD.GPSInfo)
    except (SyntaxError, struct.error, OSError, ValueError, TypeError, KeyError):
        yield "EXIF", block
        return
    if tags.get(Tag.DateTime) and Tag.DateTimeOriginal in tags:
        del tags[Tag.DateTime]  # of the last saving; but without another, it is the date
    yield from _named("EXIF", {it: tags[it] for it in tags.keys() - _LAYOUT_TAGS})
    yield from _named("GPS", place)


def _named(kind: str, tags: Mapping[int, object]) -> Iterator[Extra]:
    for tag, value in tags.items():
        yield f"{kind} {tag}", str(value).rstrip("\0 ")


def _in_xmp(packet: bytes) -> Iterator[Extra]:
    try:
        root = ElementTree.fromstring(packet.strip(b"\0 \n"))
    except (ElementTree.ParseError, ValueError, LookupError):
        yield "XMP", packet
        return
    unvisited = [("XMP ", root)]
    while unvisited:
        path, element = unvisited.pop()
        values = {f"{path}{name}": value for name, value in element.items()}
        values[path] = (element.text or "").strip()
        yield from (it for it in values.items() if it[1] and not _XMP_BOOKKEEPING.search(it[0]))
        unvisited += ((f"{path}{child.tag}", child) for child in element)


def _appended(rest: bytes) -> Iterator[Extra]:
    if rest.strip(b"\0\xff\r\n"):
        yield "appended", rest


_READERS: dict[str, Callable[[bytes, Image.Image], Iterator[Extra]]] = {
    "JPEG": _in_jpeg,
    "PNG": _in_png,
    "WebP": _in_webp,
    "TIFF": _in_tiff,
    "GIF": _in_gif,
    "BMP": _in_bmp,
}
