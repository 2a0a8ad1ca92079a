"""Copying, linking and moving the user's files, and undoing it. Nothing else touches them."""

from tui_nav.library.actions.aside import (
    broken_links,
    digests_until_changed,
    emptying_command,
    losses,
    usual_folder,
)
from tui_nav.library.actions.planning import COPY, LINK, MOVE, SET_ASIDE, SORT, Plan, plan
from tui_nav.library.actions.run import Actions, Outcome, Undoing, Watch
from tui_nav.library.check.companions import DigestOf

__all__ = [
    "COPY",
    "LINK",
    "MOVE",
    "SET_ASIDE",
    "SORT",
    "Actions",
    "DigestOf",
    "Outcome",
    "Plan",
    "Undoing",
    "Watch",
    "broken_links",
    "digests_until_changed",
    "emptying_command",
    "losses",
    "plan",
    "usual_folder",
]
