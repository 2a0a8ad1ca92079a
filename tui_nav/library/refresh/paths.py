"""Paths as people type and paste them, and as a library spells them."""

import os
import unicodedata
from collections.abc import Iterator

StrPath = str | os.PathLike[str]


def meant(path: StrPath) -> str:
    """The file that is meant by a tilde, a `file:` URL, or the other way to spell an accent.

    One that really has the name comes first.
    """
    typed = os.fspath(path)
    if (typed.isascii() and not typed.startswith(("~", "file:"))) or os.path.lexists(typed):
        return typed
    plain = _from_url(typed) if typed.startswith("file:/") else os.path.expanduser(typed)
    if os.path.lexists(plain):
        return plain
    found = "/" if plain.startswith("/") else ""
    for name in plain.lstrip("/").split("/"):
        forms = name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)
        paths = [os.path.join(found, it) for it in dict.fromkeys(forms)]
        found = next(filter(os.path.lexists, paths), paths[0])
    return found


def locate(path: StrPath) -> str:
    """The absolute path as a library spells it: links resolved, except for the file itself."""
    folder, name = os.path.split(path)
    if name in ("", ".", ".."):
        return os.path.realpath(path)
    return os.path.join(os.path.realpath(folder), name)


def folders_above(path: bytes) -> Iterator[bytes]:
    """From the nearest one up."""
    while path != (path := os.path.dirname(path)):
        yield path


def _from_url(url: str) -> str:
    from urllib.parse import unquote_to_bytes

    path = url.removeprefix("file:")
    if path.startswith("//"):
        host, slash, path = path[2:].partition("/")
        if host not in ("", "localhost", os.uname().nodename):
            return url
        path = slash + path
    return path if os.path.lexists(path) else os.fsdecode(unquote_to_bytes(os.fsencode(path)))
