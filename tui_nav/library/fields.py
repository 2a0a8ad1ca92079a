"""The fields: facts about an image that can be shown and filtered by."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from tui_nav.color import to_hex
from tui_nav.descriptor import GPS_STEPS, NO_DATE, Rows
from tui_nav.imaging.formats import FORMATS, SUFFIXES
from tui_nav.library.collection import At, Collection, Mask, remembered
from tui_nav.library.dates import all_dates, dates
from tui_nav.library.ranges import to_datetime
from tui_nav.library.tags.tags import TAG_TERM, has_tag, show_tags, tag_column
from tui_nav.library.terms import Term, date_term, number_term, one_of, text_term
from tui_nav.text import byte_size

Column = Callable[[Collection, At], Any]  # one cell for a row, and an array for several

SQUARE_SLACK = 100  # sides that differ by no more than one part in so many look alike


class Field(NamedTuple):
    name: str  # in `Match` and in JSON
    column: Column
    value: Callable[[Any], Any]  # from a cell to what Python gets; None if the file does not say
    json: Callable[[Any], object] = lambda value: value
    show: Callable[[Any], str] | None = None  # on the status line
    detail: Callable[[Any], str] | None = None  # in the viewer

    def of(self, collection: Collection, row: int) -> Any:
        return self.value(self.column(collection, row))

    def as_json(self, collection: Collection, rows: Rows) -> list[object]:
        return [self.json(self.value(cell)) for cell in self.column(collection, rows).tolist()]


def _fact(name: str) -> Column:
    return lambda collection, at: collection.facts[name][at]


def _setting(name: str) -> Column:
    return lambda collection, at: collection.settings[name][at]


def _text(name: str) -> Column:
    def column(collection: Collection, at: At) -> Any:
        codes, values = collection.texts[name]
        some = codes[at]
        return np.array(values, object)[some] if some.ndim else values[some]

    return column


def _sizes(collection: Collection, at: At) -> Any:
    return collection.files["size"][at]


def _keys(collection: Collection, at: At) -> Any:
    leaves, key = collection.leaves[at], collection.tree.key
    return np.array(list(map(key, leaves.tolist()))) if leaves.ndim else key(int(leaves))


def _measure(cell: float) -> float | None:
    """Without the digits that storing it in 32 bits has added."""
    return float(f"{cell:.6g}") if cell else None


def _position(cell: Any) -> tuple[float, float] | None:
    north, east = map(int, cell)
    return (north / GPS_STEPS, east / GPS_STEPS) if north or east else None


def _show_exposure(seconds: float) -> str:
    return f"1/{1 / seconds:.0f} s" if seconds < 0.26 else f"{round(seconds, 1):g} s"


def _show_position(position: tuple[float, float]) -> str:
    north, east = position
    return f"{abs(north):.4f}°{'NS'[north < 0]} {abs(east):.4f}°{'EW'[east < 0]}"


_TABLE = (
    Field("width", _fact("width"), int),
    Field("height", _fact("height"), int),
    Field("format", _fact("format"), lambda number: FORMATS[number]),
    Field("bytes", _sizes, int, show=byte_size),
    Field("date", dates, to_datetime, lambda date: date.isoformat(), show="{:%Y-%m-%d}".format),
    Field("color", _fact("color"), to_hex),
    Field("key", _keys, str),
    Field("camera", _text("camera"), lambda text: text or None, detail=str),
    Field("lens", _text("lens"), lambda text: text or None, detail=str),
    Field("iso", _setting("iso"), lambda cell: int(cell) or None, detail="ISO {}".format),
    Field("exposure", _setting("exposure"), _measure, detail=_show_exposure),
    Field("aperture", _setting("aperture"), _measure, detail=lambda it: f"f/{round(it, 2):.3g}"),
    Field("focal_length", _setting("focal_length"), _measure, detail="{:.4g} mm".format),
    Field("gps", _setting("gps"), _position, detail=_show_position),
    Field("tags", tag_column, tuple, show=show_tags, detail=show_tags),
)
FIELDS = {it.name: it for it in _TABLE}


def _whole(column: Column) -> Callable[[Collection], Any]:
    return lambda collection: column(collection, slice(None))


def _is_format(names: list[str], collection: Collection) -> Mask:
    formats = np.ascontiguousarray(collection.facts["format"])
    return np.asarray(np.any([formats == FORMATS.index(it) for it in names], axis=0))


@remembered
def _shapes(collection: Collection) -> Any:
    """1 for wide, −1 for tall, 0 for square."""
    width, height = (collection.facts[it].astype(np.int32) for it in ("width", "height"))
    excess = width - height
    return (np.sign(excess) * (np.abs(excess) > height // SQUARE_SLACK)).astype(np.int8)


def _is_shape(sign: int, collection: Collection) -> Mask:
    return np.asarray(_shapes(collection) == sign)


def _has_position(collection: Collection) -> Mask:
    north, east = collection.settings["gps"].T
    return np.asarray((north | east) != 0)


# Cameras write MPO under the suffix of a JPEG, which it also is.
_FORMATS = {
    it.lower(): partial(_is_format, [it, "MPO"] if it == "JPEG" else [it]) for it in FORMATS
}
_SHAPES = {"portrait": -1, "landscape": 1, "square": 0}

# By the word before the colon in a filter. The prompt offers them in this order.
TERMS: dict[str, Term] = {
    "date": date_term(all_dates),
    "tag": TAG_TERM,
    "camera": text_term(lambda collection: collection.texts["camera"]),
    "lens": text_term(lambda collection: collection.texts["lens"]),
    "iso": number_term(_whole(_setting("iso")), is_setting=True),
    "format": one_of(
        _FORMATS, aliases={it[1:]: name.lower() for it, name in SUFFIXES.items() if name != "RAW"}
    ),
    "shape": one_of({name: partial(_is_shape, sign) for name, sign in _SHAPES.items()}),
    "has": one_of({"gps": _has_position, "date": lambda it: it.dates != NO_DATE, "tag": has_tag}),
    "size": number_term(_whole(_sizes)),
    "width": number_term(_whole(_fact("width"))),
    "height": number_term(_whole(_fact("height"))),
}
