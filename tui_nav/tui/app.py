"""The Textual app."""

import asyncio
import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.theme import Theme

from tui_nav.browsing.browser import Browser
from tui_nav.graphics.terminal import Terminal
from tui_nav.library.api import Library
from tui_nav.model.location import is_installed
from tui_nav.tui.keys import KEYS, SECTIONS
from tui_nav.tui.pictures.app import PictureApp
from tui_nav.tui.screen import Main

# Neutral grays, so that the frame does not tint the pictures.
DARKROOM = Theme(
    name="darkroom",
    primary="#f2b866",
    secondary="#7db8f0",
    accent="#f2b866",
    success="#7fd6a4",
    warning="#ffab70",
    error="#ff7d9c",
    foreground="#e4e4e6",
    background="#141416",
    surface="#202024",
    panel="#2c2c32",
)


class NavApp(PictureApp[Sequence[Path]]):
    """Ends with the paths that the user chose, or with None if interrupted."""

    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]

    def __init__(
        self, terminal: Terminal, library: Library, browser: Browser, *, refresh: bool = True
    ) -> None:
        super().__init__(terminal)
        self.animation_level = "none"
        self.register_theme(DARKROOM)
        if "TEXTUAL_THEME" not in os.environ:
            # Assigning the theme would have all styles parsed and applied a second time.
            self.set_reactive(App.theme, DARKROOM.name)
            self.stylesheet.set_variables(self.get_css_variables())
        browser.notice = browser.notice or terminal.remedy
        self.main = Main(library, browser, refresh=refresh)

    def get_default_screen(self) -> Screen[Any]:
        return self.main

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        # Nobody looks up an arrow, so the keys that only move come last.
        for index, key in sorted(enumerate(KEYS), key=lambda it: it[1] in SECTIONS["Move"]):
            if self.main.model and key.when(self.main.model):
                yield SystemCommand(key.meaning, key.label, partial(self.main.action_press, index))
        if is_installed():
            subjects = self.main.subjects
            meaning = f"subjects: {'resume' if subjects.is_paused else 'pause'} computing them"
            yield SystemCommand(meaning, "", subjects.toggle_pause)
        yield SystemCommand("theme: light, dark and others", "", self.action_change_theme)

    def action_command_palette(self) -> None:
        self._choose("Commands", self.get_system_commands(self.main))

    def action_change_theme(self) -> None:
        themes = (
            SystemCommand(it, "", partial(setattr, self, "theme", it))
            for it in self.available_themes
        )
        self._choose("Themes", themes)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "command_palette" or self.screen is self.main

    def _choose(self, title: str, commands: Iterable[SystemCommand]) -> None:
        from tui_nav.tui.palette import Palette

        self.push_screen(Palette(title, commands))

    async def on_event(self, event: events.Event) -> None:
        await super().on_event(event)
        if isinstance(event, events.Key | events.Paste) and (
            prompt := self.main.prompt or self.focused
        ):
            # Let the prompt take this letter before an Enter that follows it is handled.
            typed = asyncio.Event()
            if prompt.call_later(typed.set):
                await typed.wait()
