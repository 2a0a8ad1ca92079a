"""Phrases to tokens, by SentencePiece's byte-pair encoding, from a table that is mapped.

SentencePiece itself builds maps of all its pieces at each start, which takes longer than the text
tower takes to load and run.
"""

from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

PAD, END = 0, 1
SPACE = "▁"
MOST_CHARACTERS = 1000  # far more than fit into the tower's tokens


def piece_table(tokenizer_model: bytes) -> NDArray[np.uint64]:
    """Three rows: the pieces' hashes in order, their tokens, and their turns to be merged."""
    from sentencepiece import SentencePieceProcessor

    model = SentencePieceProcessor(model_proto=tokenizer_model)
    tokens = [it for it in range(len(model)) if not (model.is_control(it) or model.is_unknown(it))]
    hashes = [
        _hash_of_byte(int(piece[1:-1], 16)) if model.is_byte(token) else _hash(piece)
        for token, piece in zip(tokens, model.id_to_piece(tokens), strict=True)
    ]
    _, turns = np.unique(np.negative(model.get_score(tokens)), return_inverse=True)
    table = np.array([hashes, tokens, turns.tolist()], np.uint64)
    return np.ascontiguousarray(table[:, table[0].argsort()])


class Tokenizer:
    def __init__(self, table: Path) -> None:
        self._hashes, self._tokens, self._turns = np.asarray(np.load(table, mmap_mode="r"))

    def __call__(self, phrase: str, length: int) -> list[int]:
        """Lowercased, cut to fit, ended and padded, as the model was trained."""
        text = SPACE.join(phrase.lower().split())[:MOST_CHARACTERS]
        tokens = [token for piece in self._pieces(text) for token in self._tokens_of(piece)]
        return [*tokens[: length - 1], END, *[PAD] * length][:length]

    def _pieces(self, text: str) -> list[str]:
        never = len(self._turns)

        @cache
        def turn(piece: str) -> int:
            place = self._place(_hash(piece))
            return never if place is None else int(self._turns[place])

        pieces = list(text)
        turns = [turn(left + right) for left, right in pairwise(pieces)]
        while (first := min(turns, default=never)) != never:
            at = turns.index(first)
            pieces[at : at + 2] = [pieces[at] + pieces[at + 1]]
            start = max(at - 1, 0)
            turns[start : at + 2] = [turn(a + b) for a, b in pairwise(pieces[start : at + 2])]
        return pieces

    def _tokens_of(self, piece: str) -> list[int]:
        """A character that the model does not know is spelled in bytes."""
        places = [self._place(_hash(piece))]
        if places == [None]:
            places = [self._place(_hash_of_byte(byte)) for byte in _encoded(piece)]
        return [int(self._tokens[place]) for place in places if place is not None]

    def _place(self, hash: int) -> int | None:
        place = int(self._hashes.searchsorted(np.uint64(hash)))
        return place if place < len(self._hashes) and int(self._hashes[place]) == hash else None


def _encoded(piece: str) -> bytes:
    return piece.encode(errors="replace")


def _hash(piece: str) -> int:
    return xxh3_64_intdigest(_encoded(piece))


def _hash_of_byte(byte: int) -> int:
    return xxh3_64_intdigest(bytes([0xFF, byte]))  # no UTF-8 starts so
