"""Marks that were set by `d` or `D`, and hold only while the file is a spare."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui_nav.browsing.state import Marks
from tui_nav.library.api import Library, still_safe

if TYPE_CHECKING:
    from tui_nav.library.api import actions


def sound_marks(marks: Marks, library: Library, digest_of: actions.DigestOf | None = None) -> Marks:
    """Without the spares that no longer are, on disk or by a `K` in another run."""
    safe = set(still_safe(filter(None, marks.values()), digest_of))
    if kept := set(library.answers().kept() if safe else ()):
        safe = {it for it in safe if kept.isdisjoint([it.path, *it.path.parents])}
    return {path: removal for path, removal in marks.items() if removal is None or removal in safe}
