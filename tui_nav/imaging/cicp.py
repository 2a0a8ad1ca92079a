"""Convert to sRGB from color that is described by code points (ITU-T H.273), not by a profile."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Light = NDArray[np.float64]

# The x and y of red, green and blue. White is D65, or is taken for it.
_SRGB = (0.64, 0.33), (0.30, 0.60), (0.15, 0.06)
_P3 = (0.68, 0.32), (0.265, 0.69), (0.15, 0.06)
_PRIMARIES = {9: ((0.708, 0.292), (0.17, 0.797), (0.131, 0.046)), 11: _P3, 12: _P3}
_WHITE = 0.3127, 0.3290
_PQ, _HLG = 16, 18
_GAMMAS = {5: 2.8, 8: 1.0, 17: 2.6}  # the curves of video are shown as sRGB's, as browsers do
_REFERENCE_NITS, _HLG_PEAK_NITS = 203, 1000  # of white paper and of the display (ITU-R BT.2408)
_KNEE = 0.85  # HDR light above this is squeezed into what is left up to white
_NODES = 52  # one for every fifth level


def cicp_to_srgb(image: Image.Image, primaries: int, transfer: int) -> Image.Image:
    if primaries not in _PRIMARIES and transfer not in (_PQ, _HLG, *_GAMMAS):
        return image
    return image.convert("RGBA" if "A" in image.mode else "RGB").filter(_table(primaries, transfer))


@lru_cache(maxsize=8)
def _table(primaries: int, transfer: int) -> ImageFilter.Color3DLUT:
    signal = np.indices((_NODES,) * 3).reshape(3, -1)[::-1].T / (_NODES - 1)  # red runs fastest
    to_xyz = _to_xyz(_PRIMARIES.get(primaries, _SRGB))
    light = _light(signal, transfer, luminance=to_xyz[1])
    light = (light @ np.linalg.solve(_to_xyz(_SRGB), to_xyz).T).clip(min=0)
    if transfer in (_PQ, _HLG):  # All channels are dimmed alike, which keeps the hue.
        peak = light.max(axis=1, keepdims=True).clip(min=_KNEE)
        light *= (_KNEE + (1 - _KNEE) * np.tanh((peak - _KNEE) / (1 - _KNEE))) / peak
    shown = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return ImageFilter.Color3DLUT(_NODES, shown.clip(max=1).astype(np.float32).ravel())


def _light(signal: Light, transfer: int, luminance: Light) -> Light:
    """Linear, with 1 for white paper."""
    if transfer == _PQ:
        root = signal ** (1 / 78.84375)
        share = (root - 0.8359375).clip(min=0) / (18.8515625 - 18.6875 * root)
        return np.asarray(share ** (1 / 0.1593017578125) * 10_000 / _REFERENCE_NITS)
    if transfer == _HLG:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        scene = np.where(signal <= 0.5, signal**2 / 3, bright)
        gain = (scene @ luminance)[:, None] ** 0.2
        return np.asarray(scene * gain * _HLG_PEAK_NITS / _REFERENCE_NITS)
    if transfer in _GAMMAS:
        return signal ** _GAMMAS[transfer]
    return np.where(signal < 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> Light:
    *colors, white = (np.array([x, y, 1 - x - y]) / y for x, y in (*primaries, _WHITE))
    columns = np.column_stack(colors)
    return np.asarray(columns * np.linalg.solve(columns, white))
