"""Which part of a picture the viewer shows."""

from __future__ import annotations

from typing import NamedTuple

MOST_DOUBLINGS = 5
PAN = 0.25  # of the visible part, for one key press

Window = tuple[float, float, float, float]


class Zoom(NamedTuple):
    doublings: int = 0
    # From 0, with the left or top edge in view, to 1, with the right or bottom edge.
    across: float = 0.5
    down: float = 0.5

    @property
    def factor(self) -> int:
        return 1 << self.doublings

    def by(self, steps: int) -> Zoom:
        doublings = min(self.doublings + steps, MOST_DOUBLINGS)
        return Zoom(doublings, self.across, self.down) if doublings > 0 else Zoom()

    def panned(self, across: int, down: int) -> Zoom:
        stride = PAN / (self.factor - 1)
        x, y = self.across + across * stride, self.down + down * stride
        return Zoom(self.doublings, min(max(x, 0), 1), min(max(y, 0), 1))

    def window(self, size: tuple[int, int], box: tuple[int, int]) -> Window:
        """The visible part of a picture of this size, when it is drawn in a box of pixels."""
        scale = min(box[0] / size[0], box[1] / size[1]) * self.factor
        width, height = min(box[0] / scale, size[0]), min(box[1] / scale, size[1])
        left, top = (size[0] - width) * self.across, (size[1] - height) * self.down
        return left, top, min(left + width, size[0]), min(top + height, size[1])
