"""Runs the moves, one at a time, and hands each view model to the panes."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from textual.app import ComposeResult
from textual.message import Message

from tui_nav.browsing.browser import Browser, Capacity, Move
from tui_nav.browsing.model import ViewModel, after
from tui_nav.browsing.state import State
from tui_nav.library.api import Library
from tui_nav.tui.background import Refresher, job_for, recovery_job, warming_job
from tui_nav.tui.bars import KeyBar, StatusBar, TopBar
from tui_nav.tui.jobs import JobQueue
from tui_nav.tui.panel import Clicked, Panel
from tui_nav.tui.panes import Panes
from tui_nav.tui.pictures.screen import ThriftyScreen
from tui_nav.tui.subjects import SubjectsJob
from tui_nav.tui.viewer import Viewer

if TYPE_CHECKING:
    from tui_nav.tui.prompt import Prompt

T = TypeVar("T")

HEAD_START_SECONDS = 0.3  # for the first thumbnails of a known library, before it is scanned
PATIENCE_SECONDS = 0.25  # before a slow move says that it is working


@dataclass
class News(Message):
    """A background job has something to tell."""

    move: Move


class Stage(ThriftyScreen):
    def __init__(self, library: Library, browser: Browser, *, refresh: bool) -> None:
        super().__init__()
        self.model: ViewModel | None = None
        self.prompt: Prompt | None = None
        self.panes, self.viewer = Panes(library), Viewer(library)
        self.top, self.status, self.key_bar = TopBar(library), StatusBar(library), KeyBar()
        self._browser = browser
        self._turn = asyncio.Lock()
        refresher = Refresher(library, self._send)
        self._refresh = refresher.job(scan=refresh)
        self._is_scanning = refresh
        self._recovery = recovery_job(library, self._send)
        self.jobs = JobQueue()
        self.subjects = SubjectsJob(library, refresher, self.jobs, self._send, computing=refresh)

    def compose(self) -> ComposeResult:
        self._arrange(self._browser.state)
        yield from (self.top, self.panes, self.viewer, self.status, self.key_bar)

    async def on_mount(self) -> None:
        self.jobs.add(self._recovery)
        self.jobs.add(warming_job(self._browser), HEAD_START_SECONDS)
        self.jobs.add(self._refresh, HEAD_START_SECONDS if self._browser.collection else 0)
        self.subjects.start()
        await self.move(lambda _: None)  # before the first layout, so that nothing is painted blank

    async def on_resize(self) -> None:
        if self._capacity() != self._browser.capacity:
            await self.move(lambda _: None)
        else:
            self._arrange(self._browser.state)

    def before_paint(self) -> None:
        for panel in self.walk_children(Panel):
            if panel.is_resized:
                panel.redraw()

    async def on_unmount(self) -> None:
        await asyncio.to_thread(self.jobs.close)

    async def move(self, move: Move, *, is_awaited: bool = True) -> None:
        """Moves may be slow, so they run on a thread, one after the other.

        Background jobs give way to one that the user awaits, unless it turns out to be slow.
        """
        async with self._turn:
            self._browser.capacity = self._capacity()
            with self.jobs.giving_way() if is_awaited else nullcontext():
                moving = asyncio.create_task(asyncio.to_thread(after, move, self._browser))
                await asyncio.wait([moving], timeout=PATIENCE_SECONDS)
            if self.model and not moving.done():
                self.status.present(replace(self.model, notice="Working…"))
            self.model = await moving
            self._present()
            self._start_work()

    async def on_clicked(self, clicked: Clicked) -> None:
        await self.move(partial(by_user, clicked.move))

    async def on_news(self, news: News) -> None:
        await self.move(news.move, is_awaited=False)

    def rescan(self) -> None:
        """Files have changed, so the scan does not wait its time."""
        if self._is_scanning:
            self.jobs.cancel(self._refresh.name)
            self.jobs.add(self._refresh)

    async def action_answer(self) -> None:
        """A mistake leaves the prompt open, with the reason in place of the keys."""
        if self.prompt:
            await self.move(partial(by_user, partial(self.prompt.answer, self.prompt.value)))
            if self.model and not self.model.notice:
                await self.action_close_prompt()

    async def action_close_prompt(self) -> None:
        prompt, self.prompt = self.prompt, None
        self.status.question, self.key_bar.override = "", ()
        if prompt:
            await self.remove_children([prompt, *prompt.companions])
        await self.move(partial(_closed, prompt))

    async def _open(self, prompt: Prompt, hint: Sequence[str]) -> None:
        self.prompt, self.key_bar.override, self.status.question = prompt, hint, prompt.title
        await self.mount(prompt, *prompt.companions)
        self.set_focus(self.prompt)
        await self.move(partial(by_user, lambda _: None))

    async def read(self, read: Callable[[Browser], T]) -> list[T]:
        """As a move, in its turn. It gives nothing if that fails, which the notice then tells."""
        found: list[T] = []
        await self.move(partial(by_user, lambda browser: found.append(read(browser))))
        return found

    def _start_work(self) -> None:
        wish = self._browser.view.wish(self._browser)
        is_typing_words = self.prompt and self.prompt.NEEDS_SUBJECTS
        self.subjects.want(wish if wish.needs_subjects or is_typing_words else None)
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


def _closed(cancelled: Prompt | None, browser: Browser) -> None:
    browser.notice = ""
    if cancelled:
        cancelled.cancel(browser)


def by_user(move: Move, browser: Browser) -> None:
    browser.notice, browser.is_untouched = "", False
    move(browser)
