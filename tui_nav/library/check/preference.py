"""Which of several identical files to keep."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from tui_nav.library.check.files import File
from tui_nav.library.check.folders import is_named_as_copy, is_unsorted
from tui_nav.library.check.rule import RemovalRule


class Preference:
    """Folders are ranked as wholes, so that of two alike, one is kept and the other is listed."""

    def __init__(self, rule: RemovalRule, repeated: Iterable[File]) -> None:
        """`repeated` are all files that have an identical copy."""
        self._rule = rule
        self._times: dict[Path, list[int]] = defaultdict(list)
        for file in repeated:
            self._times[file.path.parent].append(file.status.st_mtime_ns)
        self._folder_rank = cache(self._rank_folder)

    def best_first(self, files: list[File]) -> list[File]:
        stems = {it.path.stem for it in files}
        return sorted(files, key=lambda it: self._rank(it, stems)) if len(files) > 1 else files

    def _rank(self, file: File, stems: set[str]) -> tuple[object, ...]:
        rule, path = self._rule, file.path
        return (
            not rule.is_kept(file),
            rule.layout.label_of(path) is None,
            rule.is_exposed(file),
            file.link_status is not None or file.place != path,
            not rule.protection(file),  # one that stays anyway may as well lead
            is_unsorted(path.parent, rule.root),  # no album loses a picture to an export's sidecar
            -len(rule.companions.of(path)) - len(rule.tags.of(path)),
            rule.layout.is_for_training(path),  # a test set should stay as it is
            is_named_as_copy(path, stems),
            self._folder_rank(path.parent),
            file.status.st_mtime_ns,
            len(path.name),
            path.name,
        )

    def _rank_folder(self, folder: Path) -> tuple[object, ...]:
        times = self._times[folder]
        return (
            len(times) >= self._rule.companions.pictures_in(folder),  # it could go as a whole
            min(times, default=0),
            len(folder.parts),
            folder.parts,
        )
