"""One file, opened for comparing. Each form of its pixels is made when it is first needed."""

from dataclasses import replace
from functools import cached_property
from io import BytesIO

import numpy as np
from PIL import Image, ImageStat
from PIL.JpegImagePlugin import JpegImageFile

from tui_nav.imaging.damage.jpeg import examine
from tui_nav.imaging.damage.jpeg_layout import Layout
from tui_nav.imaging.decode import Picture, read_raster
from tui_nav.imaging.display import flatten
from tui_nav.imaging.extras import Extra, extras
from tui_nav.imaging.picture import LOSSLESS
from tui_nav.imaging.raster import TURNS, Raster, finish, reduction
from tui_nav.imaging.srgb import changes_colors
from tui_nav.library.check.near.derivation import Encoded

COMPARED_EDGE = 1500  # or up to twice that, so that small print on a page stays legible
MOST_WHOLE_PIXELS = 60_000_000  # a larger picture is only ever compared reduced
MOST_SRGB_BYTES = 100_000  # a larger profile holds something, even if it changes no color


class Decoded:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.raster = read_raster(data, COMPARED_EDGE)
        self.is_lossless = self.raster.quality == LOSSLESS
        self.pixels = self.raster.size[0] * self.raster.size[1]
        self.is_huge = self.pixels > MOST_WHOLE_PIXELS
        profile = self.raster.image.info.get("icc_profile")
        is_notable = isinstance(profile, bytes) and changes_colors(profile, self.raster.image.mode)
        self.profile = profile if is_notable else None
        """Its color profile, unless that amounts to sRGB."""
        self._pictures: dict[tuple[bool, bool], Picture] = {}

    @cached_property
    def extras(self) -> frozenset[Extra]:
        profile = self.raster.image.info.get("icc_profile") or b""
        is_notable = self.profile or len(profile) > MOST_SRGB_BYTES
        own = {("color profile", profile)} if is_notable else set()
        return extras(self.data, self.raster) | own

    @cached_property
    def brightness(self) -> float:
        return ImageStat.Stat(self.picture(managed=False).image.convert("L")).mean[0]

    @cached_property
    def stored(self) -> Image.Image:
        """Every pixel with the values that the file gives it, upright."""
        turn = TURNS.get(self._whole.exif.orientation)
        return self._whole.image if turn is None else self._whole.image.transpose(turn)

    def picture(self, *, whole: bool = False, managed: bool = True) -> Picture:
        """Opaque. Unless `managed`, as a program shows it that ignores color profiles."""
        whole = whole and reduction(self.raster.size, COMPARED_EDGE) > 1
        key = whole, managed or not self.profile
        if key not in self._pictures:
            raster = self._whole if whole else self.raster
            if not key[1]:
                raster = replace(raster, image=raster.image.copy())
                del raster.image.info["icc_profile"]
            picture = finish(raster, None if whole else COMPARED_EDGE)
            self._pictures[key] = replace(picture, image=flatten(picture.image))
        return self._pictures[key]

    @cached_property
    def encoded(self) -> Encoded:
        """Only a JPEG tells its steps. Any other file is held to being free of loss."""
        if not self.has_steps:
            upright = self.picture(whole=True, managed=False).image
            return Encoded(upright, None, np.zeros(64, np.float32), 0)
        # Straight from the decoder, since the way through RGB clips strong colors.
        image = JpegImageFile(BytesIO(examine(Layout(self.data))))
        image.draft("YCbCr", None)
        steps, color_steps = (image.quantization[it[3]] for it in (image.layer[0], image.layer[-1]))
        turn = TURNS.get(self.raster.exif.orientation)
        return Encoded(image, turn, np.array(steps, np.float32), color_steps[0] / 16)

    @property
    def has_steps(self) -> bool:
        """Whether it is an ordinary JPEG, of lightness and color."""
        image = self.raster.image
        is_rgb = image.mode == "RGB" and image.info.get("adobe_transform") == 0
        return (
            self.raster.format == "JPEG"
            and bool(getattr(image, "quantization", None))
            and image.mode != "CMYK"
            and not is_rgb
        )

    @cached_property
    def _whole(self) -> Raster:
        is_reduced = self.raster.image.width * self.raster.image.height < self.pixels
        return read_raster(self.data, None) if is_reduced else self.raster
