"""Copying, linking and moving the user's files, and undoing it. Nothing else touches them."""

from tui_nav.library.actions.aside import broken_links, emptying_command, last_copies, usual_folder
from tui_nav.library.actions.planning import COPY, LINK, MOVE, SET_ASIDE, SORT, Plan, plan
from tui_nav.library.actions.run import Actions, Outcome, Undoing, Watch

__all__ = [
    "COPY",
    "LINK",
    "MOVE",
    "SET_ASIDE",
    "SORT",
    "Actions",
    "Outcome",
    "Plan",
    "Undoing",
    "Watch",
    "broken_links",
    "emptying_command",
    "last_copies",
    "plan",
    "usual_folder",
]
