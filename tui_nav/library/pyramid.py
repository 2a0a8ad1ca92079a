"""The relevance pyramid, in terms of files."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from tui_nav.descriptor import Rows
from tui_nav.library.collection import Collection
from tui_nav.library.entry import Entry
from tui_nav.library.methods import METHODS, resolve_method
from tui_nav.search.pyramid import Group


@dataclass(frozen=True, repr=False)
class Node:
    """A group of similar images. A node without children is one image."""

    collection: Collection
    group: Group

    @classmethod
    def over(cls, collection: Collection, rows: Rows, method_name: str) -> Node:
        """The top of a pyramid over these rows."""
        space = METHODS[resolve_method(collection, method_name)].space(collection)
        return cls(collection, Group(rows, space))

    def __repr__(self) -> str:
        return f"<Node of {self.size}, like {self.path}>"

    @property
    def size(self) -> int:
        return len(self.group.rows)

    @property
    def path(self) -> Path:
        """The image that represents the group best."""
        return Entry(self.collection, self.group.medoid).path

    @property
    def paths(self) -> list[Path]:
        return [Entry(self.collection, row).path for row in self.group.rows.tolist()]

    @property
    def children(self) -> list[Node]:
        """Up to four groups, in reading order of a 2×2 in which similar ones touch."""
        return [Node(self.collection, child) for child in self.group.children]
