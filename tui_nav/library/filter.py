"""The filter: words and globs on the path, `!` to exclude, and terms on fields."""

import fnmatch
import os
import re
import unicodedata
from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from tui_nav.library.collection import Collection, Mask
from tui_nav.library.fields import FILTER_FIELDS
from tui_nav.search.arrays import by_chunks

Test = Callable[[Collection], Mask]

_TERM = re.compile(r'(!?)(?:"([^"]*)"?|(\S+))')


# Each step on the diagram needs the last filter's result again.
_last_results: WeakKeyDictionary[Collection, tuple[str, Mask]] = WeakKeyDictionary()


def passing_filter(collection: Collection, text: str) -> Mask:
    """Which rows are images that pass."""
    if not text:
        return collection.alive
    last = _last_results.get(collection)
    if last is None or last[0] != text:
        last = _last_results[collection] = text, parse_filter(text)(collection)
    return last[1]


def parse_filter(text: str) -> Test:
    """All terms must hold. Quotes keep a phrase together and take it literally."""
    tests = [
        (_contains(phrase) if not word else _parse_term(word), not negated)
        for negated, phrase, word in _TERM.findall(text)
        if word != "!"
    ]

    def test(collection: Collection) -> Mask:
        passing = collection.alive.copy()
        for term, wanted in tests:
            passing &= term(collection) == wanted
        return passing

    return test


def _parse_term(word: str) -> Test:
    name, colon, _ = word.lower().partition(":")
    if colon and name in FILTER_FIELDS:
        column, parse = FILTER_FIELDS[name]
        test = parse(word)
        return lambda collection: test(column(collection, slice(None)))
    if not set(word) & set("*?["):
        return _contains(word)
    # A glob may match the path from any folder on. People also paste names that hold brackets.
    glob = re.compile(fnmatch.translate(f"*/{_folded(word).lstrip('/')}")).match
    literal = _folded(word)
    return _by_name(lambda names: [literal in name or bool(glob(f"/{name}")) for name in names])


def _contains(phrase: str) -> Test:
    folded = _folded(phrase)
    return _by_name(lambda names: [folded in name for name in names])


def _by_name(test: Callable[[list[str]], list[bool]]) -> Test:
    def passing(collection: Collection, rows: slice) -> Mask:
        names = collection.names_in(rows)
        return np.array(test(_folded(os.fsdecode(names)).split("\0")) if names else [], bool)

    return lambda collection: by_chunks(partial(passing, collection), len(collection.alive))


def _folded(text: str) -> str:
    """Letter case and the two ways to spell an accent make no difference."""
    return unicodedata.normalize("NFC", text).casefold()
