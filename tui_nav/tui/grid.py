"""The main pane: a page of thumbnails, or the pyramid's four groups."""

from rich.text import Text
from textual.geometry import Region, Size

from tui_nav.browsing.listing import Shape
from tui_nav.browsing.sight import Sight
from tui_nav.browsing.state import Pane, View
from tui_nav.text import dotted
from tui_nav.tui.canvas import Label
from tui_nav.tui.panel import Scene
from tui_nav.tui.sheet import GAP, Sheet


class Grid(Sheet):
    PANE = Pane.IMAGES

    extra_lines = 0  # of thumbnails; set by + and -
    waiting = "Looking for images…"  # what to say while there are no images

    @property
    def shape(self) -> Shape:
        room = self.size.height - 1
        usual = min(round(1.3 + room / 12), 6)
        lines = max(1, min(usual + self.extra_lines, room // 4))
        width = max(room // lines - 1, 1) * self.proportion
        return Shape(max(1, int((self.size.width + GAP) / (width + GAP) + 0.35)), lines)

    @property
    def shape_for_copies(self) -> Shape:
        """Duplicates come in twos and threes, and need room for their paths and a close look."""
        return Shape(max(2, self.size.width // 36), max(1, round(self.shape.lines * 0.7)))

    def magnify(self, steps: int) -> None:
        before = self.shape
        self.extra_lines -= steps
        if self.shape == before:  # there is no such size
            self.extra_lines += steps

    def draw(self, sight: Sight) -> Scene:
        page, state = sight.images, sight.state
        tiles, labels = self._in_groups(sight) if page.seats else self.in_lines(sight)
        is_ordered = state.view is View.COLORS or (state.view is View.SIMILAR and state.ranked)
        order = f"by {state.order}" if is_ordered and state.order != "match" else ""
        terms = [f"/{state.filter}" if state.filter else "", page.title, order]
        right = f"{page.number:,}/{page.pages:,}" if page.pages > 1 else ""
        if page.is_behind and state.view is View.SIMILAR:
            right = "press 2 for new images"
        labels.append(self.heading(dotted(*terms), right, active=sight.state.pane is self.PANE))
        if not page.count:
            labels += self.paragraph(
                page.advice or self._why_empty(sight), self.size.height // 2 - 1
            )
        return tiles, labels

    def _why_empty(self, sight: Sight) -> str:
        if not sight.total:
            return self.waiting
        if sight.state.filter:
            return "No image passes the filter. / changes it, and Esc takes it back."
        return "There is no other image to compare with. Esc goes back."

    def _in_groups(self, sight: Sight) -> Scene:
        frame = Size(self.size.width // 2, (self.size.height - 1) // 2)
        if frame.width < 7 or frame.height < 4:
            return [], self.paragraph("Too small for the pyramid. p shows a list.", 1)
        tiles, labels, self._targets = [], [], []
        for group in sorted({seat.group for seat in sight.images.seats}):
            place = Region(group % 2 * frame.width, 1 + group // 2 * frame.height, *frame)
            more_tiles, more_labels = self._in_frame(group, place, sight)
            tiles += more_tiles
            labels += more_labels
        return tiles, labels

    def _in_frame(self, group: int, frame: Region, sight: Sight) -> Scene:
        """Up to four pictures. Captions lie on the frame where that saves a precious line."""
        page = sight.images
        members = [(at, item) for at, item in page.lines[0] if page.seats[at].group == group]
        is_current = group == page.seats[page.cursor].group
        ink = self.ink("accent" if is_current else "faint")
        roomy = frame.height >= 14
        width, height = (frame.width - 3) // 2, (frame.height - 2 - roomy) // 2
        right, bottom = frame.x + 2 * width + 2, frame.y + 2 * height + 1 + roomy
        halves = {(x, y): Text("─" * width, ink) for x in (0, 1) for y in (frame.y, bottom)}
        size = sum(page.seats[index].size for index, _ in members)
        if roomy and size > 1:
            halves[0, frame.y] = Text(
                f"─ {size:,} images ".ljust(width, "─")[:width],
                ink if is_current else self.ink("muted"),
            )
        tiles, labels = [], []
        for index, item in members:
            _, corner, size = page.seats[index]
            y, x = divmod(corner or 0, 2)
            place = Region(
                frame.x + 1 + x * (width + 1), frame.y + 1 + y * (height + roomy), width, height
            )
            if corner is None:
                place = Region(place.x, place.y, 2 * width + 1, bottom - place.y)
            tiles.append(self.tile(item, place))
            self._targets.append((place, index))
            more = f" +{size - 1:,}" if size > 1 else ""
            caption = self.caption(index, item, item.path.name, width, sight, more)
            if place.bottom == bottom or not roomy:
                halves[x, bottom if place.bottom == bottom else frame.y] = caption
            else:
                labels.append(Label(place.x, place.bottom, caption))
        for y, (start, end) in ((frame.y, "╭╮"), (bottom, "╰╯")):
            line = Text.assemble((start, ink), halves[0, y], ("─", ink), halves[1, y], (end, ink))
            labels.append(Label(frame.x, y, line))
        sides = [(x, y) for x in (frame.x, right) for y in range(frame.y + 1, bottom)]
        return tiles, labels + [Label(x, y, Text("│", ink)) for x, y in sides]
