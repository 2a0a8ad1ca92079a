"""Convert pixels from their ICC profile to sRGB."""

from functools import lru_cache
from io import BytesIO
from itertools import product

from PIL import Image, ImageChops, ImageCms

_PROBE_COLORS = bytes(level for color in product(range(0, 256, 51), repeat=3) for level in color)
_UNNOTICED_LEVELS = 3


def to_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    """The image in sRGB. A damaged profile, or one for another kind of pixel, is ignored."""
    opaque_mode = image.mode.removesuffix("A")
    transform = _transform(profile, opaque_mode)
    if transform is None:
        return image
    if image.mode == opaque_mode:
        return transform.apply(image)
    converted = transform.apply(image.convert(opaque_mode))
    converted.putalpha(image.getchannel("A"))
    return converted


def changes_colors(profile: bytes, mode: str) -> bool:
    """Whether pixels of this mode look any different for having the profile."""
    return _transform(profile, mode if mode in ("L", "CMYK") else "RGB") is not None


@lru_cache(maxsize=32)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    try:
        transform = ImageCms.buildTransform(
            ImageCms.ImageCmsProfile(BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
        )
    except (OSError, ValueError, ImageCms.PyCMSError):
        return None
    return transform if _has_effect(transform, mode) else None


def _has_effect(transform: ImageCms.ImageCmsTransform, mode: str) -> bool:
    """Most profiles are sRGB under one of many names, so they are known by their effect."""
    probe = Image.frombytes("RGB", (len(_PROBE_COLORS) // 3, 1), _PROBE_COLORS).convert(mode)
    change = ImageChops.difference(transform.apply(probe), probe.convert("RGB"))
    return max(change.tobytes()) > _UNNOTICED_LEVELS
