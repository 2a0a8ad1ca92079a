"""The kinds of term that a field can have in the filter: how it tests, and how it completes."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_nav.errors import QueryError
from tui_nav.library.collection import Collection, Mask
from tui_nav.library.dates import DAY
from tui_nav.library.names import folded
from tui_nav.library.ranges import date_range, number_range
from tui_nav.library.texts import Texts

Test = Callable[[Collection], Mask]
Numbers = Callable[[Collection], NDArray[Any]]
Counts = Mapping[str, int]


class Term(NamedTuple):
    # From the field's word and what follows the colon.
    parse: Callable[[str, str], Test]
    # Among some rows, the values that may complete what was typed, each with its images.
    values: Callable[[Collection, Mask, str], Counts] = lambda *_: {}


def number_term(column: Numbers, *, is_setting: bool = False) -> Term:
    """A camera's setting has few values, and is zero where it is not known."""

    def parse(word: str, value: str) -> Test:
        test = number_range(f"{word}:{value}")
        if is_setting:
            return lambda collection: test(numbers := column(collection)) & (numbers != 0)
        return lambda collection: test(column(collection))

    def values(collection: Collection, among: Mask, typed: str) -> Counts:
        numbers, counts = np.unique(column(collection)[among], return_counts=True)
        found = {str(it): int(count) for it, count in zip(numbers, counts, strict=True) if it}
        return _ends_of_range(typed, lambda _: found)

    return Term(parse, values) if is_setting else Term(parse)


def date_term(column: Numbers) -> Term:
    def parse(word: str, value: str) -> Test:
        test = date_range(f"{word}:{value}")
        return lambda collection: test(column(collection))

    def values(collection: Collection, among: Mask, typed: str) -> Counts:
        """Years, then the months of a year, then the days of a month."""
        days = column(collection)[among] // DAY
        first = days.min(initial=0)
        counts = np.bincount(days - first)
        present = np.flatnonzero(counts)

        def periods(start: str) -> Counts:
            unit = "Y" if len(start) < 4 else "M" if len(start) < 7 else "D"
            names = np.datetime_as_string((first + present).astype("datetime64[D]"), unit)  # type: ignore[call-overload]
            found = Counter[str]()
            for name, count in zip(names.tolist(), counts[present].tolist(), strict=True):
                found[name] += count
            return found

        return _ends_of_range(typed, periods)

    return Term(parse, values)


def text_term(texts: Callable[[Collection], Texts]) -> Term:
    """Any part of the text passes. Commas part several, of which any will do."""

    def parse(word: str, value: str) -> Test:
        if not (wanted := list(filter(None, map(_plain, re.split(r",(?! )", value))))):
            raise QueryError(f'{word}: needs a part of a name, as in {word}:"canon e"')

        def test(collection: Collection) -> Mask:
            codes, known = texts(collection)
            return np.array([any(part in _plain(it) for part in wanted) for it in known]).take(
                codes
            )

        return test

    def values(collection: Collection, among: Mask, typed: str) -> Counts:
        codes, known = texts(collection)
        counts = Counter(dict(zip(known, np.bincount(codes[among]).tolist(), strict=False)))
        wanted = _plain(typed)
        return {it: count for it, count in counts.most_common() if it and wanted in _plain(it)}

    return Term(parse, values)


def one_of(tests: Mapping[str, Test], aliases: Mapping[str, str] | None = None) -> Term:
    """Commas part several choices, of which any may hold."""
    names = {_squeezed(it): it for it in tests} | dict(aliases or {})

    def parse(word: str, value: str) -> Test:
        chosen = [names.get(_squeezed(it), "") for it in value.split(",")]
        if not all(chosen):
            raise QueryError(f"{word}: takes one of {', '.join(tests)}")
        return lambda collection: np.any([tests[it](collection) for it in chosen], axis=0)

    def values(collection: Collection, among: Mask, typed: str) -> Counts:
        head, comma, last = typed.rpartition(",")
        fitting = {name for it, name in names.items() if it.startswith(_squeezed(last))}
        return {
            head + comma + name: int(np.count_nonzero(test(collection) & among))
            for name, test in tests.items()
            if name in fitting
        }

    return Term(parse, values)


def _ends_of_range(typed: str, values_for: Callable[[str], Counts]) -> Counts:
    """Those that complete the end that is being typed."""
    low, dots, last = typed.rpartition("..")
    found = values_for(last).items()
    return {low + dots + it: count for it, count in found if it.startswith(last)}


def _plain(text: str) -> str:
    return " ".join(folded(text).split())


def _squeezed(choice: str) -> str:
    return re.sub(r"[\s._-]", "", choice.lower())
