"""The SQLite file of the user's data. Whatever is wrong with it, it is never cleared."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tui_nav.errors import TuiNavError, UserDataError
from tui_nav.sqlite import Place, SqliteFile
from tui_nav.userdata.schema import MIGRATIONS, TABLES


class UserData(SqliteFile):
    place = Place("data store", "TUI_NAV_DATA", UserDataError)
    tables = TABLES
    settings = "PRAGMA synchronous = EXTRA;"  # a commit outlives a power cut

    def __init__(self) -> None:
        super().__init__(data_folder() / "user.sqlite", MIGRATIONS)

    def select(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        """The rows of a query. A user who has stored nothing gets none, and no file."""
        if not os.path.exists(self.path):
            return []
        with self.transaction() as db:
            return db.execute(query, values).fetchall()

    def _on_damage(self) -> TuiNavError:
        cause = f"{self.path} is damaged, and has been left as it is"
        return self.place.refusal(cause, "Restore it from a backup, move it away")


def data_folder() -> Path:
    if chosen := os.environ.get(UserData.place.variable):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("tui-nav")
