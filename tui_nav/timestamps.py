"""Dates as cameras, programs and people write them, in seconds since 1970 on their own clock."""

import re
import time
from datetime import datetime, timedelta

from tui_nav.descriptor import NO_DATE

_EPOCH = datetime(1970, 1, 1)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_TIME = r"(?P<hour>\d\d?)[:.-] ?(?P<minute>\d\d?)(?:[:.-] ?(?P<second>\d\d?))?"
_HALF = r"(?:\W{0,3}(?P<half>[AaPp])\.?[Mm]\b)?"
_COMPACT_TIME = r"(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)"
_COMPACT_DAY = r"(?P<year>199\d|20\d\d)(?P<month>\d\d)(?P<day>\d\d)"

_SPELLINGS = (
    rf"(?P<year>\d{{4}})\D ?(?P<month>\d\d?)\D ?(?P<day>\d\d?)(?:\D{{1,3}}{_TIME}{_HALF})?",
    rf"{_COMPACT_DAY}(?:\D?{_COMPACT_TIME})?(?!\d)",
    rf"(?P<day>\d\d?)[./:-](?P<month>\d\d?)[./:-](?P<year>\d{{4}})(?:\D{{1,3}}{_TIME}{_HALF})?",
    rf"(?P<month>\d\d?)/(?P<day>\d\d)/(?P<year>\d{{4}})(?:\D{{1,3}}{_TIME}{_HALF})?",
    rf"\w{{3}} (?P<month>\w{{3}}) +(?P<day>\d\d?) {_TIME} (?P<year>\d{{4}})",
    r"(?P<year>\d{4})(?:-(?P<month>\d\d))?\Z",
)
# Names hold many other numbers, so a date must stand apart from them.
_IN_NAMES = (
    rf"{_COMPACT_DAY}[ _T-]?{_COMPACT_TIME}(?:\d{{3}})?(?!\d)",
    rf"{_COMPACT_DAY}(?!\d)",
    *(
        rf"(?P<year>19\d\d|20\d\d)(?P<_>[._ -])(?P<month>\d\d)(?P=_)(?P<day>\d\d){rest}(?!\d)"
        for rest in (
            rf"\D{{1,8}}{_TIME.replace(':.-', ':._-')}{_HALF}",
            rf"[ _T-]{_COMPACT_TIME}",
            "",
        )
    ),
)
# Most names fail this quick test.
_HINT = re.compile(rb"(?<!\d)(?:(?:19|20)\d\d[._ -]?[01]\d[._ -]?[0-3]\d|1\d{12}\.)")
_MILLISECONDS = r"(?:FB_IMG_|IMG_|mmexport|wx_camera_|Screenshot_)?(1[2-9]\d{11})\.\w+\Z"


def stated_date(*texts: str) -> int:
    """The first of these that is a date, or NO_DATE. A time zone is ignored."""
    for text in filter(None, texts):
        for spelling in _SPELLINGS:
            if (date := _seconds(re.match(spelling, text))) != NO_DATE:
                return date
    return NO_DATE


def date_in_name(path: bytes) -> int:
    """As phones, messengers and screenshot tools name their files; or NO_DATE."""
    start = path.rfind(b"/") + 1
    if not _HINT.search(path, start):
        return NO_DATE
    name, tomorrow = path[start:].decode(errors="replace"), time.time() + 24 * 3600
    if (count := re.match(_MILLISECONDS, name)) and int(count[1]) / 1000 < tomorrow:
        return on_local_clock(int(count[1]) // 1000)
    for spelling in _IN_NAMES:
        if NO_DATE < (date := _seconds(re.search(rf"(?<!\d){spelling}", name))) < tomorrow:
            return date
    return NO_DATE


def on_local_clock(timestamp: int) -> int:
    return timestamp + time.localtime(timestamp).tm_gmtoff


def _seconds(match: re.Match[str] | None) -> int:
    if not match:
        return NO_DATE
    parts = {name: it.lower() for name, it in match.groupdict().items() if it}
    hour, minute, second = (int(parts.get(it, 0)) for it in ("hour", "minute", "second"))
    if "half" in parts:
        hour = hour % 12 + 12 * (parts["half"] == "p")
    try:
        month = parts.get("month", "1")
        number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
        # Some phones call the first hour of a day its 24th.
        clock = 0 if hour == 24 else hour, minute, 59 if second == 60 else second
        date = datetime(int(parts["year"]), number, int(parts.get("day", 1)), *clock)
    except ValueError:
        return NO_DATE
    # A clock that was never set gives zeros, the year 1 or the epoch.
    return (date - _EPOCH) // timedelta(seconds=1) or NO_DATE if date.year > 1800 else NO_DATE
