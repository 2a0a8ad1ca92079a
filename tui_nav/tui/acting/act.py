"""The dialog of `e`."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from tui_nav.browsing.acting import accounts, command
from tui_nav.browsing.acting.accounts import Account, Row, with_tilde
from tui_nav.browsing.acting.choice import Choice
from tui_nav.browsing.acting.completion import completed
from tui_nav.errors import TuiNavError
from tui_nav.library.api import actions
from tui_nav.tui.acting.base import FilesDialog, Next
from tui_nav.tui.dialog import KEY, MUTED

if TYPE_CHECKING:
    from tui_nav.tui.screen import Main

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


class ActDialog(FilesDialog):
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
            self.line.value, names = await asyncio.to_thread(completed, self.line.value)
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
        act = partial(self._carry_out, plan, chosen.unsafe) if plan.groups else None
        return accounts.of_plan(plan, chosen), act

    async def _carry_out(self, plan: actions.Plan, unsafe: Sequence[Path]) -> None:
        """The marks of those that were left out as `unsafe` are spent too."""
        if plan.verb != actions.SET_ASIDE:
            self._typed[plan.verb] = self.line.value
        work = partial(self._actions.carry_out, plan)
        account_of = partial(accounts.of_outcome, plan=plan)
        await self._change_files(work, account_of, lambda it: [*it.handled(plan), *unsafe])

    async def _run(self, arguments: list[str]) -> None:
        self._typed[RUN] = self.line.value
        with self.app.suspend():
            ending = command.run_on_terminal(arguments)
        self._main.rescan()
        await self._close(ending)
