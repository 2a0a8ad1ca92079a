"""The base of an app that shows pictures."""

import asyncio
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar, TypeVar

from rich.color import ColorSystem
from rich.console import RenderableType
from textual import events, on
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual.app import App
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.widget import Widget

from tui_nav.graphics import tmux
from tui_nav.graphics.cache import PictureCache
from tui_nav.graphics.identify import told_cell
from tui_nav.graphics.painter import Spot
from tui_nav.graphics.probe import SIZES
from tui_nav.graphics.replies import ROLL_CALL
from tui_nav.graphics.scheduler import PaintScheduler
from tui_nav.graphics.terminal import Terminal
from tui_nav.graphics.tty import measure_cell
from tui_nav.graphics.watch import PaneWatch
from tui_nav.tui.pictures.driver import TerminalDriver
from tui_nav.tui.pictures.holes import UpdateAroundHoles

T = TypeVar("T")

_NAVIGATION = (events.Key, events.MouseScrollDown, events.MouseScrollUp)


class PictureWidget(Widget):
    """What the app needs of a canvas."""

    def spots(self) -> Iterator[Spot]:
        """Yield the areas of its pictures on the screen."""
        raise NotImplementedError

    def pictures_loaded(self) -> None:
        raise NotImplementedError


class PictureApp(App[T]):
    """Owns what its canvases share, and leaves the terminal as it found it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+z", "suspend_process", "Suspend", show=False, priority=True),
        Binding("ctrl+l", "redraw", "Redraw", show=False, priority=True),
    ]

    def __init__(self, terminal: Terminal) -> None:
        super().__init__()
        self.canvases: set[PictureWidget] = set()
        self.cache = PictureCache(terminal, self._pictures_ready, self._handle_exception)
        self.scheduler = PaintScheduler(
            terminal, self.cache, self._visible_spots, self._handle_exception
        )
        self._terminal_driver: TerminalDriver | None = None
        self._pane_watch: PaneWatch | None = None
        self._adopt(terminal)

    def run(self, **options: Any) -> T | None:
        """Raises what crashed the app, once the terminal is restored."""
        result = super().run(**options)
        if self._exception:
            raise self._exception
        return result

    def _fatal_error(self) -> None:
        """Textual would print pages of traceback. It is for the caller of `run` to tell."""
        self._close_messages_no_wait()

    def copy(self, text: str) -> str:
        """Put text on the clipboard, or return why that cannot be done."""
        data, limit = text.encode(errors="replace"), self.terminal.clipboard
        if self.terminal.pane:
            self.run_worker(asyncio.to_thread(tmux.copy, text))
        if limit is None or len(data) <= limit:
            self.copy_to_clipboard(data.decode())
            return ""
        trouble = "That is too much to copy through mosh" if limit else "This terminal cannot copy"
        return f"{trouble}; tmux's buffer has it." if self.terminal.pane else f"{trouble}."

    def action_redraw(self) -> None:
        """Send all text and all pictures again."""
        self._start_over(self.terminal, self.size)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, _NAVIGATION) and not event.is_forwarded:
            key = event.key if isinstance(event, events.Key) else "wheel"
            self.scheduler.note_key(key, event.time)
        elif isinstance(event, events.Resize) and self._terminal_driver is not None:
            self._resized(event.size, self._terminal_driver)
        if isinstance(event, events.Resize | events.AppFocus | events.AppBlur) and self._pane_watch:
            self._pane_watch.hurry()
        await super().on_event(event)

    @on(events.Mount)
    def _watch_pane(self) -> None:
        if self.terminal.pane and self._terminal_driver:
            self._pane_watch = PaneWatch(
                self.terminal,
                self.scheduler,
                self._terminal_driver,
                lambda terminal: self._start_over(terminal, self.size),
            )
            self.scheduler.find_origin = self._pane_watch.origin
            self.run_worker(self._pane_watch.run(), group="terminal")

    @on(events.Unmount)
    def _close_cache(self) -> None:
        self.cache.close()

    def _build_driver(
        self, headless: bool, inline: bool, mouse: bool, size: tuple[int, int] | None
    ) -> Driver:
        if headless:
            return super()._build_driver(headless, inline, mouse, size)
        driver = self.scheduler.output = self._terminal_driver = TerminalDriver(
            self,
            self.terminal,
            mouse=mouse,
            on_room=self.scheduler.resume,
            on_replies=self._heard,
            on_leave=self._leave,
        )
        return driver

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        if self._terminal_driver is not None and isinstance(renderable, LayoutUpdate | ChopsUpdate):
            renderable = UpdateAroundHoles(renderable, self.scheduler.painter)  # type: ignore[assignment]
            self.scheduler.paint_in(0)
        super()._display(screen, renderable)

    def _adopt(self, terminal: Terminal) -> None:
        self.terminal = terminal
        colors = ColorSystem.TRUECOLOR if terminal.truecolor else ColorSystem.EIGHT_BIT
        self.console._color_system = colors

    def _resized(self, size: Size, driver: TerminalDriver) -> None:
        """The font may have changed too. What the kernel knows of it is a constant on Windows."""
        terminal, before = self.terminal, self.scheduler.painter.size
        if not terminal.pane:
            if not told_cell(terminal.replies, terminal.name):
                terminal = replace(terminal, cell=measure_cell(driver.fileno) or terminal.cell)
            elif any(before):
                driver.ask(SIZES + ROLL_CALL)
        if size != before or terminal != self.terminal:
            self._start_over(terminal, size)

    def _heard(self, replies: str) -> None:
        if self._pane_watch:
            self._pane_watch.hear(replies)
        elif (cell := told_cell(replies, self.terminal.name)) and cell != self.terminal.cell:
            self._start_over(replace(self.terminal, cell=cell), Size(*self.scheduler.painter.size))

    def _leave(self) -> None:
        self.scheduler.start_over(self.terminal, Size(0, 0))
        if self._pane_watch:
            self._pane_watch.leave()

    def _start_over(self, terminal: Terminal, size: Size) -> None:
        self._adopt(terminal)
        self.cache.adapt(terminal)
        self.scheduler.start_over(terminal, size)
        if self.screen_stack:
            self.screen.refresh()

    def _pictures_ready(self) -> None:
        for canvas in self.canvases:
            canvas.pictures_loaded()
        self.scheduler.paint_in(0)

    def _visible_spots(self) -> list[Spot]:
        """Return the spots of the top screen, and those that show through it."""
        spots: list[Spot] = []
        for screen in reversed(self.screen_stack):
            above = [Region(*spot.box) for spot in spots]
            for widget in screen._compositor.visible_widgets:
                if isinstance(widget, PictureWidget):
                    spots += (
                        spot
                        for spot in widget.spots()
                        if not any(Region(*spot.box).overlaps(region) for region in above)
                    )
            if screen.styles.background.a == 1:
                break
        return spots
