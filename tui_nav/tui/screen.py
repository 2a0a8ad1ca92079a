"""The one screen: it hands keys and clicks to the browser, and each view model to the panes."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.screen import Screen

from tui_nav.browsing.browser import Browser, Capacity, Move
from tui_nav.browsing.model import ViewModel, after
from tui_nav.browsing.moves import navigate, search, words
from tui_nav.browsing.state import State
from tui_nav.errors import ModelError, QueryError
from tui_nav.library.api import Library, Query, encode
from tui_nav.model.location import is_installed
from tui_nav.search.palettes import MOODS, known_names
from tui_nav.search.shades import NAMED_SHADES
from tui_nav.text import byte_size, counted, printable
from tui_nav.tui.background import Refresher, job_for, recovery_job
from tui_nav.tui.bars import KeyBar, StatusBar, TopBar
from tui_nav.tui.hints import COLOR_HINTS, FILTER_HINTS, INSTALL_HINTS, WORD_HINTS
from tui_nav.tui.jobs import JobQueue
from tui_nav.tui.keys import KEYS
from tui_nav.tui.panel import Clicked, Resized
from tui_nav.tui.panes import Panes
from tui_nav.tui.subjects import INSTALL, SubjectsJob, install_job
from tui_nav.tui.viewer import Viewer

if TYPE_CHECKING:
    from tui_nav.tui.pictures.app import PictureApp
    from tui_nav.tui.prompt import Prompt

T = TypeVar("T")

HEAD_START_SECONDS = 0.3  # for the first thumbnails of a known library, before it is scanned
PATIENCE_SECONDS = 0.25  # before a slow move says that it is working
TYPING_SECONDS = 0.06  # without a key, before the matches follow the words


@dataclass
class News(Message):
    """A background job has something to tell."""

    move: Move


class Main(Screen[None]):
    # Textual awaits a priority binding before it looks at the next key, so keys that are typed
    # ahead act on the result of the ones before them.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key.keys, f"press({index})", key.meaning, show=False, priority=True)
        for index, key in enumerate(KEYS)
    ]

    def __init__(self, library: Library, browser: Browser, *, refresh: bool) -> None:
        super().__init__()
        self.model: ViewModel | None = None
        self.prompt: Prompt | None = None
        self.panes, self.viewer = Panes(library), Viewer(library)
        self.top, self.status, self.key_bar = TopBar(library), StatusBar(library), KeyBar()
        self._browser = browser
        self._turn = asyncio.Lock()
        self._typing: words.Typing | None = None  # while the prompt takes words
        self._followed: words.Typing | None = None  # while the matches are behind its text
        refresher = Refresher(library, self._send)
        self._refresh = refresher.job(scan=refresh)
        self._is_scanning = refresh
        self._recovery = recovery_job(library, self._send)
        self._destinations: dict[str, str] = {}  # the last folder, or command, of each action
        self.jobs = JobQueue()
        self.subjects = SubjectsJob(library, refresher, self.jobs, self._send, computing=refresh)

    def compose(self) -> ComposeResult:
        self._arrange(self._browser.state)
        yield from (self.top, self.panes, self.viewer, self.status, self.key_bar)

    def on_mount(self) -> None:
        self.jobs.add(self._recovery)
        self.jobs.add(self._refresh, HEAD_START_SECONDS if self._browser.collection else 0)
        self.subjects.start()

    def on_resize(self) -> None:
        self._arrange(self._browser.state)

    async def on_unmount(self) -> None:
        await asyncio.to_thread(self.jobs.close)

    async def move(self, move: Move) -> None:
        """Moves may be slow, so they run on a thread, one after the other."""
        async with self._turn:
            self._browser.capacity = self._capacity()
            moving = asyncio.create_task(asyncio.to_thread(after, move, self._browser))
            await asyncio.wait([moving], timeout=PATIENCE_SECONDS)
            if self.model and not moving.done():
                self.status.present(replace(self.model, notice="Working…"))
            self.model = await moving
            self._present()
            self._start_work()

    async def on_clicked(self, clicked: Clicked) -> None:
        await self.move(partial(_by_user, clicked.move))

    async def on_resized(self, resized: Resized) -> None:
        if self._capacity() != self._browser.capacity or not self.model:
            await self.move(lambda _: None)
        else:
            resized.panel.redraw()

    async def on_news(self, news: News) -> None:
        await self.move(news.move)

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
            await self.move(partial(_by_user, key.does))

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
            await self.move(partial(_tell, notice))

    async def action_help(self) -> None:
        from tui_nav.tui.help import Help

        await self.app.push_screen(Help())

    async def action_ask_filter(self) -> None:
        from tui_nav.tui.filter_prompt import FilterPrompt

        await self._open(FilterPrompt(self._browser.state.filter, self.move), FILTER_HINTS)

    async def action_ask_tag(self) -> None:
        from tui_nav.tui.tag_prompt import TagPrompt

        for recent in await self._read(lambda browser: browser.library.tags.store.recent()):
            prompt = TagPrompt(recent, len(self._browser.state.marks))
            await self._open(prompt, prompt.hints(self.size.width))

    async def action_act(self) -> None:
        from tui_nav.browsing.acting.choice import Choice
        from tui_nav.tui.acting import ActDialog

        for choice in await self._read(Choice.of):
            await self.app.push_screen(ActDialog(self, choice, self._destinations))

    async def action_undo_action(self) -> None:
        from tui_nav.tui.acting import UndoDialog

        await self.app.push_screen(dialog := UndoDialog(self, self._browser.library))
        await dialog.look()

    def rescan(self) -> None:
        """Files have changed, so the scan does not wait its time."""
        if self._is_scanning:
            self.jobs.cancel(self._refresh.name)
            self.jobs.add(self._refresh)

    async def action_ask_colors(self) -> None:
        state = self._browser.state
        typed = " ".join(Query(colors=state.colors, mood=state.mood).color_terms)
        names = [*NAMED_SHADES, *MOODS, *known_names()]
        await self._ask("colors", typed, search.set_colors, COLOR_HINTS, names)

    async def action_ask_words(self) -> None:
        if not is_installed():
            await self._offer_model()
            return
        state = self._browser.state
        self._typing = words.Typing(state)
        await self._ask("words", words.as_typed(state), self._typing.show, WORD_HINTS)

    def on_input_changed(self) -> None:
        if self._typing and self.prompt and self._followed is not self._typing:
            self._followed = self._typing
            self.run_worker(self._follow_words(self._typing, self.prompt))

    async def action_answer(self) -> None:
        """A mistake leaves the prompt open, with the reason in index of the keys."""
        if self.prompt:
            await self.move(partial(_by_user, partial(self.prompt.answer, self.prompt.value)))
            if self.model and not self.model.notice:
                self._typing = None
                await self.action_close_prompt()

    async def action_close_prompt(self) -> None:
        prompt, typing, self.prompt, self._typing = self.prompt, self._typing, None, None
        self.status.question, self.key_bar.override = "", ()
        if prompt:
            await self.remove_children([prompt, *prompt.companions])
        await self.move(partial(_closed, typing or prompt))

    async def _follow_words(self, typing: words.Typing, prompt: Prompt) -> None:
        """The model reads beside the moves, which so stay quick. An outdated text is dropped."""

        def show(text: str, browser: Browser) -> None:
            if self._typing is typing and text == prompt.value:
                _by_user(partial(typing.show, text), browser)

        text = None
        while self._typing is typing and text != prompt.value:
            text = prompt.value
            await asyncio.sleep(TYPING_SECONDS)
            if text == prompt.value:
                query = words.parse(text)
                with suppress(ModelError):  # the search meets it again, and tells
                    await asyncio.to_thread(encode, query.words, query.without)
                await self.move(partial(show, text))
        if self._followed is typing:
            self._followed = None

    async def _offer_model(self) -> None:
        """It takes a whole word to agree, since the user may be typing ahead."""
        from tui_nav.model import install, publisher

        def answer(text: str, browser: Browser) -> None:
            if text.strip().lower() in ("y", "yes"):
                browser.progress[INSTALL] = "installing the model"
                self.jobs.add(install_job(self._send))
            elif text.strip().lower() not in ("", "n", "no"):
                raise QueryError("Words need the model. Type yes to download it, or press Esc.")

        try:
            install.require_extra()
            if INSTALL in self._browser.progress:
                raise ModelError("Words will work once the model is installed.")
        except ModelError as error:
            await self.move(partial(_tell, str(error)))
        else:
            size = byte_size(publisher.download_bytes())
            title = f"Words need the model. Download {size}? yes or no"
            await self._ask(title, "", answer, INSTALL_HINTS)

    async def _ask(
        self,
        title: str,
        value: str,
        answer: Callable[[str, Browser], None],
        hint: Sequence[str],
        names: Sequence[str] = (),
    ) -> None:
        from tui_nav.tui.prompt import Prompt

        await self._open(Prompt(title, value, answer, names), hint)

    async def _open(self, prompt: Prompt, hint: Sequence[str]) -> None:
        self.prompt, self.key_bar.override, self.status.question = prompt, hint, prompt.title
        await self.mount(prompt, *prompt.companions)
        self.set_focus(self.prompt)
        await self.move(partial(_by_user, lambda _: None))

    async def _read(self, read: Callable[[Browser], T]) -> list[T]:
        """As a move, in its turn. It gives nothing if that fails, which the notice then tells."""
        found: list[T] = []
        await self.move(partial(_by_user, lambda browser: found.append(read(browser))))
        return found

    def _start_work(self) -> None:
        wish = self._browser.view.wish(self._browser)
        self.subjects.want(wish if wish.needs_subjects or self._typing else None)
        work = self._browser.view.work(self._browser)
        if work and work.name not in self._browser.progress:
            self._browser.progress[work.name] = ""
            self.jobs.add(job_for(work, self._send))
            self.jobs.hurry(work.name, work.is_hurried)

    def _send(self, move: Move) -> None:
        self.post_message(News(move))

    def _capacity(self) -> Capacity:
        return self.panes.capacity(self._browser.state.view)

    def _present(self) -> None:
        if self._browser.chosen is not None:
            self.app.exit(self._browser.chosen)
        if not (model := self.model):
            return
        self._arrange(model.state)
        if self.prompt:
            self.prompt.present(model)
        for panel in (self.top, self.status, self.key_bar, self.viewer, self.panes):
            panel.present(model)

    def _arrange(self, state: State) -> None:
        self.viewer.display, self.panes.display = state.zoom is not None, state.zoom is None
        self.panes.lay_out(state, self.model)


def _tell(notice: str, browser: Browser) -> None:
    browser.notice = notice


def _closed(cancelled: words.Typing | Prompt | None, browser: Browser) -> None:
    browser.notice = ""
    if cancelled:
        cancelled.cancel(browser)


def _by_user(move: Move, browser: Browser) -> None:
    browser.notice, browser.is_untouched = "", False
    move(browser)
