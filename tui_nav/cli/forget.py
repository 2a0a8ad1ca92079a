"""`tui-nav forget`"""

from typing import Annotated

from cyclopts import Parameter

import tui_nav
from tui_nav.cli.lists import named_images
from tui_nav.cli.options import Folder
from tui_nav.text import counted


def forget(
    folder: Folder,
    /,
    *,
    missing: Annotated[bool, Parameter(help="Forget only the files that are gone.")] = False,
) -> None:
    """Erase what the catalog holds about a folder. The images themselves stay."""
    print(f"forgot {counted(tui_nav.forget(named_images(folder), missing=missing), 'file')}")
