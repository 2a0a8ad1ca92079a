"""What is said of the findings on a page: around each, and at length of the one at the cursor."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tui_nav.browsing.checking.checked import Checked, Pair
from tui_nav.browsing.checking.lists import DISMISSED, FOLDERS, TITLES, KindList, Row, has_spares
from tui_nav.browsing.groups import GroupPager
from tui_nav.browsing.listing import Listing, Pager
from tui_nav.browsing.model import Box, Folder, Remark
from tui_nav.browsing.state import Marks
from tui_nav.text import counted, dotted

if TYPE_CHECKING:
    from tui_nav.library.api import CopiedFolder

SAMPLES = 6  # pictures that stand for a folder


class Sheet(NamedTuple):
    checked: Checked
    kind: KindList
    pager: Pager
    marks: Marks

    @property
    def number(self) -> int:
        """Of the finding at the cursor."""
        return self.kind.groups.number_at(self.pager.index)

    @property
    def row(self) -> Row:
        return self.kind.rows[self.number]

    def boxes(self) -> list[Box]:
        return [self._box(number, shown) for number, shown in self._shown()]

    def pairs(self) -> list[Pair]:
        """Those whose differences are wanted, the cursor's first."""
        numbers = [self.number, *(number for number, _ in self._shown())]
        return list(filter(None, map(self._pair, numbers)))

    def remarks(self) -> Iterator[Remark]:
        """Of the finding at the cursor."""
        item = self.pager.item
        kind, finding = self.row
        if folder := self.row.folder:
            yield Remark(
                folder.folder.name, [f"is all in {self._name(folder.inside)}", *folder.caveats]
            )
        elif pair := self._pair(self.number):
            other = "the other side" if kind == "leaks" else "the best"
            said = self.checked.differences.get(pair, ["…"])
            yield Remark(_told_apart(*pair), [f"beside {other}:", *said])
            if why := finding.why_it_stays(pair[0]):
                yield Remark("Why it stays", [why])
        elif item and (note := finding.files()[0][1]):
            yield Remark(item.path.name, [note])
            if has_spares(kind) and (why := finding.why_it_stays(item.path)):
                yield Remark("Why it stays", [why])

    def _shown(self) -> Iterator[tuple[int, range]]:
        """The number of each group on the page, and those of its indexes that are in view."""
        if isinstance(pager := self.pager, GroupPager):
            shown, groups = pager.shown, pager.groups
            for number in range(groups.number_at(shown[0]), groups.number_at(shown[-1]) + 1):
                whole = groups[number]
                yield number, range(max(whole.start, shown.start), min(whole.stop, shown.stop))

    def _pair(self, number: int) -> Pair | None:
        """The file at the cursor, or else the first that is at fault, beside the best."""
        pager, group, (kind, _) = self.pager, self.kind.groups[number], self.kind.rows[number]
        if len(group) < 2 or kind == FOLDERS:
            return None
        if kind == "leaks":
            return pager.listing[group[0]].path, pager.listing[group[1]].path
        index = pager.index if pager.index in group[1:] else group[1]
        return pager.listing[index].path, pager.listing[group[0]].path

    def _box(self, number: int, shown: range) -> Box:
        (kind, finding), whole = self.kind.rows[number], self.kind.groups[number]
        first, last = shown.start - whole.start + 1, shown.stop - whole.start
        title = dotted(
            TITLES[kind] if self.kind.name == DISMISSED else f"#{number + 1:,}",
            f"{first:,}–{last:,} of {len(whole):,}" if shown != whole else "",
            finding.gist if len(whole) > 1 else "",
        )
        marked = sum(it.path in self.marks for it in finding.removals)
        status = f"{marked:,} marked" if marked else ""
        if folder := self.kind.rows[number].folder:
            return Box(shown, title, status, dotted(*folder.caveats), self._folders(folder))
        pair = self._pair(number)
        return Box(
            shown, title, status, dotted(*self.checked.differences.get(pair, ()) if pair else ())
        )

    def _folders(self, found: CopiedFolder) -> list[Folder]:
        copies = list(found.originals)[:: max(found.images // SAMPLES, 1)][:SAMPLES]
        originals = [found.originals[it] for it in copies]
        is_around = found.folder.is_relative_to(found.inside)
        sides = (
            (found.inside, originals, "the rest of it has them" if is_around else "has them all"),
            (found.folder, copies, counted(len(found.removals), "spare")),
        )
        return [
            Folder(self._name(folder), note, [listing[it] for it in range(len(paths))])
            for folder, paths, note in sides
            for listing in [Listing.of_paths(self.checked.library, "", paths)]
        ]

    def _name(self, folder: Path) -> str:
        root = self.checked.library.root
        if folder == root:
            return f"{root.name}/"
        return f"{folder.relative_to(root) if root in folder.parents else folder}/"


def _told_apart(this: Path, other: Path) -> str:
    """As little of the end of a path as tells it from the other."""
    depth = 1
    while this.parts[-depth:] == other.parts[-depth:] and depth < len(this.parts):
        depth += 1
    return str(Path(*this.parts[-depth:]))
