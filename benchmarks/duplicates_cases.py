"""Copies that a check must find, and lookalikes that it must keep apart, as files' bytes."""

from collections.abc import Callable, Iterator
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFont, ImageOps
from PIL.Image import Resampling, Transpose

Encoded = tuple[str, bytes]  # a suffix and the content
Random = np.random.Generator

WORDS = [
    "order",
    "item",
    "total",
    "paper",
    "service",
    "delivery",
    "cable",
    "monthly",
    "account",
    "balance",
    "report",
    "unit",
]


def encoded(image: Image.Image, suffix: str = ".jpg", quality: int = 85) -> Encoded:
    file = BytesIO()
    image.save(file, Image.registered_extensions()[suffix], quality=quality)
    return suffix, file.getvalue()


def scaled(image: Image.Image, scale: float, how: Resampling = Resampling.LANCZOS) -> Image.Image:
    return image.resize((int(image.width * scale), int(image.height * scale)), how)


def brightened(image: Image.Image, gain: float) -> Image.Image:
    return ImageEnhance.Brightness(image).enhance(gain)


EDITS: dict[str, Callable[[Image.Image], Encoded]] = {
    "half size": lambda it: encoded(scaled(it, 0.5)),
    "third size": lambda it: encoded(scaled(it, 0.33, Resampling.BILINEAR), quality=75),
    "70%, nearest pixel": lambda it: encoded(scaled(it, 0.7, Resampling.NEAREST)),
    "quality 30": lambda it: encoded(it, quality=30),
    "quality 60": lambda it: encoded(it, quality=60),
    "PNG": lambda it: encoded(it, ".png"),
    "WebP": lambda it: encoded(it, ".webp", 70),
    "GIF": lambda it: encoded(it, ".gif"),
    "turned": lambda it: encoded(it.transpose(Transpose.ROTATE_90), quality=75),
    "mirrored": lambda it: encoded(ImageOps.mirror(it)),
    "10% brighter": lambda it: encoded(brightened(it, 1.1)),
    "20% brighter": lambda it: encoded(brightened(it, 1.2), quality=75),
    "gamma 0.9": lambda it: encoded(it.point(lambda level: round(255 * (level / 255) ** 0.9))),
    "all at once": lambda it: encoded(
        ImageOps.mirror(scaled(brightened(it, 1.08), 0.5, Resampling.BICUBIC)), quality=50
    ),
}


def page(size: tuple[int, int], letter: int, last_line: str, lines: int = 24) -> Image.Image:
    """Lines of text that are the same on every page, but for the last."""
    random, font = np.random.default_rng(0), ImageFont.load_default(letter)
    image = Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, size[0], 3 * letter), "#27496d")
    texts = [
        f"{' '.join(random.choice(WORDS, 5))}  {random.integers(999)}.00" for _ in range(lines)
    ]
    for place, text in enumerate([*texts, last_line]):
        draw.text((size[0] // 10, (5 + 1.6 * place) * letter), text, "#222", font)
    return image


def shape(color: str, size: int = 256, share: float = 0.5) -> Image.Image:
    image = Image.new("RGB", (2 * size, 2 * size), "white")
    ImageDraw.Draw(image).regular_polygon((size, size, size * share), 5, 10, color)
    return image.reduce(2)


def mask(label: int = 2, left: int = 60, radius: int = 40) -> Image.Image:
    image = Image.new("L", (320, 240))
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 170, 320, 240), 1)
    draw.circle((left, 90), radius, label)
    return image


def noisy(image: Image.Image, sigma: float, random: Random) -> Image.Image:
    noise = random.normal(0, sigma, (image.height, image.width, 1))
    return Image.fromarray((np.asarray(image) + noise).round().clip(0, 255).astype(np.uint8))


def lookalikes(photos: list[Image.Image], random: Random) -> Iterator[tuple[str, list[Encoded]]]:
    """Named sets of pictures that all differ. The photos should be 640 pixels wide or more."""
    amounts = [f"Total due: 1,2{digit}0.00" for digit in "38650"]
    for name, size, letter in (
        ("invoices, 100 dpi", (827, 1169), 14),
        ("invoices, 300 dpi", (2480, 3508), 40),
        ("screenshots", (1920, 1080), 13),
    ):
        pages = [page(size, letter, it) for it in amounts]
        yield f"{name}, PNG", [encoded(it, ".png") for it in pages]
        yield f"{name}, JPEG", [encoded(it, quality=60) for it in pages]
        mixed = zip(pages, (1, 1, 0.75, 0.6, 0.5), (95, 50, 85, 75, 85), strict=True)
        yield f"{name}, mixed", [encoded(scaled(it, by), quality=q) for it, by, q in mixed]
    yield "nearly empty pages", [encoded(page((1240, 1754), 20, it, 0)) for it in amounts]

    colors = "#c00", "#d22", "#c40", "#080", "#066", "#33f", "#555", "#666", "#eee", "#ffe"
    yield "one shape in other colors", [encoded(shape(it)) for it in colors]
    yield "a small shape in other colors", [encoded(shape(it, share=0.08)) for it in colors[2:7]]
    masks = mask(), mask(3), mask(left=62), mask(left=259), mask(radius=41), mask(5), mask(8)
    yield "label masks", [encoded(it, ".png") for it in masks]

    glow = Image.radial_gradient("L").point(lambda level: 14 - level // 24).convert("RGB")
    yield "dark frames", [encoded(noisy(glow, 3, random)) for _ in range(6)]
    yield "dark photos", [encoded(brightened(it, 0.04)) for it in photos]
    yield "objects on white", [encoded(_on_white(it)) for it in photos]
    for photo in photos:
        yield "slow pan", [encoded(_frame(photo, pan=step)) for step in range(5)]
        yield "slow zoom", [encoded(_frame(photo, zoom=2 * step)) for step in range(5)]
        walk = [noisy(_passer_by(_frame(photo), 3 * step), 2, random) for step in range(5)]
        yield "fixed camera", list(map(encoded, walk))
        tinted = Image.fromarray((np.asarray(photo) * (1, 0.92, 0.8)).astype(np.uint8))
        yield "retinted", [encoded(scaled(it, 640 / it.width)) for it in (photo, tinted)]


def _on_white(photo: Image.Image) -> Image.Image:
    image = Image.new("RGB", (400, 400), "white")
    image.paste(
        photo.resize((48, 48)), (176, 176), ImageOps.invert(shape("black", 48, 1)).convert("L")
    )
    return image


def _frame(photo: Image.Image, pan: int = 0, zoom: int = 0) -> Image.Image:
    """A frame of 480×360, moved by so many of its own pixels."""
    box = np.array([pan + zoom, 0.75 * zoom, 480 + pan - zoom, 360 - 0.75 * zoom])
    box *= min(photo.width / 490, photo.height / 360) - 1e-6
    return photo.resize((480, 360), Resampling.BICUBIC, tuple(box))


def _passer_by(frame: Image.Image, left: int) -> Image.Image:
    draw = ImageDraw.Draw(frame)
    draw.rectangle((200 + left, 200, 205 + left, 208), "#b8a890")
    draw.rectangle((200 + left, 208, 205 + left, 216), "#283040")
    return frame
