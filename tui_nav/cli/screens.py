"""From the command line to the screens, and from their marks back to standard output."""

import gc
import os
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from tui_nav.browsing.browser import Options
from tui_nav.browsing.start import start_browser
from tui_nav.cli import INTERRUPTED
from tui_nav.cli.output import note, print_paths, survives_a_list
from tui_nav.cli.target import Target
from tui_nav.errors import FolderError
from tui_nav.graphics.probe import probe
from tui_nav.graphics.tty import on_terminal
from tui_nav.library.api import meant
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
    target = Target(folder, exclude, hidden=hidden)
    with target.library as library, on_terminal():
        browser = start_browser(library, options, like, words, seed=time.time_ns(), resume=resume)
        with ThreadPoolExecutor() as beside:  # these two seldom need the interpreter
            terminal = beside.submit(probe, graphics)
            beside.submit(len, browser.library.search(browser.state.query))  # finds the copies
            from tui_nav.tui.app import NavApp
        gc.freeze()  # all that was imported stays, and each collection would look through it
        app = NavApp(terminal.result(), library, browser, refresh=refresh)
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
