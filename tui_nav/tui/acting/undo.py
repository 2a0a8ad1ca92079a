"""The dialog of `U`."""

import asyncio
from functools import partial

from textual.content import Content

from tui_nav.browsing.acting import accounts
from tui_nav.library.api import actions
from tui_nav.tui.acting.base import FilesDialog
from tui_nav.tui.dialog import MUTED


class UndoDialog(FilesDialog):
    async def look(self) -> None:
        """Find the last action, and show what undoing it would do."""
        self.name_it("Undo the last action")
        self.show(Content.styled("Looking at the files…", MUTED))
        self._next = self._preview
        await self.action_go_on()

    async def _preview(self) -> None:
        root = self._library.root
        if not (undoing := await asyncio.to_thread(self._actions.last)):
            await self._close("There is nothing to undo in this folder.")
            return
        account = await asyncio.to_thread(accounts.of_undoing, undoing, root)
        if undoing.steps:
            work = partial(self._actions.undo, undoing.action)
            self._next = partial(self._change_files, work, partial(accounts.of_undone, root=root))
            self.show(account, "Enter undo it", "Esc cancel")
        else:
            self._next = partial(self._give_up, undoing)
            self.show(account, "Enter leave it so, and go to the action before", "Esc cancel")

    async def _give_up(self, undoing: actions.Undoing) -> None:
        await asyncio.to_thread(self._actions.give_up, undoing.action)
        await self._preview()
