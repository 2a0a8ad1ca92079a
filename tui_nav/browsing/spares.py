"""Marks that were set by `d` or `D`, and hold only while the file is a spare."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui_nav.browsing.state import Marks
from tui_nav.library.api import Library, still_safe

if TYPE_CHECKING:
    from tui_nav.library.api import actions


def sound_marks(marks: Marks, library: Library, digest_of: actions.DigestOf | None = None) -> Marks:
    """Without the spares that no longer are: on disk, or by a `K` in another run."""
    if not (spares := list(filter(None, marks.values()))):
        return marks
    kept = set(library.answers().kept())
    safe = {
        it.path
        for it in still_safe(spares, digest_of)
        if not (kept and kept.intersection([it.path, *it.path.parents]))
    }
    return {path: removal for path, removal in marks.items() if removal is None or path in safe}
