"""Every key, declared once: for the bindings, the help and the command palette."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tui_nav.browsing.browser import Browser, Move
from tui_nav.browsing.model import ViewModel
from tui_nav.browsing.moves import findings, marks, navigate, search, tags
from tui_nav.browsing.view import View
from tui_nav.browsing.views import VIEWS, browse, colors, hunt, number_of
from tui_nav.browsing.views.browse import BrowseView
from tui_nav.browsing.views.check import CheckView
from tui_nav.browsing.views.colors import ColorsView
from tui_nav.browsing.views.hunt import HuntView
from tui_nav.browsing.views.similar import SimilarView

When = Callable[[ViewModel], bool]


def _always(_: ViewModel) -> bool:
    return True


def _within(*views: type[View]) -> When:
    return lambda model: model.state.view in views and not model.state.zoom


def _checking(model: ViewModel) -> bool:
    return model.state.view is CheckView


_BROWSING = _within(*VIEWS)
_ORDERED = _within(ColorsView, SimilarView, BrowseView)
_NUMBERS = {str(number_of(view)): view for view in VIEWS}


class Key(NamedTuple):
    keys: str  # as Textual names them
    label: str  # as people do; keys with one label share a line of the help
    meaning: str
    does: Move | str  # a move, or an action of the screen
    when: When = _always


def _arrows(
    label: str, meaning: str, move: Callable[..., None], names: str, when: When
) -> list[Key]:
    steps = {"left": (-1, 0), "down": (0, 1), "up": (0, -1), "right": (1, 0)}
    return [
        Key(keys, label, f"{meaning}: {direction}", partial(move, *step), when)
        for keys, (direction, step) in zip(names.split(), steps.items(), strict=True)
    ]


SECTIONS = {
    "Move": [
        *(
            Key(number, " ".join(_NUMBERS), f"view: {view.name}", partial(navigate.show, view))
            for number, view in _NUMBERS.items()
        ),
        *_arrows("arrows hjkl", "move", navigate.arrow, "left,h down,j up,k right,l", _always),
        Key("tab", "Tab", "next pane", partial(navigate.next_pane, 1), _BROWSING),
        Key("shift+tab", "Shift+Tab", "previous pane", partial(navigate.next_pane, -1), _BROWSING),
        Key("pageup", "PgUp PgDn", "page: previous", partial(navigate.page, -1)),
        Key("pagedown", "PgUp PgDn", "page: next", partial(navigate.page, 1)),
        Key("g,home", "g G", "image: first", partial(navigate.to_end, False)),
        Key("G,end", "g G", "image: last", partial(navigate.to_end, True)),
        Key("enter", "Enter", "go in, pick or view", navigate.enter),
        Key("escape", "Esc", "close, or go back", navigate.back),
        Key("left_square_bracket", "[", "wider, or a day back", navigate.wider, _ORDERED),
        Key("right_square_bracket", "]", "narrower, or a day on", navigate.narrower, _ORDERED),
    ],
    "Colors": [
        *_arrows(
            "Shift+arrows",
            "next region",
            colors.next_region,
            "shift+left,H shift+down,J shift+up,K shift+right,L",
            _within(ColorsView),
        ),
        Key("a", "a", "mostly, or contains it", colors.toggle_contains, _within(ColorsView)),
        Key("t", "t", "show this image's color", colors.show_region),
        Key("c", "c", "type colors or a mood", "ask_colors", _BROWSING),
    ],
    "Search": [
        Key("w", "w", "search by words", "ask_words", _BROWSING),
        Key("s", "s", "find images like this one", search.search_similar),
        Key("f", "f", "add as an example to like", partial(search.judge, True)),
        Key("n", "n", "add as an example to avoid", partial(search.judge, False)),
        Key("r", "r", "search again, or new sample", search.search_again),
        Key("slash", "/", "filter: path, date, camera…", "ask_filter", _BROWSING),
        Key("m", "m", "method: subject, look, lab…", search.next_method, _BROWSING),
        Key("p", "p", "groups, or a ranked list", search.toggle_pyramid, _within(SimilarView)),
        Key("o", "o", "order: match, name, date…", search.next_order, _ORDERED),
        Key("O", "O", "reverse the order", search.reverse_order, _ORDERED),
        Key("x", "x", "in a hunt, none is close", hunt.none_is_close, _within(HuntView)),
    ],
    "Look": [
        Key("i", "i", "open or close the viewer", Browser.toggle_viewer),
        Key("b", "b", "show it among its neighbors", browse.show_among_neighbors),
        Key("plus,equals_sign", "+ -", "size: larger", "magnify(1)"),
        Key("minus", "+ -", "size: smaller", "magnify(-1)"),
    ],
    "Mark": [
        Key("space", "Space", "mark or unmark", marks.toggle_mark),
        Key("v", "v", "mark a range, at both ends", marks.mark_range, _BROWSING),
        Key("F", "F", "mark all liked images", marks.mark_liked),
        Key("u", "u", "unmark all", marks.unmark_all),
        Key("M", "M", "list the marked", marks.list_marks),
        Key("y", "y", "paths to the clipboard", "copy"),
    ],
    "Sort": [
        Key("T", "T", "tag the marked, or this", "ask_tag"),
        Key("full_stop", ".", "repeat the last tag", tags.repeat),
        Key("e", "e", "copy, move, sort, set aside…", "act"),
        Key("U", "U", "undo the last of these", "undo_action"),
    ],
    "Check": [
        Key("d", "d", "mark this finding's spares", findings.mark_spares, _checking),
        Key("D", "D", "mark all spares of the kind", findings.mark_all_spares, _checking),
        Key("K", "K", "keep this copy, or its folder", findings.keep, _checking),
        Key("x", "x", "this finding is wrong", findings.dismiss, _checking),
        Key("left_square_bracket", "[ ]", "finding: previous", navigate.wider, _checking),
        Key("right_square_bracket", "[ ]", "finding: next", navigate.narrower, _checking),
    ],
    "Leave": [
        Key("q", "q", "quit, printing the marked", marks.finish),
        Key("ctrl+c", "Ctrl+C", "quit, printing nothing", "app.quit"),
        Key("ctrl+l", "Ctrl+L", "draw everything again", "app.redraw"),
        Key("colon", ":", "command palette", "app.command_palette"),
        Key("question_mark", "?", "this help", "help"),
    ],
}
KEYS = [key for section in SECTIONS.values() for key in section]
