"""The dialogs of `e` and `U`. Enter only ever does what they show at that moment."""

from __future__ import annotations

import asyncio
import os
import threading
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from tui_nav.browsing.acting import accounts, choice, command
from tui_nav.browsing.acting.accounts import Account, Row, with_tilde
from tui_nav.browsing.acting.choice import Choice
from tui_nav.browsing.browser import Browser
from tui_nav.errors import TuiNavError
from tui_nav.library.api import Library, actions
from tui_nav.tui.background import STATUS_SECONDS
from tui_nav.tui.dialog import KEY, MUTED, Dialog

if TYPE_CHECKING:
    from tui_nav.tui.screen import Main

Next = Callable[[], Awaitable[None]]

RUN = "run"
CHANGED_MEANWHILE = "The files have changed, so nothing was done yet."
MENU = {  # a verb, the title of its page, and what else to know
    "c": (actions.COPY, "Copy to a folder", ""),
    "l": (actions.LINK, "Link in a folder", "as symbolic links"),
    "m": (actions.MOVE, "Move to a folder", ""),
    "t": (actions.SORT, "Sort into folders by tag", ""),
    "a": (actions.SET_ASIDE, "Set aside", "out of the library; nothing is deleted"),
    "r": (RUN, "Run a command", "with the paths as arguments"),
}


