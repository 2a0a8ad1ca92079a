"""The table of commands. Each is imported only when it is run."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tui_nav import __version__
from tui_nav.errors import TuiNavError

if TYPE_CHECKING:
    from cyclopts import CycloptsError

COMMANDS = {
    "index": "Bring the catalog up to date, and say what changed.",
    "find": "Print the images that match words, an example, colors or a filter.",
    "check": "Find broken files, duplicates, twins, leaks and wrong labels.",
    "info": "Count a library's images, formats and sizes, and draw its diagram.",
    "forget": "Erase what the catalog holds about a folder.",
    "model": "Install or remove the model that knows what pictures show.",
    "doctor": "Say what this terminal can show, and what to change.",
}


def dispatch(arguments: Sequence[str]) -> int:
    if _is_at_most_a_folder(arguments):  # the parser would add a tenth to the start
        from tui_nav.cli.screens import run_screens
        from tui_nav.graphics.terminal import PROTOCOL_NAMES

        if (graphics := os.environ.get("TUI_NAV_GRAPHICS", "auto")) in ("auto", *PROTOCOL_NAMES):
            return run_screens(arguments[0] if arguments else ".", graphics=graphics)
    return _parse_and_run(arguments)


def _is_at_most_a_folder(arguments: Sequence[str]) -> bool:
    has_options = any(it.startswith("-") for it in arguments)
    return len(arguments) <= 1 and not has_options and COMMANDS.keys().isdisjoint(arguments)


def _parse_and_run(arguments: Sequence[str]) -> int:
    from cyclopts import App, CycloptsError, Parameter

    from tui_nav.cli.browse import browse

    app = App(
        name="tui-nav",
        version=__version__,
        default_command=browse,
        default_parameter=Parameter(negative=(), show_default=False),
        result_action="return_value",
        help_format="plaintext",  # Markdown would add a quarter to the time of --help
    )
    for index, (name, summary) in enumerate(COMMANDS.items()):
        app.command(f"tui_nav.cli.{name}:{name}", name=name, help=summary, sort_key=index)
    if COMMANDS.keys().isdisjoint(arguments[:1]):  # a command need not wait for it to load
        app.register_install_completion_command()
    try:
        return int(app(arguments, exit_on_error=False, print_error=False) or 0)
    except CycloptsError as error:
        raise TuiNavError(f"{_problem(error, arguments)} See --help.") from error


def _problem(error: CycloptsError, arguments: Sequence[str]) -> str:
    from cyclopts import UnusedCliTokensError

    if isinstance(error, UnusedCliTokensError) and error.unused_tokens:
        from difflib import get_close_matches

        if arguments[0] not in COMMANDS and (meant := get_close_matches(arguments[0], COMMANDS)):
            return f"there is no command {arguments[0]!r}: did you mean {meant[0]}?"
        word = error.unused_tokens[0]
        example = "" if arguments[0] in COMMANDS.keys() - {"find"} else ", such as --words,"
        return f"{word!r} is one too many: name one folder, and put an option{example} before it."
    message = " ".join(str(error).split())
    return message if message.endswith((".", "?")) else f"{message}."
