"""Columns of text with few distinct values, such as the camera, as a number for each row."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Texts(NamedTuple):
    codes: NDArray[np.uint32]  # for each row, a place in `values`
    values: list[str]  # the first is empty; some may belong to no row


class TextCoder:
    """Numbers texts as they come, so that the rows of a tail agree with those before them."""

    def __init__(self, values: Iterable[str] = ("",)) -> None:
        self._codes = {value: code for code, value in enumerate(values)}

    @property
    def values(self) -> list[str]:
        return list(self._codes)

    def __call__(self, texts: NDArray[np.bytes_]) -> NDArray[np.uint32]:
        known, every = self._codes, texts.tolist()
        # A text that was cut to fit its field may end within a character.
        codes = {
            it: known.setdefault(it.decode(errors="ignore"), len(known))
            for it in dict.fromkeys(every)
        }
        return np.fromiter(map(codes.__getitem__, every), np.uint32, len(every))
