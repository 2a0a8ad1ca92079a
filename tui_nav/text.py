"""Names and numbers as people read them."""

import os
import unicodedata

# Controls, bytes that are not UTF-8, line breaks, and the marks that reverse the writing direction.
_UNSAFE_KINDS = frozenset({"Cc", "Cs", "Zl", "Zp"})
_REVERSING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str | os.PathLike[str]) -> str:
    """The text with escapes in place of whatever a terminal would act on."""
    text = os.fspath(text)
    return text if text.isprintable() else "".join(map(_escaped, text))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def dotted(*terms: str) -> str:
    """The terms of a title, without the empty ones."""
    return " · ".join(filter(None, terms))


def byte_size(count: float) -> str:
    units = ["B", "kB", "MB", "GB", "TB"]
    while count >= 999.5 and len(units) > 1:
        count, units = count / 1000, units[1:]
    return f"{count:.{1 if count < 9.95 and units[0] != 'B' else 0}f} {units[0]}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def _escaped(character: str) -> str:
    if unicodedata.category(character) not in _UNSAFE_KINDS and character not in _REVERSING:
        return character
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) & 0xFF:02x}"
    return character.encode("unicode_escape").decode()
