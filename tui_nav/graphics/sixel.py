"""Sixel graphics, by the encoder of textual-image."""

import re

from PIL import Image

BAND = 6  # pixel rows; terminals round a picture's height up to whole bands


def encode(image: Image.Image) -> str:
    """Return the sequence that draws a palette image at the cursor."""
    # The package's public modules probe the terminal when imported; this one is pure.
    from textual_image._sixel import image_to_sixels

    sixels = image_to_sixels(image)
    # Version 0.12 takes it that defining a color also selects it, which xterm does not do.
    sixels = re.sub(r"(#\d+);2;\d+;\d+;\d+(?=[!?-~])", r"\g<0>\1", sixels)
    # A closing line feed would make some terminals claim the text row below the picture.
    return sixels.replace("-\x1b\\", "\x1b\\")
