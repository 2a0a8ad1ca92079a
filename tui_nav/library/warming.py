"""What the first searches of a large library would wait for, done before they are asked for."""

import mmap
from collections.abc import Callable, Generator
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_nav.library.collection import Collection
from tui_nav.library.copies import Spares, copies_of
from tui_nav.library.dates import all_dates
from tui_nav.library.orders import folder_numbers
from tui_nav.search.shades import Shade

LARGE = 100_000  # among fewer images, no first search is slow
STEP_BYTES = 1 << 24


def warming(collection: Collection, spares: Spares) -> Generator[None]:
    """In short steps, which any thread may take. It changes no result."""
    if len(collection) < LARGE:
        return
    derivations: list[Callable[[], object]] = [
        partial(copies_of, collection, spares),
        partial(collection.rows_of_ids, collection.files["id"][:1]),
        partial(all_dates, collection),
        partial(folder_numbers, collection),
        Shade().bin_weights,
        *(partial(import_module, it) for it in ("numpy.ma", "numpy.random")),  # NumPy defers them
    ]
    columns: list[NDArray[Any]] = [collection.vectors, collection.layouts]
    space = collection.subjects
    if len(rows := space.rows[:1]):
        derivations.append(lambda: space.nearest(rows, space.vectors(rows.repeat(2))))
        columns.append(space.subjects)
    for derive in derivations:
        derive()
        yield
    # The first touch of a mapped page takes longer than a search spends on it. The smaller
    # columns are left alone, since many a run never needs them.
    for data in (it.reshape(-1).view(np.uint8) for it in columns):
        for at in range(0, len(data), STEP_BYTES):
            data[at : at + STEP_BYTES : mmap.PAGESIZE].max()
            yield
