"""A screen that paints each layout once.

Textual paints a layout before it tells the widgets their sizes, and again when they have answered.
A new screen gets a third paint besides.
"""

from textual import events, on
from textual.screen import Screen


class ThriftyScreen(Screen[None]):
    _is_starting = True

    def before_paint(self) -> None:
        """The widgets have their sizes, and what they change now is part of this paint."""

    @on(events.ScreenResume)
    def _keep_fresh_styles(self, event: events.ScreenResume) -> None:
        event.refresh_styles &= not self._is_starting

    @on(events.Idle)
    def _paint_first(self) -> None:
        if self._is_starting:
            self._is_starting = False
            self._on_timer_update()

    def _compositor_refresh(self) -> None:
        self.before_paint()
        if not self._is_starting:
            self._compositor.update_widgets(set(self._compositor.visible_widgets))
            super()._compositor_refresh()
