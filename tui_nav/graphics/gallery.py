"""Load and encode pictures in the background, and keep the recent ones."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from PIL import Image

from tui_nav.errors import PictureError
from tui_nav.graphics.jobs import Jobs
from tui_nav.graphics.picture import Patch, Picture
from tui_nav.graphics.terminal import Terminal

MOST_BYTES = 48_000_000
LARGE = 1000  # cells; a picture of this size is likely to be decoded from a slow original

Load = Callable[[tuple[int, int]], Image.Image]


class Order(NamedTuple):
    """A picture at a size in cells."""

    key: Hashable
    columns: int
    rows: int


class Gallery:
    """The pictures of all canvases. For the event loop's thread, on which it also calls back."""

    def __init__(
        self, terminal: Terminal, on_ready: Callable[[], None], on_bug: Callable[[Exception], None]
    ) -> None:
        self._terminal = terminal
        self._on_ready = on_ready
        self._wishes: dict[Hashable, Mapping[Order, Load]] = {}
        self._kept: OrderedDict[Order, Picture] = OrderedDict()
        self._weight = 0
        self._failed: dict[Order, str] = {}
        # Large pictures have their own thread, so that they hold up no thumbnail.
        self._loads = {large: Jobs(self._keep, on_bug) for large in (False, True)}
        self._encodings: Jobs[Patch, None] = Jobs(lambda _: on_ready(), on_bug)

    def get(self, order: Order) -> Picture | str | None:
        """Return the picture, or why there is none, or None while it loads."""
        return self._kept.get(order) or self._failed.get(order)

    def want(self, owner: Hashable, loads: Mapping[Order, Load]) -> None:
        """Replace what `owner` wants. Loads that nobody wants any more never start."""
        self._wishes.pop(owner, None)
        if loads:
            self._wishes[owner] = loads
        wanted = self._wanted()
        # A file that failed gets another try when it is next shown.
        self._failed = {order: why for order, why in self._failed.items() if order in wanted}
        for order in filter(self._kept.__contains__, wanted):
            self._kept.move_to_end(order)
        self._load_missing()

    def encode(self, patches: Iterable[tuple[Picture, Patch]]) -> None:
        """Encode these patches, and no others that were waiting."""
        self._encodings.run({patch: partial(picture.encode, patch) for picture, patch in patches})

    def adapt(self, terminal: Terminal) -> None:
        """Make every picture anew, if this terminal needs them different."""
        needs = attrgetter("protocol", "cell", "truecolor")
        if needs(terminal) == needs(self._terminal):
            return
        self._terminal = terminal
        self._kept.clear()
        self._weight = 0
        for jobs in self._loads.values():
            jobs.forget()
        self._load_missing()

    def close(self) -> None:
        self._encodings.close()
        for jobs in self._loads.values():
            jobs.close()

    def _wanted(self) -> dict[Order, Load]:
        latest_first = reversed(self._wishes.values())
        return {order: load for loads in latest_first for order, load in loads.items()}

    def _load_missing(self) -> None:
        missing = {order: load for order, load in self._wanted().items() if not self.get(order)}
        for large, jobs in self._loads.items():
            jobs.run(
                {
                    order: partial(_make, order, load, self._terminal)
                    for order, load in missing.items()
                    if (order.columns * order.rows >= LARGE) == large
                }
            )

    def _keep(self, results: dict[Order, Picture | str]) -> None:
        for order, result in results.items():
            if isinstance(result, str):
                self._failed[order] = result
            else:
                self._kept[order] = result
                self._weight += result.weight
        wanted = self._wanted()
        while self._weight > MOST_BYTES:
            oldest = next((order for order in self._kept if order not in wanted), None)
            if oldest is None:
                break
            self._weight -= self._kept.pop(oldest).weight
        self._on_ready()


def _make(order: Order, load: Load, terminal: Terminal) -> Picture | str:
    try:
        image = load((order.columns * terminal.cell[0], order.rows * terminal.cell[1]))
    except PictureError as error:
        return str(error) or "no picture"
    return Picture(image, order.columns, order.rows, terminal)
