"""Carrying out a plan and undoing it, with the journal always one step ahead."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from tui_nav.catalog.store import Catalog
from tui_nav.errors import ActionError
from tui_nav.library.actions import aside, groups
from tui_nav.library.actions.planning import SET_ASIDE, Plan
from tui_nav.library.actions.records import Records
from tui_nav.userdata.database import UserData
from tui_nav.userdata.journal import DONE, NOT_DONE, UNDER_WAY, Action, Group, Journal, Step
from tui_nav.userdata.tags import TagStore

GROUPS_AT_ONCE = 32  # between two notes in the journal, each of which waits for the disk

# Gets how many groups are done, of how many, and says whether to go on.
Watch = Callable[[int, int], bool]

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


@dataclass
class Outcome:
    done: list[Step] = field(default_factory=list)  # an undone move has its ends swapped
    failed: dict[str, str] = field(default_factory=dict)  # the reason, by a group's first file
    untried: int = 0  # groups, after a stop or on a full disk

    def handled(self, plan: Plan) -> list[Path]:
        """Those of the plan's images that were done."""
        targets = {it.target for it in self.done}
        return [image for image, target in plan.targets.items() if target in targets]


class Undoing(NamedTuple):
    """What undoing an action would do."""

    action: Action
    steps: list[Step]
    staying: dict[str, str]  # the reason, by a group's first file


class Actions:
    def __init__(self, data: UserData, catalog: Catalog, root: Path) -> None:
        self._journal, self._root = Journal(data), root
        self._records = partial(Records, TagStore(data), catalog, root)

    def carry_out(self, plan: Plan, watch: Watch = lambda done, total: True) -> Outcome:
        with self._journal.locked():
            self._settle()
            action = self._journal.add(plan.heading, plan.groups)
            try:
                if plan.verb == SET_ASIDE:
                    aside.make(plan.folder)
                return self._run(action, DONE, watch)
            except OSError as error:
                raise ActionError(f"Cannot make {plan.folder}: {_cause(error)}.") from error
            finally:
                _remove_empty_folders(action)

    def last(self) -> Undoing | None:
        """The newest action in or around the library that is not undone. This reads the copies."""
        self.recover()
        root = self._root
        for action in self._journal.actions():
            folders = map(Path, (action.heading.root, action.heading.folder))
            is_near = any(it.is_relative_to(root) or root.is_relative_to(it) for it in folders)
            if is_near and DONE in action.states:
                return _undoing(action, self._filled_since(action))
        return None

    def undo(self, action: Action, watch: Watch = lambda done, total: True) -> Outcome:
        """What is in the way can be cleared, and the rest undone later."""
        with self._journal.locked():
            self._settle()
            action = Action(action.path)  # another run may have undone it meanwhile
            try:
                return self._run(action, NOT_DONE, watch)
            finally:
                _remove_empty_folders(action)

    def give_up(self, action: Action) -> None:
        """Leave the rest of it as it is, so that the action before it can be undone."""
        with self._journal.locked():
            action.note(dict.fromkeys(action.numbers(DONE), NOT_DONE))

    def recover(self) -> None:
        """Put in order what a killed run has left."""
        if self._journal.has_work_under_way():
            with self._journal.locked():
                self._settle()

    def _run(self, action: Action, goal: int, watch: Watch) -> Outcome:
        undo = partial(_undo, self._filled_since(action))
        start, change = (NOT_DONE, _do) if goal == DONE else (DONE, undo)
        numbers = action.numbers(start)
        outcome, is_stopped = Outcome(untried=len(numbers)), False
        for first in range(0, len(numbers), GROUPS_AT_ONCE):
            states = dict.fromkeys(numbers[first : first + GROUPS_AT_ONCE], start)
            steps = [step for number in states for step in action.groups[number]]
            records, done = self._records(steps if goal == DONE else _back(steps)), list[Step]()
            action.note(dict.fromkeys(states, UNDER_WAY))
            for number in states:
                if is_stopped := not watch(len(numbers) - outcome.untried, len(numbers)):
                    break
                outcome.untried -= 1
                try:
                    done += change(action.groups[number])
                    states[number] = goal
                except OSError as error:
                    outcome.failed[action.groups[number][0].source] = _cause(error)
                    states[number] = DONE if isinstance(error, groups.HalfDoneError) else start
                    if is_stopped := error.errno in _NO_ROOM:
                        break
            action.note(states)
            records.note(done)
            outcome.done += done
            if is_stopped:
                break
        return outcome

    def _filled_since(self, action: Action) -> set[str]:
        """The targets of the later actions that stand, which were begun in other folders."""
        later = takewhile(lambda it: it.path != action.path, self._journal.actions())
        return {step.target for it in later for at in it.numbers(DONE) for step in it.groups[at]}

    def _settle(self) -> None:
        for action in (it for it in self._journal.actions() if UNDER_WAY in it.states):
            states = {}
            for number in action.numbers(UNDER_WAY):
                group = action.groups[number]
                with suppress(OSError):  # it is tried again, as is a group on an unmounted disk
                    groups.settle(group)
                    if groups.remaining(group):
                        states[number] = DONE
                    elif os.path.isdir(os.path.dirname(group[0].source)):
                        states[number] = NOT_DONE
            action.note(states)
            _remove_empty_folders(action)


def _do(group: Group) -> Group:
    groups.do(group)
    return group


def _undo(filled: set[str], group: Group) -> Group:
    _require_own(group, filled)
    steps = groups.remaining(group)
    if not steps and not all(os.path.lexists(it.source) for it in group):
        raise OSError(errno.ENOENT, groups.GONE)
    groups.undo(group)
    return _back(steps)


def _require_own(group: Group, filled: set[str]) -> None:
    if any(it.target in filled for it in group):
        raise OSError(errno.EBUSY, groups.REPLACED)


def _back(steps: Group) -> Group:
    return [it.reversed() if it.kind == "move" else it for it in steps]


def _undoing(action: Action, filled: set[str]) -> Undoing:
    undoing = Undoing(action, [], {})
    for group in (action.groups[it] for it in action.numbers(DONE)):
        try:
            _require_own(group, filled)
            reason = groups.obstacle(group) if groups.remaining(group) else groups.GONE
        except OSError as error:
            reason = _cause(error)
        if reason:
            undoing.staying[group[0].target] = reason
        else:
            undoing.steps.extend(groups.remaining(group))
    return undoing


def _remove_empty_folders(action: Action) -> None:
    """Only those that the action made."""
    for folder in reversed(action.heading.new_folders):
        if action.heading.verb == SET_ASIDE:
            aside.unmark_if_empty(folder)
        with suppress(OSError):
            os.rmdir(folder)


def _cause(error: OSError) -> str:
    return "the name is taken" if error.errno == errno.EEXIST else str(error.strerror).lower()
