"""The door: all that the commands and the screens may know of this package.

It is not `__init__`, which the workers import on their way to the little that they need.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from tui_nav.library.check.kinds import BEST, KINDS, USUAL_KINDS, parse_kinds, possible_kinds
from tui_nav.library.check.removal import Removal, room_freed, still_safe
from tui_nav.library.collection import ABSENT, Collection
from tui_nav.library.copies import NO_SPARES, Spares, copies_of
from tui_nav.library.dataset import has_splits, is_data_set
from tui_nav.library.dates import days_of
from tui_nav.library.entry import Entry, Match
from tui_nav.library.examples import Examples, absolute
from tui_nav.library.fields import FIELDS
from tui_nav.library.filter import (
    Completion,
    as_far_as_typed,
    completions,
    passing_paths,
    why_none_pass,
)
from tui_nav.library.hunt import Hunt, Round, hunt_method
from tui_nav.library.library import Library
from tui_nav.library.methods import (
    AUTO,
    DEFAULT_METHOD,
    METHOD_NAMES,
    METHODS,
    SUBJECT,
    resolve_method,
)
from tui_nav.library.orders import ORDERS, folder_numbers, orders_of
from tui_nav.library.outline import Span
from tui_nav.library.promise import likeliest
from tui_nav.library.pyramid import Node
from tui_nav.library.query import Query, Results
from tui_nav.library.refresh.files import content_keys
from tui_nav.library.refresh.forgetting import forget
from tui_nav.library.refresh.paths import locate, meant
from tui_nav.library.report import Failure, Progress, Report
from tui_nav.library.subjects import Subjects
from tui_nav.library.tags.tags import show_tags
from tui_nav.library.vocabulary.naming import name_of
from tui_nav.library.warming import warming
from tui_nav.library.words import encode

if TYPE_CHECKING:
    from tui_nav.library import actions
    from tui_nav.library.check.finding import CopiedFolder, Finding, LabelBasis, Unchecked
    from tui_nav.library.check.findings import Findings
    from tui_nav.library.check.steps import CheckProgress
    from tui_nav.library.cleaning import Cleaning
    from tui_nav.library.summary import Summary

__all__ = [
    "ABSENT",
    "AUTO",
    "BEST",
    "DEFAULT_METHOD",
    "FIELDS",
    "KINDS",
    "METHODS",
    "METHOD_NAMES",
    "NO_SPARES",
    "ORDERS",
    "SUBJECT",
    "USUAL_KINDS",
    "CheckProgress",
    "Cleaning",
    "Collection",
    "Completion",
    "CopiedFolder",
    "Entry",
    "Examples",
    "Failure",
    "Finding",
    "Findings",
    "Hunt",
    "LabelBasis",
    "Library",
    "Match",
    "Node",
    "Progress",
    "Query",
    "Removal",
    "Report",
    "Results",
    "Round",
    "Span",
    "Spares",
    "Subjects",
    "Summary",
    "Unchecked",
    "absolute",
    "actions",
    "as_far_as_typed",
    "completions",
    "content_keys",
    "copies_of",
    "days_of",
    "encode",
    "folder_numbers",
    "forget",
    "has_splits",
    "hunt_method",
    "is_data_set",
    "likeliest",
    "locate",
    "meant",
    "name_of",
    "orders_of",
    "parse_kinds",
    "passing_paths",
    "possible_kinds",
    "resolve_method",
    "room_freed",
    "show_tags",
    "still_safe",
    "warming",
    "why_none_pass",
]

# These take milliseconds to define, which neither the first screen nor a search should pay.
_LATE = {
    "actions": "actions",
    "CheckProgress": "check.steps:CheckProgress",
    "CopiedFolder": "check.finding:CopiedFolder",
    "Finding": "check.finding:Finding",
    "Findings": "check.findings:Findings",
    "LabelBasis": "check.finding:LabelBasis",
    "Unchecked": "check.finding:Unchecked",
    "Cleaning": "cleaning:Cleaning",
    "Summary": "summary:Summary",
}

if not TYPE_CHECKING:  # mypy would take any name for one of the door's

    def __getattr__(name: str) -> object:
        if name not in _LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return resolve_name(f"{__package__}.{_LATE[name]}")
