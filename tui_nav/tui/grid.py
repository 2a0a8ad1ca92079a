"""The main pane: a page of thumbnails, or the pyramid's four groups."""

from rich.text import Text
from textual.geometry import Region, Size

from tui_nav.browsing.listing import Shape
from tui_nav.browsing.model import ViewModel
from tui_nav.browsing.state import Pane
from tui_nav.browsing.views import number_of
from tui_nav.text import dotted
from tui_nav.tui.canvas import Label
from tui_nav.tui.panel import Scene
from tui_nav.tui.thumbnails import GAP, ThumbnailPane


class Grid(ThumbnailPane):
    PANE = Pane.IMAGES

    extra_lines = 0  # of thumbnails; set by + and -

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

    def draw(self, model: ViewModel) -> Scene:
        page, state = model.images, model.state
        tiles, labels = self._in_groups(model) if page.slots else self.in_lines(model)
        terms = [f"/{state.filter}" if state.filter else "", page.title]
        right = f"{page.number:,}/{page.pages:,}" if page.pages > 1 else ""
        if page.is_behind:
            key = number_of(state.view)  # the title of a search for words needs the room
            right = f"{key} updates" if state.query.has_words else f"press {key} for new images"
        labels.append(self.heading(dotted(*terms), right, active=model.state.pane is self.PANE))
        if not page.count:
            labels += self.paragraph(page.advice or model.why_no_images, self.size.height // 2 - 1)
        return tiles, labels

    def _in_groups(self, model: ViewModel) -> Scene:
        frame = Size(self.size.width // 2, (self.size.height - 1) // 2)
        if frame.width < 7 or frame.height < 4:
            return [], self.paragraph("Too small for the pyramid. p shows a list.", 1)
        tiles, labels, self._targets = [], [], []
        for group in sorted({slot.group for slot in model.images.slots}):
            area = Region(group % 2 * frame.width, 1 + group // 2 * frame.height, *frame)
            more_tiles, more_labels = self._in_frame(group, area, model)
            tiles += more_tiles
            labels += more_labels
        return tiles, labels

    def _in_frame(self, group: int, frame: Region, model: ViewModel) -> Scene:
        """Up to four pictures. Captions lie on the frame where that saves a precious line."""
        page = model.images
        members = [(at, item) for at, item in page.lines[0] if page.slots[at].group == group]
        is_current = group == page.slots[page.cursor].group
        ink = self.ink("accent" if is_current else "faint")
        roomy = frame.height >= 14
        width, height = (frame.width - 3) // 2, (frame.height - 2 - roomy) // 2
        right, bottom = frame.x + 2 * width + 2, frame.y + 2 * height + 1 + roomy
        halves = {(x, y): Text("─" * width, ink) for x in (0, 1) for y in (frame.y, bottom)}
        size = sum(page.slots[index].size for index, _ in members)
        if roomy and size > 1:
            halves[0, frame.y] = Text(
                f"─ {size:,} images ".ljust(width, "─")[:width],
                ink if is_current else self.ink("muted"),
            )
        tiles, labels = [], []
        for index, item in members:
            _, corner, size = page.slots[index]
            y, x = divmod(corner or 0, 2)
            area = Region(
                frame.x + 1 + x * (width + 1), frame.y + 1 + y * (height + roomy), width, height
            )
            if corner is None:
                area = Region(area.x, area.y, 2 * width + 1, bottom - area.y)
            tiles.append(self.tile(item, area))
            self._targets.append((area, index))
            more = f" +{size - 1:,}" if size > 1 else ""
            caption = self.caption(index, item, item.path.name, width, model, more)
            if area.bottom == bottom or not roomy:
                halves[x, bottom if area.bottom == bottom else frame.y] = caption
            else:
                labels.append(Label(area.x, area.bottom, caption))
        for y, (start, end) in ((frame.y, "╭╮"), (bottom, "╰╯")):
            line = Text.assemble((start, ink), halves[0, y], ("─", ink), halves[1, y], (end, ink))
            labels.append(Label(frame.x, y, line))
        sides = [(x, y) for x in (frame.x, right) for y in range(frame.y + 1, bottom)]
        return tiles, labels + [Label(x, y, Text("│", ink)) for x, y in sides]
