"""The one screen: what each key does, if that takes more than a move."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, cast

from textual.binding import Binding, BindingType

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.moves import navigate, search, tags
from tui_nav.errors import ModelError
from tui_nav.library.api import Library, Query
from tui_nav.model.location import is_installed
from tui_nav.search.palettes import MOODS, known_names
from tui_nav.search.shades import NAMED_SHADES
from tui_nav.text import counted, printable
from tui_nav.tui.hints import COLOR_HINTS, FILTER_HINTS, INSTALL_HINTS, WORD_HINTS
from tui_nav.tui.keys import KEYS
from tui_nav.tui.stage import Stage, by_user
from tui_nav.tui.subjects import install_job

if TYPE_CHECKING:
    from tui_nav.tui.pictures.app import PictureApp


class Main(Stage):
    # Textual awaits a priority binding before it looks at the next key, so keys that are typed
    # ahead act on the result of the ones before them.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key.keys, f"press({index})", key.meaning, show=False, priority=True)
        for index, key in enumerate(KEYS)
    ]

    def __init__(self, library: Library, browser: Browser, *, refresh: bool) -> None:
        super().__init__(library, browser, refresh=refresh)
        self._destinations: dict[str, str] = {}  # the last folder, or command, of each action

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A key that does not apply gives way to a later one of the same name."""
        if action != "press":
            return True
        key = KEYS[cast(int, parameters[0])]
        return self.prompt is None and (self.model is None or key.when(self.model))

    async def action_press(self, index: int) -> None:
        if self.model is None:
            await self.move(lambda _: None)
        key = KEYS[index]
        if self.model is None or not key.when(self.model):
            return
        if isinstance(key.does, str):
            await self.app.run_action(key.does, self)
        else:
            await self.move(partial(by_user, key.does))

    async def tell(self, notice: str) -> None:
        def show(browser: Browser) -> None:
            browser.notice = notice

        await self.move(show)

    async def action_magnify(self, steps: int) -> None:
        if self.model and self.model.state.zoom:
            await self.move(partial(navigate.magnify, steps))
        else:
            self.panes.grid.magnify(steps)
            await self.move(lambda _: None)

    async def action_copy(self) -> None:
        paths: list[Path] = []
        await self.move(lambda browser: paths.extend(browser.marked_or_current()))
        if paths:
            trouble = cast("PictureApp[Any]", self.app).copy("\n".join(map(printable, paths)))
            sent = f"Sent {counted(len(paths), 'path')} to the clipboard."
            notice = f"{trouble} q prints the marked paths." if trouble else sent
            await self.tell(notice)

    async def action_help(self) -> None:
        from tui_nav.tui.help import Help

        await self.app.push_screen(Help())

    async def action_ask_filter(self) -> None:
        from tui_nav.tui.filter_prompt import FilterPrompt

        await self._open(FilterPrompt(self._browser.state.filter, self.move), FILTER_HINTS)

    async def action_ask_colors(self) -> None:
        from tui_nav.tui.prompt import Prompt

        state = self._browser.state
        typed = " ".join(Query(colors=state.colors, mood=state.mood).color_terms)
        names = [*NAMED_SHADES, *MOODS, *known_names()]
        await self._open(Prompt("colors", typed, search.set_colors, names), COLOR_HINTS)

    async def action_ask_words(self) -> None:
        from tui_nav.tui.word_prompt import WordPrompt, offer_of_the_model

        if is_installed():
            await self._open(WordPrompt(self._browser.state, self.move), WORD_HINTS)
            return
        install = partial(self.jobs.add, install_job(self._send))
        try:
            await self._open(offer_of_the_model(self._browser, install), INSTALL_HINTS)
        except ModelError as error:
            await self.tell(str(error))

    async def action_ask_tag(self) -> None:
        from tui_nav.tui.tag_prompt import TagPrompt

        for known in await self.read(tags.known):
            prompt = TagPrompt(known, len(self._browser.state.marks), self)
            await self._open(prompt, prompt.hints())

    async def action_act(self) -> None:
        from tui_nav.browsing.acting.choice import Choice
        from tui_nav.tui.acting.act import ActDialog

        for choice in await self.read(Choice.of):
            await self.app.push_screen(ActDialog(self, choice, self._destinations))

    async def action_undo_action(self) -> None:
        from tui_nav.tui.acting.undo import UndoDialog

        await self.app.push_screen(dialog := UndoDialog(self, self._browser.library))
        await dialog.look()
