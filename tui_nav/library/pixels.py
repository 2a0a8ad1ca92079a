"""The pixels of a library's images, at the least cost for the size that is wanted."""

from pathlib import Path

from PIL.Image import Image

from tui_nav.catalog.store import Catalog
from tui_nav.errors import CatalogError, UnreadableFileError
from tui_nav.imaging.decode import Picture, decode
from tui_nav.imaging.display import THUMBNAIL_EDGE, flatten, open_thumbnail
from tui_nav.imaging.files import read_file
from tui_nav.imaging.preview import HEAD_BYTES, embedded_preview
from tui_nav.library.entry import Entry
from tui_nav.library.refresh.run import PROVISIONAL

STRETCH = 1.35  # a stored thumbnail still looks sharp when enlarged so much


def original(path: Path, edge: int | None) -> Picture:
    return decode(read_file(path)[0], edge)


def thumbnail(catalog: Catalog, image: Entry | Path, box: tuple[int, int]) -> Image:
    """An RGB image with enough pixels to fill the box."""
    if isinstance(image, Path):
        return flatten(original(image, max(box)).image)
    scale = min(box[0] / image.width, box[1] / image.height)
    edge = max(1, round(max(image.width, image.height) * scale))
    if edge <= THUMBNAIL_EDGE * STRETCH and (ready := _ready_made(catalog, image)):
        return ready
    data, status = read_file(image.path)
    if status.st_size != image.bytes:
        raise UnreadableFileError("changed since it was indexed")
    return flatten(decode(data, edge).image)


def _ready_made(catalog: Catalog, image: Entry) -> Image | None:
    if image.digest.startswith(PROVISIONAL):
        preview = embedded_preview(read_file(image.path, HEAD_BYTES)[0])
        return preview.image if preview else None
    try:
        stored = catalog.thumbnail(image.digest)
        return open_thumbnail(stored) if stored else None
    except (CatalogError, OSError, SyntaxError):  # a damaged copy; the original may still be there
        return None
