"""The table of commands. Each is imported only when it is run."""

from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from tui_nav import __version__
from tui_nav.cli.browse import browse
from tui_nav.errors import TuiNavError

COMMANDS = ("index", "find", "check", "info", "forget", "doctor")


def dispatch(arguments: Sequence[str]) -> int:
    app = App(
        name="tui-nav",
        version=__version__,
        default_command=browse,
        default_parameter=Parameter(negative=(), show_default=False),
        result_action="return_value",
    )
    for place, name in enumerate(COMMANDS):
        app.command(f"tui_nav.cli.{name}:{name}", name=name, sort_key=place)
    app.register_install_completion_command()
    try:
        return int(app(arguments, exit_on_error=False, print_error=False) or 0)
    except CycloptsError as error:
        problem = " ".join(str(error).split()).rstrip(".")
        raise TuiNavError(f"{problem}. See --help.") from error
