"""Load and encode pictures in the background, and keep the recent ones."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache, partial
from operator import attrgetter
from typing import NamedTuple

from PIL import Image

from tui_nav.errors import PictureError
from tui_nav.graphics.fitted import FittedPicture, Patch
from tui_nav.graphics.terminal import Terminal
from tui_nav.graphics.thread import LatestOnlyThread

MOST_BYTES = 48_000_000
LARGE = 1000  # cells; a picture of this size is likely to be decoded from a slow original

Load = Callable[[tuple[int, int]], Image.Image]


class CacheKey(NamedTuple):
    """A picture at a size in cells."""

    content: Hashable
    columns: int
    rows: int


Loads = Mapping[CacheKey, Load]


class PictureCache:
    """The pictures of all canvases. For the event loop's thread, on which it also calls back."""

    def __init__(
        self, terminal: Terminal, on_ready: Callable[[], None], on_bug: Callable[[Exception], None]
    ) -> None:
        self._terminal = terminal
        self._on_ready = on_ready
        self._requests: dict[Hashable, Loads] = {}
        self._ahead: dict[Hashable, Callable[[], Loads]] = {}
        self._is_preparing = False
        self._kept: OrderedDict[CacheKey, FittedPicture] = OrderedDict()
        self._weight = 0
        self._failed: dict[CacheKey, str] = {}
        # Large pictures have their own thread, so that they hold up no thumbnail.
        self._loads = {large: LatestOnlyThread(self._keep, on_bug) for large in (False, True)}
        self._encodings = LatestOnlyThread[Patch, None](self._encoded, on_bug)

    def get(self, key: CacheKey) -> FittedPicture | str | None:
        """Return the picture, or why there is none, or None while it loads."""
        return self._kept.get(key) or self._failed.get(key)

    def want(self, owner: Hashable, loads: Loads, ahead: Callable[[], Loads]) -> None:
        """Replace what `owner` wants now and next. Loads that nobody wants any more never start."""
        self._is_preparing = False
        self._requests.pop(owner, None)
        self._ahead.pop(owner, None)
        if loads:
            self._requests[owner], self._ahead[owner] = loads, cache(ahead)
        wanted = self._wanted()
        # A file that failed gets another try when it is next shown.
        self._failed = {key: why for key, why in self._failed.items() if key in wanted}
        for key in filter(self._kept.__contains__, wanted):
            self._kept.move_to_end(key)
        self._load_missing()

    def encode(self, patches: Iterable[tuple[FittedPicture, Patch]]) -> None:
        """Encode these patches, and no others that were waiting."""
        self._is_preparing = False
        self._encode(patches)

    def prepare(self) -> None:
        """Load and encode what is wanted next, until `want` or `encode` is called."""
        if not self._is_preparing and all(map(self.get, self._wanted())):
            self._is_preparing = True
            self._load_missing()
            self._encode_ahead()

    def adapt(self, terminal: Terminal) -> None:
        """Make every picture anew, if this terminal needs them different."""
        needs = attrgetter("protocol", "cell", "truecolor")
        if needs(terminal) == needs(self._terminal):
            return
        self._terminal = terminal
        self._is_preparing = False
        self._kept.clear()
        self._weight = 0
        for thread in self._loads.values():
            thread.forget()
        self._load_missing()

    def close(self) -> None:
        self._ahead.clear()
        self._encodings.close()
        for thread in self._loads.values():
            thread.close()

    def _wanted(self) -> Loads:
        latest_first = reversed(self._requests.values())
        return {key: load for loads in latest_first for key, load in loads.items()}

    def _next(self) -> Loads:
        return {key: load for ahead in self._ahead.values() for key, load in ahead().items()}

    def _encode(self, patches: Iterable[tuple[FittedPicture, Patch]]) -> None:
        self._encodings.run(
            {patch: partial(picture.encode, patch) for picture, patch in patches if not patch.data}
        )

    def _encode_ahead(self) -> None:
        pictures = filter(None, map(self._kept.get, self._next()))
        self._encode((picture, patch) for picture in pictures for patch in picture.patches)

    def _encoded(self, _: object) -> None:
        if not self._is_preparing:
            self._on_ready()

    def _load_missing(self) -> None:
        wanted = self._next() if self._is_preparing else self._wanted()
        missing = {key: load for key, load in wanted.items() if not self.get(key)}
        for large, thread in self._loads.items():
            thread.run(
                {
                    key: partial(_make, key, load, self._terminal, is_ahead=self._is_preparing)
                    for key, load in missing.items()
                    if (key.columns * key.rows >= LARGE) == large
                }
            )

    def _keep(self, results: dict[CacheKey, FittedPicture | str]) -> None:
        for key, result in results.items():
            if isinstance(result, str):
                self._failed[key] = result
            else:
                self._kept[key] = result
                self._weight += result.weight
        wanted = self._wanted()
        while self._weight > MOST_BYTES:
            oldest = next((key for key in self._kept if key not in wanted), None)
            if oldest is None:
                break
            self._weight -= self._kept.pop(oldest).weight
        if self._is_preparing:
            self._encode_ahead()
        else:
            self._on_ready()


def _make(key: CacheKey, load: Load, terminal: Terminal, *, is_ahead: bool) -> FittedPicture | str:
    try:
        image = load(terminal.pixels(key.columns, key.rows))
    except PictureError as error:
        return str(error) or "no picture"
    picture = FittedPicture(image, key.columns, key.rows, terminal)
    if terminal.protocol == "iterm2":  # a JPEG costs no more than the blocks that it saves
        for patch in picture.patches:
            picture.encode(patch)
    if terminal.tmux or not picture.patches or not is_ahead:
        picture.blocks()
    return picture
