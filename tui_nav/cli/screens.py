"""From the command line to the screens, and from their marks back to standard output."""

import gc
import os
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module

from tui_nav.browsing.browser import Browser, Options
from tui_nav.browsing.moves.words import parse
from tui_nav.browsing.session import Session
from tui_nav.browsing.state import Pane, Relevance, State
from tui_nav.browsing.views.browse import BrowseView
from tui_nav.browsing.views.colors import ColorsView
from tui_nav.browsing.views.similar import SimilarView
from tui_nav.cli import INTERRUPTED
from tui_nav.cli.output import note, print_paths, survives_a_list
from tui_nav.cli.target import Target
from tui_nav.errors import FolderError
from tui_nav.graphics.probe import probe
from tui_nav.graphics.tty import on_terminal
from tui_nav.library.api import Library, absolute, meant
from tui_nav.model.location import require_model
from tui_nav.text import counted

NOTHING_PICKED = 1
SWITCH_SECONDS = 0.001  # how long indexing may hold the interpreter while a key waits
PLAIN = Options()


def run_screens(
    folder: str = ".",
    like: Sequence[str] = (),
    options: Options = PLAIN,
    graphics: str = "auto",
    *,
    exclude: Sequence[str] = (),
    hidden: bool = False,
    refresh: bool = True,
    words: str = "",
    resume: bool = False,
    null: bool = False,
) -> int:
    if os.path.isfile(meant(folder)):
        folder, like = os.path.dirname(folder) or ".", (folder, *like)
    for other in (*options.against, *options.keep):
        if not os.path.isdir(meant(other)):
            raise FolderError(f"cannot open {other}: give --against and --keep a folder")
    if words.strip():
        require_model()
    sys.setswitchinterval(SWITCH_SECONDS)
    with ExitStack() as stack:
        # Textual loads while this thread is in NumPy, or waits for the disk and the terminal.
        with ThreadPoolExecutor() as beside:
            beside.submit(import_module, "tui_nav.tui.app")
            target = Target(folder, exclude, hidden=hidden)
            library = stack.enter_context(target.library)
            stack.enter_context(on_terminal())
            browser = start_browser(
                library, options, like, words, seed=time.time_ns(), resume=resume
            )
            len(browser.library.search(browser.state.query))  # finds the copies, for all views
            terminal = probe(graphics)
        from tui_nav.tui.app import NavApp

        gc.freeze()  # all that was imported stays, and each collection would look through it
        app = NavApp(terminal, library, browser, refresh=refresh)
        chosen = app.run()
    if app.return_code:  # after a signal, as after a crash, the marks wait for --resume
        return app.return_code
    browser.session.finish()
    if chosen is None:
        return INTERRUPTED
    marks = browser.state.marks
    chosen = [
        it for it in chosen if not marks.get(it) or survives_a_list(target.spell(it), null=null)
    ]
    if dropped := len(marks.keys() - chosen):
        note(f"left out {counted(dropped, 'marked spare')} whose removal might lose something")
    print_paths(map(target.spell, chosen), null=null)
    return NOTHING_PICKED if options.pick and not chosen else 0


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