class _FilesDialog(Dialog):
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
        self.app.copy_to_clipboard(self._command)
        self.name_it("The command is on your clipboard")

    def _refuse(self, error: TuiNavError) -> None:
        self._conclude(Account("That cannot be done.", warnings=[str(error)]))

    def _conclude(self, account: Account) -> None:
        self._next, self._command = self._close, account.command
        self.show(account, "Enter close", *(["y copy the command"] if account.command else []))

    async def _close(self, notice: str = "") -> None:
        def tell(browser: Browser) -> None:
            browser.notice = notice

        if self.is_active:
            self.dismiss()
            await self._main.move(tell)

    async def _change_files(
        self,
        work: Callable[[actions.Watch], actions.Outcome],
        account_of: Callable[[actions.Outcome], Account],
        plan: actions.Plan | None = None,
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
            handled = outcome.handled(plan) if plan else []
            await self._main.move(partial(choice.follow, outcome, handled))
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
        return Content.assemble(
            ("━" * filled, KEY), ("─" * (width - filled), "$foreground 25%"), count
        )


class ActDialog(_FilesDialog):
    """A menu, then a folder or a command, then what will happen."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"choose('{key}')", priority=True) for key in MENU),
        Binding("tab", "complete", priority=True),
        Binding("U", "undo", priority=True),
    ]

    def __init__(self, main: Main, chosen: Choice, typed: dict[str, str]) -> None:
        """`typed` holds the last answer for each verb."""
        super().__init__(main, chosen.library)
        self._choice, self._typed = chosen, typed
        self._verb = ""
        self._asked = ""  # the text for which something is shown

    def on_mount(self) -> None:
        self._show_menu()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "undo":
            return self._next == self._close
        return not self._verb if action == "choose" else super().check_action(action, parameters)

    async def action_choose(self, key: str) -> None:
        self._verb, title, _ = MENU[key]
        self.name_it(title)
        last = self._typed.get(self._verb, "")
        text = with_tilde(await asyncio.to_thread(self._choice.usual_folder, self._verb, last))
        self.line.value, self.line.display = text, True
        self.line.action_end()
        self.set_focus(self.line)
        self._ask()
        if text:
            await self.action_go_on()

    async def action_go_on(self) -> None:
        self.on_input_changed()
        await super().action_go_on()

    async def action_back(self) -> None:
        if self.line.display:
            self._show_menu()
        else:
            await super().action_back()

    async def action_undo(self) -> None:
        await self._close()
        self._main.call_later(self._main.action_undo_action)

    async def action_complete(self) -> None:
        if self.line.display and self._verb != RUN:
            self.line.value, names = await asyncio.to_thread(_completed, self.line.value)
            self.line.action_end()
            self._ask([Row(f"{it}/", "", stays=True) for it in names])

    def on_input_changed(self) -> None:
        if self.line.display and self.line.value != self._asked:
            self._ask()

    def _show_menu(self) -> None:
        self._verb, self._next, self.line.display = "", None, False
        self.set_focus(None)
        self.name_it(self._choice.title)
        lines = []
        for key, (verb, title, remark) in MENU.items():
            if verb == actions.SORT and not self._choice.are_marked:
                remark = "all tagged images that pass the filter"
            lines.append(Content.assemble(" ", (key, KEY), f"  {title:<26}", (remark, MUTED)))
        self.show(Content("\n").join(lines), "Esc cancel")

    def _ask(self, folders: Sequence[Row] = (), mistake: str = "") -> None:
        self._asked, self._next = self.line.value, self._preview
        if self._verb == RUN:
            question, hints = "Which command?", []
            note = "The paths go at its end, or in place of {}. No shell reads them."
        else:
            question, hints = "Which folder?", ["Tab complete"]
            note = "It is made if need be. Relative paths start from the current folder."
        account = Account(question, folders, [note], [mistake] if mistake else [])
        self.show(account, "Enter show what will happen", *hints, "Esc back")

    def _refuse(self, error: TuiNavError) -> None:
        if self.line.display:
            self._ask(mistake=str(error))
        else:
            super()._refuse(error)

    async def _preview(self, shown: Account | None = None) -> None:
        """Given what was `shown` before, it goes ahead if that is still so."""
        verb = self._verb
        self.show(Content.styled("Looking at the files…", MUTED))
        account, act = await asyncio.to_thread(self._look, verb, self.line.value)
        if act and account == shown:
            await act()
            return
        # What may end in removal is looked at once more, since files change while people read.
        is_final = verb in (actions.SET_ASIDE, RUN)
        self._next = act if act and not is_final else partial(self._preview, account)
        if shown and shown != account:
            account = account._replace(warnings=[CHANGED_MEANWHILE, *account.warnings])
        what = "command" if verb == RUN else "folder"
        hints = [f"Enter {verb}", f"type to change the {what}"] if act else []
        self.show(account, *hints, "Esc back")

    def _look(self, verb: str, text: str) -> tuple[Account, Next | None]:
        """What would happen, and the step that does it."""
        chosen = self._choice.verified()
        if verb == RUN:
            arguments = command.arguments(text, list(chosen.images))
            return accounts.of_command(arguments, chosen), partial(self._run, arguments)
        plan = chosen.plan(verb, text)
        act = partial(self._carry_out, plan) if plan.groups else None
        return accounts.of_plan(plan, chosen), act

    async def _carry_out(self, plan: actions.Plan) -> None:
        if plan.verb != actions.SET_ASIDE:
            self._typed[plan.verb] = self.line.value
        work = partial(self._actions.carry_out, plan)
        await self._change_files(work, partial(accounts.of_outcome, plan=plan), plan)

    async def _run(self, arguments: list[str]) -> None:
        self._typed[RUN] = self.line.value
        with self.app.suspend():
            ending = command.run_on_terminal(arguments)
        self._main.rescan()
        await self._close(ending)


class UndoDialog(_FilesDialog):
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


def _completed(text: str) -> tuple[str, list[str]]:
    """As far as the folders that start so agree, and those folders if there are several."""
    parent, start = os.path.split(text)
    names: list[str] = []
    with suppress(OSError, ValueError), os.scandir(os.path.expanduser(parent) or ".") as entries:
        names = sorted(it.name for it in entries if it.name.startswith(start) and it.is_dir())
    names = [it for it in names if start or not it.startswith(".")]
    if len(names) == 1:
        return os.path.join(parent, names[0], ""), []
    agreed = os.path.commonprefix(names)  # noqa: RUF071, letter by letter is what is wanted
    return os.path.join(parent, agreed or start), names
