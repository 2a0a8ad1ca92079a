"""Terms of the filter that give a range: `width:2000..`, `size:..1.5MB`, `date:2019-06`."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, SupportsInt

import numpy as np
from numpy.typing import NDArray

from tui_nav.errors import QueryError
from tui_nav.library.collection import Mask

ColumnTest = Callable[[NDArray[Any]], Mask]

_NUMBER = re.compile(r"(\d[\d,]*(?:\.\d+)?|\.\d+)(?:([kmg])(i?))?(?:b|px)?")
_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?")
_UNITS = " kmg"
_EPOCH = datetime(1970, 1, 1)


def number_range(term: str) -> ColumnTest:
    return _range(term, _number, _number)


def date_range(term: str) -> ColumnTest:
    """For a column of seconds since 1970."""
    return _range(
        term, lambda low: _seconds(_period(low)[0]), lambda high: _seconds(_period(high)[1]) - 1
    )


def to_datetime(seconds: SupportsInt) -> datetime:
    return _EPOCH + timedelta(seconds=int(seconds))


def _seconds(moment: datetime) -> int:
    return int((moment - _EPOCH).total_seconds())


def _range(term: str, first: Callable[[str], float], last: Callable[[str], float]) -> ColumnTest:
    low, dots, high = term.lower().partition(":")[2].partition("..")
    if not (low or high):
        raise QueryError(f"{term!r} has no range: write it as in width:2000.. or date:2019-06")
    high = high if dots else low
    least, most = first(low) if low else -np.inf, last(high) if high else np.inf
    if least > most:
        raise QueryError(f"the range {low}..{high} is empty: put the lower end first")
    return lambda values: (values >= least) & (values <= most)


def _number(text: str) -> float:
    found = _NUMBER.fullmatch(text)
    if not found or re.search(r",(?!\d{3}(?!\d))", text):
        raise QueryError(f"{text!r} is no number: write it as in 2000, 500k or 1.5MB, or 400..800")
    digits, unit, binary = found.groups()
    return float(digits.replace(",", "")) * int(
        (1024 if binary else 1000) ** _UNITS.index(unit or " ")
    )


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
