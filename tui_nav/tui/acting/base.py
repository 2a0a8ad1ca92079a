"""What both dialogs do: change files beside the keys, and say what came of it."""

from __future__ import annotations

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, cast

from textual.binding import Binding, BindingType
from textual.content import Content

from tui_nav.browsing.acting import choice
from tui_nav.browsing.acting.accounts import Account
from tui_nav.errors import TuiNavError
from tui_nav.library.api import Library, actions
from tui_nav.tui.background import STATUS_SECONDS
from tui_nav.tui.dialog import KEY, Dialog
from tui_nav.tui.inks import INKS

if TYPE_CHECKING:
    from tui_nav.tui.pictures.app import PictureApp
    from tui_nav.tui.screen import Main

Next = Callable[[], Awaitable[None]]


class FilesDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "go_on", priority=True),
        Binding("escape", "back", priority=True),
        Binding("y", "copy_command", priority=True),
        Binding("up", "scroll(-1)", priority=True),
        Binding("down", "scroll(1)", priority=True),
        Binding("pageup", "scroll(-10)", priority=True),
        Binding("pagedown", "scroll(10)", priority=True),
    ]

    def __init__(self, main: Main, library: Library) -> None:
        super().__init__()
        self._main, self._library = main, library
        self._actions = library.actions()
        self._next: Next | None = None  # what Enter does
        self._stop: threading.Event | None = None  # while files are being changed
        self._command = ""

    def on_unmount(self) -> None:
        if self._stop:
            self._stop.set()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "copy_command" or bool(self._command)

    async def action_go_on(self) -> None:
        if step := self._next:
            self._next = None
            try:
                await step()
            except TuiNavError as error:
                self._refuse(error)

    async def action_back(self) -> None:
        if self._stop:
            self._stop.set()
        else:
            await self._close()

    def action_copy_command(self) -> None:
        trouble = cast("PictureApp[Any]", self.app).copy(self._command)
        self.name_it(trouble or "The command is on your clipboard")

    def _refuse(self, error: TuiNavError) -> None:
        self._conclude(Account("That cannot be done.", warnings=[str(error)]))

    def _conclude(self, account: Account) -> None:
        self._next, self._command = self._close, account.command
        self.show(account, "Enter close", *(["y copy the command"] if account.command else []))

    async def _close(self, notice: str = "") -> None:
        if self.is_active:
            self.dismiss()
            await self._main.tell(notice)

    async def _change_files(
        self,
        work: Callable[[actions.Watch], actions.Outcome],
        account_of: Callable[[actions.Outcome], Account],
        handled: Callable[[actions.Outcome], list[Path]] = lambda _: [],
    ) -> None:
        """It goes on beside the keys, so that Esc can stop it."""
        stop = self._stop = threading.Event()
        loop, due = asyncio.get_running_loop(), time.monotonic()

        def watch(done: int, total: int) -> bool:
            nonlocal due
            if time.monotonic() >= due and not stop.is_set():
                due = time.monotonic() + STATUS_SECONDS
                loop.call_soon_threadsafe(self.show, self._bar(done, total), "Esc stop")
            return not stop.is_set()

        async def run() -> None:
            try:
                outcome = await asyncio.to_thread(work, watch)
            except TuiNavError as error:
                self._stop = None
                self._main.rescan()
                self._refuse(error)
                return
            await self._main.move(partial(choice.follow, outcome, handled(outcome)))
            self._main.rescan()
            account, self._stop = account_of(outcome), None
            if account.warnings or account.command:
                self._conclude(account)
            else:
                await self._close(account.headline)

        self.line.display = False
        self.set_focus(None)
        self.show(Content("Writing the journal…"), "Esc stop")
        self._main.run_worker(run())

    def _bar(self, done: int, total: int) -> Content:
        count = f" {done:,} of {total:,}"
        width = self.room - len(count)
        filled = width * done // total
        return Content.assemble(("━" * filled, KEY), ("─" * (width - filled), INKS["faint"]), count)
