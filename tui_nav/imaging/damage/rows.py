"""Uncompressed pixels, where zeros are as valid as any other value."""

import numpy as np

from tui_nav.imaging.damage.verdicts import doubtful, zeroed

_ROW_PADDING = 3
_LEAST_BYTES = 12
_DARK = 16


def check_rows(
    data: bytes, format: str, start: int, stride: int, rows: int, pixel_bytes: int
) -> None:
    """Raise if a photo stops in the middle of a row, and zeros follow for more than a row.

    A black border, a mask or an empty corner of a collage ends with a row, or where the row
    before it ends too.
    """
    end = start + stride * rows
    if not pixel_bytes or stride < 4 * _LEAST_BYTES or end > len(data):
        return
    run = bytes(stride + 1)
    if (stop := data.find(run, start, end)) >= 0:
        _check_step(data, format, start, stop, stride, pixel_bytes)
    if stop >= 0 and data.endswith(run, start, end):
        _check_step(data, format, start, len(data[:end].rstrip(b"\0")), stride, pixel_bytes)


def _check_step(
    data: bytes, format: str, start: int, stop: int, stride: int, pixel_bytes: int
) -> None:
    row, column = divmod(stop - start, stride)
    if row < 2 or not 0 < column <= stride - _LEAST_BYTES:
        return
    # The last two rows' worth of bytes. The second starts above the first of the zeros.
    before, last = np.frombuffer(data, np.uint8, 2 * stride, stop - 2 * stride).reshape(2, -1)
    above_zeros = last[: stride - column]
    is_photo = len(np.unique(last)) >= 16 and np.abs(last.astype(int) - before).mean() < 48
    if not is_photo or np.mean(last > 0) < 0.9 or np.median(above_zeros) <= _DARK:
        return
    # A photo that was turned by a hair has such a step too. But it fades into it, or has the same
    # border on its first rows, or the row before it also ends in black.
    ends = np.s_[-3 * pixel_bytes :]
    is_fading = last[ends].mean() < 0.6 * before[ends].mean()
    has_border = not any(data[start : start + stride])
    if is_fading or has_border or not above_zeros[-pixel_bytes - _ROW_PADDING :].any():
        return
    lost_channels = last[: -column % pixel_bytes]
    if lost_channels.size and (lost_channels > _DARK).all():
        raise zeroed(format)
    raise doubtful(format, "it turns black in the middle of a row")
