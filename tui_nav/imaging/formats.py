"""The formats that are read, and the file names that suggest them. Cheap to import."""

from functools import cache
from importlib.util import find_spec

# A format's place in this tuple is stored on disk: only append.
FORMATS: tuple[str, ...] = (
    "JPEG",
    "MPO",
    "PNG",
    "WebP",
    "GIF",
    "BMP",
    "TIFF",
    "AVIF",
    "HEIC",
    "PPM",
    "JPEG 2000",
    "JPEG XL",
    "RAW",
    "TGA",
    "ICO",
    "QOI",
    "DDS",
    "PSD",
)

_SUFFIXES_BY_FORMAT = {
    "JPEG": "jpg jpeg jpe jfif",
    "MPO": "mpo",
    "PNG": "png apng",
    "WebP": "webp",
    "GIF": "gif",
    "BMP": "bmp",
    "TIFF": "tif tiff",
    "AVIF": "avif",
    "HEIC": "heic heif hif",
    "PPM": "ppm pgm pbm pnm",
    "JPEG 2000": "jp2 j2k j2c jpf jpx",
    "JPEG XL": "jxl",
    "RAW": "3fr arw cr2 cr3 crw dcr dng erf iiq kdc mef mos mrw nef nrw orf pef raf rw2 rwl sr2 "
    "srf srw",
    "TGA": "tga targa",
    "ICO": "ico",
    "QOI": "qoi",
    "DDS": "dds",
    "PSD": "psd psb",
}

SUFFIXES: dict[str, str] = {
    f".{suffix}": name
    for name, suffixes in _SUFFIXES_BY_FORMAT.items()
    for suffix in suffixes.split()
}

# Files with these are counted, so that nobody takes a library for all that its folder holds.
_UNREAD_PICTURES = """svg svgz eps ai wmf emf cdr xcf kra ora afphoto pdn exr hdr pfm pam pcx pct
    pict sgi ras xbm xpm wbmp icns cur jxr wdp hdp jls jng mng bpg flif ktx ktx2 dcm dicom fits nii
    svs ndpi czi nd2 x3f gpr fff bay k25 jps insp heics avifs pcd psp"""
_VIDEOS = "mp4 m4v mov avi mkv webm wmv mpg mpeg mts m2ts 3gp 3g2 flv ogv vob mxf insv"
UNREAD_SUFFIXES = frozenset(f".{it}" for it in f"{_UNREAD_PICTURES} {_VIDEOS}".split())

_EXTRAS = {"RAW": ("raw", "rawpy"), "JPEG XL": ("jxl", "pillow_jxl")}

# A suffix and the content of another format that programs write under it on purpose.
_RELATIVES = {("JPEG", "MPO"), ("MPO", "JPEG"), ("HEIC", "AVIF"), ("RAW", "TIFF"), ("TIFF", "RAW")}


def missing_extra(suffix: str) -> str | None:
    """The extra that files with this suffix need, unless it is installed."""
    return missing_extra_for_format(SUFFIXES.get(suffix.lower(), ""))


@cache
def missing_extra_for_format(format: str) -> str | None:
    """The extra that this format needs, unless it is installed."""
    if format not in _EXTRAS:
        return None
    extra, module = _EXTRAS[format]
    return None if find_spec(module) else extra


def suffix_fits(suffix: str, format: str) -> bool:
    """Whether a file of this format may bear this suffix without misleading anyone."""
    promised = SUFFIXES.get(suffix.lower())
    return promised == format or (promised, format) in _RELATIVES
