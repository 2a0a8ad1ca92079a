"""Load and encode pictures in the background, and keep the recent ones."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from PIL import Image

from tui_nav.errors import PictureError
from tui_nav.graphics.picture import Patch, Picture
from tui_nav.graphics.terminal import Terminal

MOST_BYTES = 48_000_000

Load = Callable[[tuple[int, int]], Image.Image]
K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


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
        self._failed: dict[Order, str] = {}
        # Two threads, so that one slow original does not hold up everything else.
        self._loads: _Jobs[Order, Picture | str] = _Jobs(2, self._keep, on_bug)
        self._encodings: _Jobs[Patch, None] = _Jobs(1, lambda *_: on_ready(), on_bug)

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
        for order in wanted.keys() & self._kept.keys():
            self._kept.move_to_end(order)
        self._load_missing()

    def encode(self, patches: Iterable[tuple[Picture, Patch]]) -> None:
        """Encode these patches, and no others that were waiting."""
        self._encodings.run({patch: partial(picture.encode, patch) for picture, patch in patches})

    def start_over(self, terminal: Terminal) -> None:
        """Make every picture anew for another kind of terminal."""
        self._terminal = terminal
        self._kept.clear()
        self._loads.forget()
        self._load_missing()

    def close(self) -> None:
        self._loads.close()
        self._encodings.close()

    def _wanted(self) -> dict[Order, Load]:
        latest_first = reversed(self._wishes.values())
        return {order: load for loads in latest_first for order, load in loads.items()}

    def _load_missing(self) -> None:
        self._loads.run(
            {
                order: partial(_make, order, load, self._terminal)
                for order, load in self._wanted().items()
                if self.get(order) is None
            }
        )

    def _keep(self, order: Order, result: Picture | str) -> None:
        if isinstance(result, str):
            self._failed[order] = result
        else:
            self._kept[order] = result
            excess = sum(picture.weight for picture in self._kept.values()) - MOST_BYTES
            for old in list(self._kept):
                if excess <= 0:
                    break
                if not any(old in loads for loads in self._wishes.values()):
                    excess -= self._kept.pop(old).weight
        self._on_ready()


def _make(order: Order, load: Load, terminal: Terminal) -> Picture | str:
    try:
        image = load((order.columns * terminal.cell[0], order.rows * terminal.cell[1]))
    except PictureError as error:
        return str(error) or "no picture"
    return Picture(image, order.columns, order.rows, terminal)


class _Jobs(Generic[K, V]):
    """Threads that work on the latest wishes only."""

    def __init__(
        self, threads: int, on_result: Callable[[K, V], None], on_bug: Callable[[Exception], None]
    ) -> None:
        self._pool = ThreadPoolExecutor(threads, "pictures")
        self._futures: dict[K, Future[V]] = {}
        self._on_result, self._on_bug = on_result, on_bug

    def run(self, jobs: Mapping[K, Callable[[], V]]) -> None:
        for key in self._futures.keys() - jobs.keys():
            if self._futures[key].cancel():
                del self._futures[key]
        loop = asyncio.get_running_loop()
        for key, job in jobs.items():
            if key not in self._futures:
                future = self._futures[key] = self._pool.submit(job)
                finish = partial(self._finish, key)
                future.add_done_callback(partial(loop.call_soon_threadsafe, finish))

    def forget(self) -> None:
        """Drop even the results of the jobs that have started."""
        self.run({})
        self._futures.clear()

    def close(self) -> None:
        """Wait for the running jobs, whose files and catalog may be closed next."""
        self.forget()
        self._pool.shutdown()

    def _finish(self, key: K, future: Future[V]) -> None:
        if self._futures.get(key) is future:
            del self._futures[key]
            try:
                self._on_result(key, future.result())
            except Exception as error:
                self._on_bug(error)
