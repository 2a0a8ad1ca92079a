"""Marks and examples, saved as they change, so that a dropped connection loses nothing."""

from __future__ import annotations

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_state_path
from xxhash import xxh3_64_hexdigest

from tui_nav.browsing.state import Marks, Relevance
from tui_nav.library.api import Library, Removal

FORMAT_VERSION = 2  # the first had no spares
MOST_KEPT = 20


class Saved(NamedTuple):
    file: Path
    marks: Marks
    relevance: Relevance

    @property
    def is_finished(self) -> bool:
        """Whether the user ended it, with `q` or Ctrl+C."""
        return self.file.suffix == ".done"


class Session:
    """Each run has a file of its own, so none overwrites what another has saved."""

    def __init__(self, library: Library) -> None:
        source = library.source
        kind = "folder" if source.listed is None else "list"
        self._folder = user_state_path("tui-nav") / f"{kind}-{xxh3_64_hexdigest(source.root)}"
        self._file = self._folder / f"{time.time_ns()}.json"

    def last(self) -> Saved | None:
        """The newest saved run; one that was cut off with marks set comes before all others."""
        runs = [run for file in self._files() if (run := _read(file))]
        return max(runs[::-1], key=lambda run: (not run.is_finished, bool(run.marks)), default=None)

    def others_cut_off(self) -> int:
        return sum(file != self._file for file in self._folder.glob("*.json") if _read(file))

    def resume(self) -> Saved | None:
        if run := self.last():
            self._file = run.file.with_suffix(".json")
            with suppress(OSError):
                run.file.replace(self._file)
        return run

    def save(self, marks: Marks, relevance: Relevance) -> None:
        lists = {"marks": marks, "liked": relevance.liked, "unliked": relevance.unliked}
        content = {name: [str(path) for path in paths] for name, paths in lists.items()}
        spares = [
            [str(it.path), it.digest.hex(), str(it.kept or ""), it.kept_digest.hex()]
            for it in filter(None, marks.values())
        ]
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self._file.with_suffix(".part")
        draft.write_text(json.dumps({"version": FORMAT_VERSION, **content, "spares": spares}))
        draft.replace(self._file)

    def finish(self) -> None:
        with suppress(OSError):
            self._file.replace(self._file.with_suffix(".done"))
            for file in sorted(self._folder.glob("*.done"))[:-MOST_KEPT]:
                file.unlink()

    def _files(self) -> list[Path]:
        return sorted([*self._folder.glob("*.json"), *self._folder.glob("*.done")])


def _read(file: Path) -> Saved | None:
    try:
        content = json.loads(file.read_bytes())
        marks, liked, unliked = (
            tuple(map(Path, content[name])) for name in ("marks", "liked", "unliked")
        )
        spares = {
            Path(path): Removal(
                Path(path), bytes.fromhex(own), Path(kept) if kept else None, bytes.fromhex(other)
            )
            for path, own, kept, other in content.get("spares", ())
        }
        usable = content["version"] <= FORMAT_VERSION and (marks or liked or unliked)
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return Saved(file, dict.fromkeys(marks) | spares, Relevance(liked, unliked)) if usable else None
