"""`tui-nav [FOLDER]`"""

from typing import Annotated

from cyclopts import Parameter

from tui_nav.cli.options import EVERYTHING, Against, Graphics, Keep, Like, Null, Scope, Words

Start = Annotated[
    str,
    Parameter(
        help="A folder; an image, to search its folder for it; or - for a list on standard input.",
    ),
]


def browse(
    folder: Start = ".",
    /,
    *,
    like: Like = (),
    words: Words = "",
    against: Against = (),
    keep: Keep = (),
    pick: Annotated[bool, Parameter(help="Enter prints the image and quits.")] = False,
    resume: Annotated[bool, Parameter(help="Restore the last marks and examples.")] = False,
    null: Null = False,
    graphics: Graphics = "auto",
    scope: Scope = EVERYTHING,
) -> int:
    """Find a picture by its look or in words. Without a command, browse; q prints the marks."""
    # This module is loaded for every command, and the screens are slow to import.
    from tui_nav.browsing.browser import Options
    from tui_nav.cli.screens import run_screens

    return run_screens(
        folder,
        like,
        Options(pick, against, keep),
        graphics,
        exclude=scope.exclude,
        hidden=scope.hidden,
        refresh=not scope.no_refresh,
        words=words,
        resume=resume,
        null=null,
    )
