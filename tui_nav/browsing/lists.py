"""The open lists of images. One is computed again only when its spec or the library changes."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path

from tui_nav.browsing.listing import Listing, Pager
from tui_nav.errors import ModelError, QueryError
from tui_nav.frozen import frozen
from tui_nav.library.api import Library

MOST_RANKED = 10_000  # images in a list that is ranked or drawn by lot


class ListSpec:
    """All that a listing depends on beside the library, as a frozen dataclass."""

    def listing(self, library: Library) -> Listing:
        raise NotImplementedError

    def open(self, library: Library, last_spec: ListSpec | None, last: Pager | None) -> Pager:
        """The listing with its cursor, in place of what the pane showed last."""
        listing = self.listing(library)
        return Pager(listing).at(listing.first)

    def follow(self, library: Library, pager: Pager, *, hold: bool) -> Pager | None:
        """After the library has changed. The cursor keeps its image, and with `hold` its page.

        None has the list opened anew.
        """
        held = pager.shown.stop if hold else pager.index + 1
        return pager.showing(self.listing(library).after(pager.listing, held))


@frozen
class NamedList(ListSpec):
    """Images that the user chose."""

    title: str
    paths: tuple[Path, ...]
    advice: str = ""

    def listing(self, library: Library) -> Listing:
        return Listing.of_paths(library, self.title, self.paths, self.advice)

    def open(self, library: Library, last_spec: ListSpec | None, last: Pager | None) -> Pager:
        """One image more or less leaves the cursor be."""
        return Pager(self.listing(library)).at(last.index if last else 0)

    def follow(self, library: Library, pager: Pager, *, hold: bool) -> Pager:
        return replace(pager, listing=self.listing(library))


class OpenLists:
    def __init__(self, library: Library) -> None:
        self.library = library
        self._open: dict[Hashable, tuple[ListSpec, Pager]] = {}

    def get(self, key: Hashable, spec: ListSpec) -> Pager:
        last_spec, pager = self._open.get(key, (None, None))
        if pager is None or spec != last_spec:
            try:
                pager = spec.open(self.library, last_spec, pager)
            except (QueryError, ModelError) as error:
                pager = Pager(Listing(self.library, "no search", advice=f"{error}. Esc goes back."))
            self._open[key] = spec, pager
        return pager

    def put(self, key: Hashable, pager: Pager) -> None:
        self._open[key] = self._open[key][0], pager

    def drop_if_behind(self, key: Hashable) -> bool:
        """Have a list opened anew if it was held still while the library changed."""
        is_behind = key in self._open and self._open[key][1].listing.is_behind
        if is_behind:
            del self._open[key]
        return is_behind

    def follow(self, library: Library, *, hold: bool) -> None:
        self.library = library
        for key, (spec, pager) in list(self._open.items()):
            try:
                followed = spec.follow(library, pager, hold=hold) if pager.item else None
            except (QueryError, ModelError):  # an example or the model has gone; matches may stay
                followed = pager.showing(pager.listing.remaining_in(library))
            if followed:
                self.put(key, followed)
            else:
                del self._open[key]
