"""The main pane: a page of thumbnails, or a screen of the pyramid."""

from textual.geometry import Region, Size

from tui_nav.browsing.listing import PyramidFrame, Shape
from tui_nav.browsing.model import ViewModel
from tui_nav.browsing.state import Pane
from tui_nav.browsing.views import number_of
from tui_nav.text import dotted
from tui_nav.tui.cards import CARD_ASPECT, CARD_LINES, box_labels, divided, shape_for
from tui_nav.tui.findings import findings_scene
from tui_nav.tui.headings import headings_over
from tui_nav.tui.panel import Scene, joined
from tui_nav.tui.thumbnails import ThumbnailPane

MOST_USUAL_LINES = 6
LEAST_CARD_LINES = 5
TALLEST = 1.1  # times the usual proportion of a card


class Grid(ThumbnailPane):
    PANE = Pane.IMAGES

    extra_lines = 0  # of thumbnails; set by + and -

    def shape_in(self, size: Size) -> Shape:
        """What it would show at that size."""
        room = Size(size.width, size.height - 1)
        usual = min(round(room.height / CARD_LINES), MOST_USUAL_LINES)
        lines = max(1, min(usual + self.extra_lines, room.height // LEAST_CARD_LINES))
        return shape_for(room, lines, self.cell)

    def magnify(self, steps: int) -> None:
        before = self.shape_in(self.size)
        self.extra_lines -= steps
        if self.shape_in(self.size) == before:  # there is no such size
            self.extra_lines += steps

    def draw(self, model: ViewModel) -> Scene:
        page, state = model.images, model.state
        if page.slots:
            tiles, labels = self._pyramid(model)
        elif page.headings:
            tiles, labels = self._under_headings(model)
        elif model.boxes is not None:
            tiles, labels = findings_scene(self, model.boxes, model)
        else:
            tiles, labels = self.in_lines(model, self._used(model))
        terms = [f"/{state.filter}" if state.filter else "", page.title]
        right = f"{page.number:,}/{page.pages:,}" if page.pages > 1 else ""
        if page.is_behind:
            key = number_of(state.view)  # the title of a search for words needs the room
            right = f"{key} updates" if state.query.has_words else f"press {key} for new images"
        labels.append(self.heading(dotted(*terms), right, active=model.state.pane is self.PANE))
        if not page.count:
            labels += self.paragraph(page.advice or model.why_no_images, self.size.height // 2 - 1)
        return tiles, labels

    def _used(self, model: ViewModel) -> Region:
        """The room, less what would only stand empty above the pictures of a few wide cards."""
        room, (columns, lines) = self.room, model.images.shape
        tall = room.width / columns / CARD_ASPECT * self.cell[0] / self.cell[1] * TALLEST
        spare = max(room.height - lines * (int(tall) + 2), 0)
        return room.shrink((spare // 2, 0, spare - spare // 2, 0))

    def _under_headings(self, model: ViewModel) -> Scene:
        page, lines, scenes = model.images, divided(self.room, model.images.shape), list[Scene]()
        for line, places in zip(page.lines, lines, strict=False):
            headings = headings_over(range(line[0][0], line[-1][0] + 1), places, page, self)
            above = int(bool(headings) or places[0].height == lines[0][0].height)
            scenes.append(([], headings))
            scenes += (
                self.card(index, item, place.shrink((above, 0, 0, 0)), model, lift=1)
                for (index, item), place in zip(line, places, strict=False)
            )
        return joined(scenes)

    def _pyramid(self, model: ViewModel) -> Scene:
        page, room = model.images, self.room
        frames = dict.fromkeys(slot.frame for slot in page.slots)
        columns = max(it.left + it.shape.columns for it in frames)
        lines = max(it.top + it.shape.lines for it in frames)
        if room.width < columns * LEAST_CARD_LINES or room.height < lines * LEAST_CARD_LINES:
            return [], self.paragraph("Too small for the groups. p shows a list.", 1)
        xs = [room.x + room.width * it // columns for it in range(columns + 1)]
        ys = [room.y + room.height * it // lines for it in range(lines + 1)]
        scenes = []
        for frame in frames:
            right, bottom = frame.left + frame.shape.columns, frame.top + frame.shape.lines
            region = Region.from_corners(xs[frame.left], ys[frame.top], xs[right], ys[bottom])
            scenes.append(self._framed(frame, region, model))
        return joined(scenes)

    def _framed(self, frame: PyramidFrame, region: Region, model: ViewModel) -> Scene:
        """The title of the group that Enter would open stands out."""
        page = model.images
        members = [(at, item) for at, item in page.lines[0] if page.slots[at].frame == frame]
        shape = frame.shape.snug(page.slots[members[-1][0]].place + 1)
        places = [it for line in divided(region.shrink((1, 1, 1, 1)), shape) for it in line]
        lift = 0.5 if shape.lines < frame.shape.lines else 0
        tiles, labels = joined(
            self.card(at, item, places[page.slots[at].place], model, lift=lift)
            for at, item in members
        )
        slot, cursor = page.slots[members[0][0]], page.slots[page.cursor]
        is_current = not slot.is_best and slot.group == cursor.group
        ink = self.ink("cursor" if is_current else "idle" if slot.is_best else "muted")
        return tiles, [*labels, *box_labels(region, frame.title, self.ink("faint"), ink)]
