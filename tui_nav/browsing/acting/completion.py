"""What Tab makes of a folder that is being typed."""

import os
from contextlib import suppress


def completed(text: str) -> tuple[str, list[str]]:
    """As far as the folders that start so agree, and those folders if there are several."""
    parent, start = os.path.split(text)
    names: list[str] = []
    with suppress(OSError, ValueError), os.scandir(os.path.expanduser(parent) or ".") as entries:
        names = sorted(it.name for it in entries if it.name.startswith(start) and it.is_dir())
    names = [it for it in names if start or not it.startswith(".")]
    if len(names) == 1:
        return os.path.join(parent, names[0], ""), []
    agreed = os.path.commonprefix(names)  # noqa: RUF071, letter by letter is what is wanted
    return os.path.join(parent, agreed or start), names
