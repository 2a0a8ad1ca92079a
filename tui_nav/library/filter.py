"""The filter: words and globs on the path, `!` to exclude, and ranges of date and size."""

import fnmatch
import os
import re
import unicodedata
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from tui_nav.descriptor import NO_DATE
from tui_nav.errors import QueryError
from tui_nav.library.collection import Collection, Mask
from tui_nav.search.arrays import by_chunks

Test = Callable[[Collection], Mask]

_TERM = re.compile(r'(!?)(?:"([^"]*)"?|(\S+))')
_NUMBER = re.compile(r"(\d[\d,]*(?:\.\d+)?|\.\d+)(?:([kmg])(i?))?(?:b|px)?")
_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?")
_UNITS = " kmg"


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
    field, colon, span = word.lower().partition(":")
    if colon and field in ("date", "width", "height", "size"):
        low, dots, high = span.partition("..")
        if not (low or high):
            raise QueryError(f"{word!r} has no range: write it as in width:2000.. or date:2019-06")
        return (_dated if field == "date" else partial(_measured, field))(
            low, high if dots else low
        )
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


def _measured(field: str, low: str, high: str) -> Test:
    least, most = _number(low) if low else 0, _number(high) if high else np.inf
    _check_order(least <= most, low, high)

    def test(collection: Collection) -> Mask:
        values = (collection.files if field == "size" else collection.facts)[field]
        return np.asarray((values >= least) & (values <= most))

    return test


def _number(text: str) -> float:
    found = _NUMBER.fullmatch(text)
    if not found or re.search(r",(?!\d{3}(?!\d))", text):
        raise QueryError(f"{text!r} is no number: write it as in 2000, 500k or 1.5MB")
    digits, unit, binary = found.groups()
    return float(digits.replace(",", "")) * int(
        (1024 if binary else 1000) ** _UNITS.index(unit or " ")
    )


def _dated(low: str, high: str) -> Test:
    start = _period(low)[0] if low else datetime(2, 1, 1)
    end = _period(high)[1] if high else datetime(9999, 1, 1)
    _check_order(start < end, low, high)

    def test(collection: Collection) -> Mask:
        taken, modified = collection.facts["taken"], collection.files["mtime"] // 10**9
        first, last = (moment.replace(tzinfo=UTC).timestamp() for moment in (start, end))
        by_file = (modified >= start.timestamp()) & (modified < end.timestamp())
        return np.where(taken == NO_DATE, by_file, (taken >= first) & (taken < last))

    return test


def _period(text: str) -> tuple[datetime, datetime]:
    """The start of a year, month or day, and the start of the next."""
    try:
        found = _DATE.fullmatch(text)
        year, month, day = found.groups() if found else ("", "", "")
        start = datetime(min(max(int(year), 2), 9998), int(month or 1), int(day or 1))
    except ValueError:
        raise QueryError(f"{text!r} is no date: write 2019, 2019-06 or 2019-06-30") from None
    later = start + timedelta(days=1 if day else 31 if month else 366)
    return start, later if day else later.replace(day=1)


def _check_order(in_order: bool, low: str, high: str) -> None:
    if not in_order:
        raise QueryError(f"the range {low}..{high} is empty: put the lower end first")
