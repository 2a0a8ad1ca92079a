"""Search by colors and by mood: reading what the user typed, and scoring histograms against it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import SHARE_UNIT, Floats, unscaled_shares
from tui_nav.errors import QueryError
from tui_nav.search.arrays import by_chunks, in_parallel
from tui_nav.search.histograms import CHUNK
from tui_nav.search.shades import GRAY, NAMED_SHADES, Shade


class ColorShare(NamedTuple):
    """A shade that a picture should hold: near this share, or else as much as there is room for."""

    shade: Shade
    share: float | None = None


Palette = Sequence[ColorShare]

FEW_BINS = 40  # picking out more takes longer than unpacking all
FITTED = 16 * CHUNK  # pictures at a time

_BLACK = Shade(value=(0, 0.16))
_SOFT = (0.15, 0.6)

# A picture has a mood if it fits any one of the mood's palettes.
MOODS: dict[str, Sequence[Palette]] = {
    "warm": [[ColorShare(Shade((-10, 46), (0.62, 1), (0.62, 1)))]],
    "cold": [
        [
            ColorShare(Shade((185, 235), (0.15, 0.8), (0.45, 1))),
            ColorShare(Shade((185, 235), (0, 0.2), (0.8, 1))),
        ]
    ],
    "dark": [[ColorShare(Shade(value=(0, 0.33)))]],
    "bright": [[ColorShare(Shade(saturation=(0, 0.6), value=(0.84, 1)))]],
    "vivid": [[ColorShare(Shade(saturation=(0.68, 1), value=(0.6, 1)))]],
    "muted": [[ColorShare(Shade(saturation=(0.13, 0.3), value=(0.35, 0.75)))]],
    "pastel": [[ColorShare(Shade(saturation=(0.16, 0.38), value=(0.85, 1)))]],
    "monochrome": [[ColorShare(Shade(saturation=GRAY))]],
    "scary": [
        [ColorShare(_BLACK, 0.7), ColorShare(Shade((-20, 10), (0.6, 1), (0.2, 0.7)))],
        [ColorShare(_BLACK, 0.7), ColorShare(Shade((230, 310), (0.25, 1), (0.18, 0.5)))],
    ],
    "harmonious": [
        [ColorShare(Shade((start, start + 22), _SOFT, (0.5, 1))) for start in (hue, hue + 38)]
        for hue in range(0, 360, 30)
    ],
    "autumn": [
        [
            ColorShare(Shade((6, 24), (0.65, 1), (0.4, 0.85))),
            ColorShare(Shade((36, 50), (0.65, 1), (0.6, 0.95))),
            ColorShare(Shade((58, 95), (0.4, 1), (0.2, 0.5)), 0.2),
        ]
    ],
}

_TERM = re.compile(r"(?:[a-z]+\([^)]*\)|[^\s,:]+)(?:\s*:\s*[^\s,%]*(?:\s*%)?)?", re.IGNORECASE)


def split_terms(text: str) -> list[str]:
    """The colors and moods in a typed line such as `sky blue:30 rgb(255, 136, 0), warm`."""
    terms: list[str] = []
    for phrase in re.split(r",(?![^(]*\))", text):
        words = _TERM.findall(phrase)
        while words:
            length = next((n for n in (3, 2) if _is_one_name(words[:n])), 1)
            terms.append(" ".join(words[:length]))
            del words[:length]
    return terms


def parse_palette(colors: Iterable[str]) -> Palette:
    """Colors as people type them, each with or without `:PERCENT`."""
    terms = [term for text in colors for term in split_terms(text) or [text]]
    palette = [_parse_share(term) for term in terms]
    if (total := sum(color.share or 0 for color in palette)) > 1.001:
        raise QueryError(f"the shares of the colors add up to {total:.0%}: keep them within 100%")
    return palette


def parse_mood(name: str) -> Sequence[Palette]:
    if (mood := MOODS.get(name.strip().lower())) is None:
        raise QueryError(f"unknown mood {name!r}: use one of {', '.join(MOODS)}")
    return mood


def known_names() -> list[str]:
    """Every color name, the everyday ones first."""
    from PIL.ImageColor import colormap

    return list(dict.fromkeys([*NAMED_SHADES, *colormap]))


def palette_scores(histograms: NDArray[np.uint8], palettes: Sequence[Palette]) -> Floats:
    """How well each packed Lab histogram fits the best of the palettes, from 0 to 1."""
    weights = np.stack([color.shade.bin_weights() for palette in palettes for color in palette])
    counts = weights.max(axis=0) > 0.005
    bins = np.flatnonzero(counts) if counts.sum() <= FEW_BINS else slice(None)
    weights = (weights * counts * SHARE_UNIT)[:, bins]

    def score(part: slice) -> Floats:
        some = histograms[part].T
        held = by_chunks(
            lambda at: weights @ unscaled_shares(some[bins, at]), some.shape[1], CHUNK, axis=1
        )
        shares = iter(held + 1e-5)
        fits = [_fit(palette, [next(shares) for _ in palette]) for palette in palettes]
        return np.asarray(np.max(fits, axis=0))

    return in_parallel(score, len(histograms), FITTED)


def _fit(palette: Palette, shares: Sequence[Floats]) -> Floats:
    """A geometric mean, so that one missing color spoils the whole."""
    open_shares = sum(color.share is None for color in palette)
    room = max(1 - sum(color.share or 0 for color in palette), 0.05) / max(open_shares, 1)
    fits = [
        np.minimum(share / (color.share or room), color.share / share if color.share else 1)
        for color, share in zip(palette, shares, strict=True)
    ]
    return np.asarray(np.prod(fits, axis=0) ** (1 / len(fits)))


def _parse_share(term: str) -> ColorShare:
    color, colon, percent = (part.strip() for part in term.partition(":"))
    if (shade := _find_shade(color)) is None:
        raise QueryError(f"unknown color {color!r}: {_advice(color.lower())}")
    if not colon:
        return ColorShare(shade)
    with suppress(ValueError):
        if 1 <= (number := float(percent.removesuffix("%"))) <= 100:
            return ColorShare(shade, number / 100)
    raise QueryError(f"{percent!r} is no share: give a percentage from 1 to 100, as in {color}:30")


def _is_one_name(words: list[str]) -> bool:
    name = "".join([*words[:-1], words[-1].partition(":")[0]])
    return name.isalpha() and _find_shade(name) is not None


def _find_shade(color: str) -> Shade | None:
    name = re.sub(r"[\s_-]", "", color.lower()).replace("grey", "gray")
    for known, shade in NAMED_SHADES.items():
        if name == known.replace(" ", ""):
            return shade
    with suppress(QueryError):
        return Shade.around(parse_rgb(name))
    return None


def parse_rgb(color: str) -> tuple[int, int, int]:
    """One color, as CSS writes it."""
    from PIL.ImageColor import getrgb

    with suppress(ValueError):
        red, green, blue, *_ = getrgb(re.sub(r"^(?=[0-9a-fA-F]{6}$)", "#", color))
        if max(red, green, blue) <= 255:
            return red, green, blue
    raise QueryError(f"unknown color {color!r}: use a CSS name, #ff8800 or rgb(…)")


def _advice(color: str) -> str:
    from difflib import get_close_matches

    if color in MOODS:
        return "that is a mood, so use --mood"
    nearest = get_close_matches(color, [*known_names(), *MOODS], cutoff=0.5)
    return f"did you mean {' or '.join(nearest)}?" if nearest else "use a name, #ff8800 or rgb(…)"
