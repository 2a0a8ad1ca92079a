"""The images that an action is for, and what the screens do once it is over."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import field, replace
from pathlib import Path

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.spares import sound_marks
from tui_nav.browsing.state import Marks, Relevance
from tui_nav.frozen import frozen
from tui_nav.library.api import Library, Query, actions, locate
from tui_nav.text import counted


@frozen
class Choice:
    """The marked images, or else the one under the cursor."""

    library: Library
    images: Marks
    are_marked: bool
    filter: str
    belongs_in: Path | None  # as the view knows
    unsafe: Sequence[Path] = ()  # marked as spares, and left out since they no longer are
    digest_of: actions.DigestOf = field(default_factory=actions.digests_until_changed)

    @classmethod
    def of(cls, browser: Browser) -> Choice:
        marks = browser.state.marks
        images = marks or dict.fromkeys(browser.marked_or_current())
        home = browser.view.folder_for(images, browser)
        return cls(browser.library, images, bool(marks), browser.state.filter, home)

    def verified(self) -> Choice:
        """As the files are at this moment."""
        images = sound_marks(self.images, self.library, self.digest_of)
        return replace(self, images=images, unsafe=[it for it in self.images if it not in images])

    @property
    def title(self) -> str:
        if self.are_marked:
            return counted(len(self.images), "marked image")
        return next((it.name for it in self.images), "No image")

    def to_sort(self) -> list[Path]:
        """Without marks, all that have a tag and pass the filter."""
        if self.are_marked:
            return list(self.images)
        terms = self.filter.replace("!has:tag", "")  # it hid what was done, which is what is meant
        results = self.library.search(Query(filter=f"has:tag {terms}"))
        return list(map(Path, self.library.collection.paths(results.rows())))

    def usual_folder(self, verb: str, last: str) -> str:
        """`last` is what was typed for this verb before."""
        if verb == actions.MOVE and self.belongs_in:
            return str(self.belongs_in)
        if last:
            return last
        if verb == actions.SET_ASIDE:
            return str(actions.usual_folder(self.library.root, list(self.images)))
        return str(self.library.root) if verb == actions.SORT else ""

    def plan(self, verb: str, folder: str) -> actions.Plan:
        images = self.to_sort() if verb == actions.SORT else list(self.images)
        tags = {it: self.library.tags.of(it) for it in images if verb == actions.SORT}
        # A broken picture can go, but nothing says so of its Live Photo's video or its caption.
        broken = (it.path for it in filter(None, self.images.values()) if not it.kept)
        alone = broken if verb == actions.SET_ASIDE else ()
        return actions.plan(verb, images, folder, self.library.root, tags, alone)


def follow(outcome: actions.Outcome, handled: list[Path], browser: Browser) -> None:
    """Without waiting for a scan: files that have left go out of sight, and marks are spent."""
    moves = {it.source: it.target for it in outcome.done if it.kind == "move"}
    ends = [Path(path) for it in outcome.done for path in (it.source, it.target)]

    def moved(paths: tuple[Path, ...]) -> tuple[Path, ...]:
        return tuple(Path(moves.get(locate(it), it)) for it in paths)

    state, spent = browser.state, {*handled, *(it for it in ends if not os.path.lexists(it))}
    marks = {path: removal for path, removal in state.marks.items() if path not in spent}
    listed = tuple(it for it in state.listed_marks if it not in spent)
    relevance = Relevance(moved(state.relevance.liked), moved(state.relevance.unliked))
    browser.change(marks=marks, listed_marks=listed, relevance=relevance)
    browser.look_again_at([*handled, *ends])
    browser.library.tags.refresh()
