"""The small preview that a camera stores at the head of a JPEG."""

from tui_nav.imaging.picture import Picture

HEAD_BYTES = 128 * 1024


def embedded_preview(head: bytes) -> Picture | None:
    """The preview as a provisional picture, or None if there is no usable one."""
    return None
