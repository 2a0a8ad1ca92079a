"""`tui-nav model`"""

from contextlib import closing
from os.path import expanduser
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from tui_nav.cli.options import Json
from tui_nav.cli.output import note, print_json, print_lines
from tui_nav.cli.progress import progress_bar
from tui_nav.errors import TuiNavError
from tui_nav.model import publisher
from tui_nav.model.install import Status, installing, remove, require_extra, status
from tui_nav.text import byte_size

Action = Annotated[
    Literal["install", "remove"] | None,
    Parameter(help="Leave it out to see what is installed, and where. TUI_NAV_MODEL moves it."),
]
Source = Annotated[
    str | None,
    Parameter(
        name="--from",
        help=f"Install from a folder with the publisher's {publisher.WEIGHTS} "
        f"and {publisher.TOKENIZER}.",
    ),
]


def model(action: Action = None, /, *, source: Source = None, json: Json = False) -> None:
    """Install or remove the model that knows what pictures show."""
    if source is not None and action != "install":
        raise TuiNavError("--from goes with install: `tui-nav model install --from FOLDER`")
    freed = remove() if action == "remove" else 0
    if action == "install":
        _install(None if source is None else Path(expanduser(source)))
    now = status(verifying=True)
    if json:
        print_json([_as_json(now)])
    elif action == "remove":
        outcome = f"removed {byte_size(freed)} from" if freed else "no model left in"
        print_lines([f"{outcome} {now.folder}"])
    else:
        print_lines(_as_lines(now))


def _install(source: Path | None) -> None:
    require_extra()
    if not source and (before := status(verifying=True)).problem:
        size, kept = byte_size(publisher.download_bytes()), byte_size(publisher.converted_bytes())
        resumed = f" (resuming after {byte_size(before.downloaded)})" if before.downloaded else ""
        note(f"downloading {size}{resumed}; converted, it takes about {kept} in {before.folder}")
    with progress_bar() as show, closing(installing(source)) as steps:
        for step in steps:
            show(step)


def _as_json(now: Status) -> dict[str, object]:
    facts = {"name": publisher.NAME, "installed": not now.problem, **now._asdict()}
    return facts | {"folder": str(now.folder), "download": publisher.download_bytes()}


def _as_lines(now: Status) -> list[str]:
    name = f"{publisher.NAME} ({publisher.LICENSE})"
    if not now.problem:
        return [f"{name} is installed in {now.folder}, and takes {byte_size(now.bytes)}"]
    size = byte_size(publisher.download_bytes())
    begun = f", of which {byte_size(now.downloaded)} are here" if now.downloaded else ""
    return [f"{name} is not installed in {now.folder}; the download is {size}{begun}", now.problem]
