"""What the screens open with: the view, the search that was asked for, and the marks to resume."""

from collections.abc import Sequence
from dataclasses import replace

from tui_nav.browsing.browser import Browser, Options
from tui_nav.browsing.moves.words import parse
from tui_nav.browsing.session import Session
from tui_nav.browsing.state import Pane, Relevance, State
from tui_nav.browsing.views.browse import BrowseView
from tui_nav.browsing.views.colors import ColorsView
from tui_nav.browsing.views.similar import SimilarView
from tui_nav.library.api import Library, absolute
from tui_nav.text import counted


def start_browser(
    library: Library,
    options: Options,
    like: Sequence[str] = (),
    words: str = "",
    *,
    seed: int,
    resume: bool = False,
) -> Browser:
    session = Session(library)
    state, notice = State(ColorsView, Pane.SIDE, seed=seed), ""
    if library.source.given is not None:
        state = State(BrowseView, Pane.IMAGES, {BrowseView: BrowseView(order="list")}, seed=seed)
    saved = session.resume() if resume else session.last()
    if saved:
        examples = len(saved.relevance.liked + saved.relevance.unliked)
        kept = f"{counted(len(saved.marks), 'mark')} and {counted(examples, 'example')}"
        if resume:
            state = replace(state, marks=saved.marks, relevance=saved.relevance)
            older = "--resume again for an older run" if session.others_cut_off() else ""
            notice = f"Restored {kept}. {older or 'M lists the marks'}."
        elif not saved.is_finished:
            notice = f"An earlier run left {kept}. --resume restores them."
    elif resume:
        notice = "There is nothing to resume for this folder."
    liked = Relevance(tuple(dict.fromkeys(map(absolute, like))))
    query = replace(parse(words), like=liked.liked)
    if query.ranks:
        results = library.at(library.stored).search(query)
        len(results)  # refuses a file that is no picture
        similar = SimilarView(liked, method=results.method)
        state = replace(state, views={**state.views, SimilarView: similar})
        state = replace(state, view=SimilarView, pane=Pane.IMAGES, ranked=True)
        state = replace(state, words=query.words, without=query.without)
        state = replace(state, relevance=liked or state.relevance)
    browser = Browser(library, session, state, options)
    browser.notice = library.tags.read_or_do_without() or notice
    return browser
