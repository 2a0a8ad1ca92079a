"""Searching a million paths at once, for a text or a glob."""

import os
import re
import unicodedata
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Rows
from tui_nav.search.arrays import in_parallel

CHUNK_NAMES = 8192  # their text stays in the processor's cache
DENSE_LETTERS = 3  # after so many, few places are left to look at

_GLOB_TOKEN = re.compile(r"\[!?+\]?+[^\]]*\]|.", re.DOTALL)

Codes = NDArray[np.unsignedinteger[Any]]  # text, as bytes or as code points
Piece = list[int | str]  # of a glob, between two stars: codes, and `?` or a set such as `[a-f]`


def folded(text: str) -> str:
    """Letter case and the two ways to spell an accent make no difference."""
    return unicodedata.normalize("NFC", text).casefold()


def _utf8(text: str) -> bytes:
    """Folding may give letters that the encoding of the file system lacks."""
    return text.encode(errors="surrogateescape")


def folded_columns(names: Sequence[bytes]) -> dict[str, NDArray[Any]]:
    """What `FoldedNames` searches. Each name lies between a slash and a zero byte."""
    text = folded(os.fsdecode(b"\0/".join([b"", *names, b""])[1:-1])) if names else ""
    codes = np.frombuffer(_utf8(text), np.uint8)
    sizes = np.diff(np.flatnonzero(codes == 0), prepend=-1)
    return {"folded": codes, "folded_sizes": sizes.astype(np.uint16)}


class _Chunk(NamedTuple):
    codes: Codes
    starts: Rows
    ends: Rows
    encode: Callable[[str], Sequence[int]] = _utf8

    def widened(self) -> "_Chunk":
        """With one code for each letter, as `?` needs."""
        text = self.codes.tobytes().decode(errors="surrogateescape")
        if text.isascii():
            return self
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        ends = np.flatnonzero(codes == 0)
        return _Chunk(codes, np.append(0, ends[:-1] + 1), ends, lambda it: list(map(ord, it)))

    def after(self, piece: Piece, starts: Rows) -> Rows:
        """For each name, where the piece first ends from its start on; past its end if nowhere."""
        codes = self.codes
        count = max(len(codes) - len(piece) + 1, 0)
        fits = np.ones(count, bool)
        for offset, code in [it for it in enumerate(piece) if type(it[1]) is int][:DENSE_LETTERS]:
            fits &= codes[offset : offset + count] == code
        if not len(places := np.flatnonzero(fits)):
            return np.full_like(starts, len(codes) + 1)
        if len(piece) > DENSE_LETTERS or str in map(type, piece):
            places = places[self.holds(piece, places)]
        return np.asarray(np.append(places, len(codes))[places.searchsorted(starts)] + len(piece))

    def holds(self, piece: Piece, places: Rows) -> NDArray[np.bool_]:
        fits = np.ones(len(places), bool)
        for offset, wanted in enumerate(piece):
            if wanted != "?" and fits.any():
                there = self.codes[offset:].take(places, mode="clip")
                fits &= there == wanted if isinstance(wanted, int) else _in_set(there, wanted)
        return fits


class FoldedNames:
    def __init__(self, codes: NDArray[np.uint8], sizes: NDArray[np.uint16]) -> None:
        self._codes = codes
        self._starts = np.append(0, sizes.cumsum(dtype=np.intp))

    def containing(self, text: str) -> NDArray[np.bool_]:
        piece: Piece = list(_utf8(folded(text)))
        return self._where(lambda chunk: chunk.after(piece, chunk.starts + 1) <= chunk.ends)

    def matching(self, glob: str) -> NDArray[np.bool_]:
        """A glob may match from any folder on, and its stars also stand for slashes."""
        tokens = _GLOB_TOKEN.findall(f"/{folded(glob).lstrip('/')}")
        if tokens[1:2] == ["*"]:  # every name starts with a slash
            del tokens[0]
        is_wild = [token == "?" or len(token) > 1 for token in tokens]

        def test(chunk: _Chunk) -> NDArray[np.bool_]:
            chunk = chunk.widened() if any(is_wild) else chunk
            piece: Piece = []
            reached = chunk.starts
            for token, wild in zip(tokens, is_wild, strict=True):
                if token != "*":
                    piece += [token] if wild else chunk.encode(token)
                elif piece:
                    reached, piece = chunk.after(piece, reached), []
            last = chunk.ends - len(piece)
            has_room = last >= reached
            return has_room & chunk.holds(piece, last) if has_room.any() else has_room

        return self._where(test)

    def _where(self, test: Callable[[_Chunk], NDArray[np.bool_]]) -> NDArray[np.bool_]:
        def passing(part: slice) -> NDArray[np.bool_]:
            starts = self._starts[part.start : part.stop + 1]
            codes, starts = self._codes[starts[0] : starts[-1]], starts - starts[0]
            return test(_Chunk(codes, starts[:-1], starts[1:] - 1))

        count = len(self._starts) - 1
        return in_parallel(passing, count, CHUNK_NAMES) if count else np.zeros(0, bool)


def _in_set(codes: Codes, pattern: str) -> NDArray[np.bool_]:
    counts = np.bincount(codes)
    members = np.zeros(len(counts), bool)
    members[[it for it in np.flatnonzero(counts).tolist() if fnmatchcase(chr(it), pattern)]] = True
    return members[codes]
