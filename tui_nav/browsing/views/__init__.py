"""The views, in the order of their tabs and number keys."""

from tui_nav.browsing.view import View
from tui_nav.browsing.views.browse import BrowseView
from tui_nav.browsing.views.check import CheckView
from tui_nav.browsing.views.colors import ColorsView
from tui_nav.browsing.views.hunt import HuntView
from tui_nav.browsing.views.similar import SimilarView

VIEWS: tuple[type[View], ...] = (ColorsView, SimilarView, HuntView, CheckView, BrowseView)


def number_of(view: type[View]) -> int:
    return VIEWS.index(view) + 1
