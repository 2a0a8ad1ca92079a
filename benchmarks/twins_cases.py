"""Edits that make a twin of a photo."""

from random import Random

from PIL import Image, ImageDraw, ImageFont, ImageOps


def cropped(photo: Image.Image, chance: Random) -> Image.Image:
    area = chance.uniform(0.5, 0.9)
    across = area ** chance.random()
    width, height = round(photo.width * across), round(photo.height * area / across)
    left, top = chance.randint(0, photo.width - width), chance.randint(0, photo.height - height)
    return photo.crop((left, top, left + width, top + height))


def framed(photo: Image.Image, chance: Random) -> Image.Image:
    color = chance.choice(["white", "black", "gray", "maroon"])
    if chance.random() < 0.25 and photo.width != photo.height:
        return ImageOps.pad(photo, (max(photo.size),) * 2, color=color)
    return ImageOps.expand(photo, round(max(photo.size) * chance.uniform(0.02, 0.15)), color)


def watermarked(photo: Image.Image, chance: Random) -> Image.Image:
    layer = Image.new("RGBA", photo.size)
    font = ImageFont.load_default(photo.width * chance.uniform(0.05, 0.15))
    place = photo.width * chance.uniform(0.4, 0.6), photo.height * chance.uniform(0.2, 0.9)
    ink = 255, 255, 255, chance.randint(110, 255)
    ImageDraw.Draw(layer).text(place, "© Stock Photo", ink, font, "mm", stroke_width=1)
    return Image.alpha_composite(photo.convert("RGBA"), layer).convert("RGB")


def squeezed(photo: Image.Image, chance: Random) -> Image.Image:
    width = round(photo.width * chance.uniform(0.55, 0.85))
    sizes = [(width, photo.height)] + [(224, 224)] * (photo.width != photo.height)
    return photo.resize(chance.choice(sizes))


def all_at_once(photo: Image.Image, chance: Random) -> Image.Image:
    return ImageOps.mirror(watermarked(squeezed(cropped(photo, chance), chance), chance))


def rescanned(photo: Image.Image, chance: Random) -> Image.Image:
    tilted = photo.rotate(chance.uniform(-6, 6), Image.Resampling.BICUBIC, fillcolor="white")
    gammas = [chance.uniform(0.75, 1.3) for _ in "rgb"]
    return tilted.point([255 * (level / 255) ** it for it in gammas for level in range(256)])


EDITS = [cropped, framed, watermarked, squeezed, rescanned, all_at_once]
