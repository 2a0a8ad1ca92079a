"""Our quantizer beside Pillow's and libimagequant (the extra `bench`), on thumbnails.

python -m benchmarks.palettes FOLDER
"""

import argparse
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

from benchmarks.pictures import pictures_in
from benchmarks.scratch import scratch
from tui_nav import Library
from tui_nav.graphics.fitted import THUMBNAIL_COLORS
from tui_nav.graphics.palette import quantize

SIZE, COLORS = (240, 160), THUMBNAIL_COLORS["kitty"]
PILLOW = partial(Image.Image.quantize, colors=COLORS, dither=Image.Dither.NONE)
QUANTIZERS = {
    "ours": partial(quantize, size=COLORS),
    "Pillow, octree": partial(PILLOW, method=Image.Quantize.FASTOCTREE),
    "Pillow, median cut": partial(PILLOW, method=Image.Quantize.MEDIANCUT),
}
if find_spec("imagequant"):
    from imagequant import quantize_pil_image

    QUANTIZERS["imagequant"] = partial(quantize_pil_image, dithering_level=0, max_colors=COLORS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with scratch(), Library.open(pictures_in(parser.parse_args().folder)) as library:
        library.index()
        images = [library.thumbnail(it, SIZE).resize(SIZE) for it in library.find(shuffle=0)]
    edges = [it.convert("L").filter(ImageFilter.FIND_EDGES) for it in images]
    is_smooth = np.array([it.filter(ImageFilter.BoxBlur(2)) for it in edges]) < 8
    print("| Quantizer | CPU, ms | RMS error | in smooth areas |\n| --- | ---: | ---: | ---: |")
    for name, quantizer in QUANTIZERS.items():
        started = time.process_time()
        results = [quantizer(image) for image in images]
        took = (time.process_time() - started) / len(images)
        squares = (np.array([it.convert("RGB") for it in results], float) - np.array(images)) ** 2
        errors = (f"{np.sqrt(it.mean()):.1f}" for it in (squares, squares[is_smooth]))
        print(f"| {name} | {took * 1000:.0f} | {' | '.join(errors)} |")


if __name__ == "__main__":
    main()
