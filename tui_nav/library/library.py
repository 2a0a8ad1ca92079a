"""The one door for commands, screens and scripts."""

from __future__ import annotations

import copy
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from tui_nav.catalog.location import cache_folder
from tui_nav.catalog.store import Catalog
from tui_nav.descriptor import Floats, Rows
from tui_nav.errors import QueryError
from tui_nav.library.check.kinds import USUAL_KINDS, parse_kinds, possible_kinds
from tui_nav.library.collection import ABSENT, Collection
from tui_nav.library.copies import Spares
from tui_nav.library.dataset import classes_of, has_splits
from tui_nav.library.entry import Match, entry_of
from tui_nav.library.examples import StrPath, absolute
from tui_nav.library.hunt import Hunt
from tui_nav.library.methods import DEFAULT_METHOD, SUBJECT
from tui_nav.library.pyramid import Node
from tui_nav.library.query import Query, Results
from tui_nav.library.refresh.index import Index
from tui_nav.library.refresh.run import Plan
from tui_nav.library.refresh.source import Source
from tui_nav.library.report import Failure, Progress, Report
from tui_nav.library.tags.tags import Tags
from tui_nav.search.diagram import Point
from tui_nav.search.palettes import parse_rgb

if TYPE_CHECKING:
    from PIL.Image import Image

    from tui_nav.imaging.decode import Picture
    from tui_nav.library.actions import Actions
    from tui_nav.library.check.answers import Answers
    from tui_nav.library.check.findings import Findings
    from tui_nav.library.check.steps import CheckProgress
    from tui_nav.library.cleaning import Cleaning
    from tui_nav.library.subjects import Subjects
    from tui_nav.library.summary import Summary

Images = StrPath | Iterable[StrPath]
Libraries: TypeAlias = "StrPath | Library | Iterable[StrPath | Library]"


class Library:
    """The images under one folder, or in one list of paths, ready to search."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.catalog = Catalog(cache_folder())
        self.tags = Tags.under(source.root)
        self.user_data = self.tags.data
        self._index = Index(self.catalog, source)
        self._pinned: Collection | None = None
        self._subjects = self.subjects()  # remembers the files that give none

    @classmethod
    def open(
        cls, images: Images = ".", *, exclude: Iterable[str] = (), hidden: bool = False
    ) -> Self:
        """Open a folder, or a list of files and folders, as it was when last indexed."""
        return cls(Source.of(images, _several(exclude), hidden))

    def close(self) -> None:
        self.catalog.close()
        self.user_data.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return len(self.collection)

    def __repr__(self) -> str:
        return f"<Library {self.root}>"

    @property
    def is_indexed(self) -> bool:
        """Whether it is known what it holds, be that nothing."""
        return bool(self.collection) or self._index.is_stored

    @property
    def root(self) -> Path:
        return Path(os.fsdecode(self.source.root))

    @property
    def stored(self) -> Collection:
        """The images as this very library was last indexed, or none. It never waits for a scan."""
        return self._index.stored

    @property
    def collection(self) -> Collection:
        """The images as last indexed, be it as part of another library."""
        return self._index.collection if self._pinned is None else self._pinned

    def at(self, collection: Collection) -> Self:
        """This library as it was at one moment, whatever is indexed later."""
        pinned = copy.copy(self)
        pinned._pinned = collection
        return pinned

    def index(
        self,
        *,
        jobs: int | None = None,
        rebuild: bool = False,
        scheduler: str | None = None,
        subjects: bool = False,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Report:
        """Bring the library up to date. With `rebuild`, every file is decoded anew.

        With `subjects`, the model then looks at the images that it has not seen.
        """
        steps = self.indexing(jobs=jobs, rebuild=rebuild, scheduler=scheduler, subjects=subjects)
        with closing(steps):
            while not (progress := next(steps)).report:
                if on_progress:
                    on_progress(progress)
        return progress.report

    def indexing(
        self,
        *,
        jobs: int | None = None,
        rebuild: bool = False,
        scheduler: str | None = None,
        subjects: bool = False,
        previews: bool = False,
    ) -> Generator[Progress]:
        """`index` in small steps. Closing the generator stops the work and keeps what is done."""
        if subjects and not scheduler:
            from tui_nav.model.location import require_model

            require_model()
        steps = self._index.refresh(Plan(jobs, scheduler, rebuild, previews, subjects=subjects))
        return self._with_tags_following(steps)

    def _with_tags_following(self, steps: Generator[Progress]) -> Generator[Progress]:
        with closing(steps):
            for step in steps:
                if step.report:
                    self.tags.follow(self._index.collection)
                yield step

    def tag(self, images: Images, tag: str) -> None:
        """Give files a tag. It is kept, and follows each through moves and edits."""
        self.tags.add(self.collection, self._paths(images), tag)

    def untag(self, images: Images, tag: str | None = None) -> None:
        """Take a tag off files, by default every one."""
        self.tags.remove(self.collection, self._paths(images), tag)

    def subjects(self, *, jobs: int | None = None, scheduler: str | None = None) -> Subjects:
        """For computing the subjects of chosen rows, a few at a time. Close it afterwards."""
        from tui_nav.library.subjects import Subjects

        return Subjects(self._index, Plan(jobs, scheduler))

    def vectors(self, images: Images | None = None) -> Floats:
        """What each of any images shows, as a unit row; by default all of the library, by name."""
        from tui_nav.library.subjects import vectors

        if images is None:
            self._require_indexed()
        paths = None if images is None else self._paths(images)
        return vectors(self._index, self.collection, paths)

    def find(
        self,
        like: Images = (),
        unlike: Images = (),
        colors: Iterable[str] = (),
        filter: str | None = None,
        limit: int | None = 24,
        *,
        words: str | None = None,
        without: str | None = None,
        mood: str | None = None,
        region: str | None = None,
        method: str = DEFAULT_METHOD,
        passed_over: Images = (),
        unseen_first: bool = False,
        contains: str | None = None,
        near: str | None = None,
        gray: int | None = None,
        shuffle: int | None = None,
        sample: int | None = None,
        order: str = "match",
        reverse: bool = False,
        unique: bool = False,
        not_in: Libraries | None = None,
    ) -> list[Match]:
        """The best matches, or with nothing to rank by, the images in order of name."""
        self._require_indexed()
        query = Query(
            like=self.examples(like),
            unlike=self.examples(unlike),
            passed_over=self.examples(passed_over),
            words=words or "",
            without=without or "",
            colors=tuple(_several(colors)),
            mood=mood,
            contains=contains,
            method=method,
            near=None if near is None else Point.of(parse_rgb(near)),
            gray=gray,
            shuffle=shuffle,
            sample=sample,
            filter=filter or "",
            region=region,
            order=order,
            reverse=reverse,
            unseen_first=unseen_first,
        )
        self.prepare(query)
        results = self.search(query)
        if unique or not_in is not None:
            cleaning = self.clean(results, unique=unique, not_in=not_in)
            cleaning.require_complete()
            results = replace(results, kept=cleaning.collection.alive)
        return results.matches(limit)

    def clean(
        self,
        results: Results,
        *,
        unique: bool = False,
        not_in: Libraries | None = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Cleaning:
        """Which of the results are left without the leaks, and then without the lesser copies."""
        from tui_nav.library.cleaning import Cleaning

        def check(images: Collection, only: Iterable[str]) -> Findings:
            return self.at(images).check(others, only=only, reread=False, on_progress=on_progress)

        others = None if not_in is None else _libraries(not_in)
        cleaning = Cleaning(replace(results.collection, alive=results.allowed), check)
        if others is not None:
            cleaning.drop_shared([place for it in others for place in _places(it)])
        if unique:
            cleaning.drop_repeated()
        return cleaning

    def sample(self, count: int, **terms: Any) -> list[Match]:
        """So many images that cover the library, rare kinds included. The terms are `find`'s."""
        return self.find(sample=count, limit=None, **terms)

    def summary(self) -> Summary:
        """The library in figures. It takes the subjects that are stored, and computes none."""
        from tui_nav.library.summary import sampled, summarize

        if self._pinned is None:
            self._subjects.recall(self.collection, sampled(self.collection))
        return summarize(self.collection)

    def examples(self, images: Images) -> tuple[Path, ...]:
        """As a query takes them."""
        return tuple(dict.fromkeys(self._paths(images)))

    def prepare(
        self,
        query: Query,
        *,
        computing: bool = True,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> list[Failure]:
        """Compute the subjects that a query waits for. Returns the files that give none."""
        self.tags.refresh()
        self._wait(self._subjects.prepare(self.search(query), computing=computing), on_progress)
        return self._subjects.failures

    def search(self, query: Query) -> Results:
        """`find` from the subjects that there are, for those who want rows and counts."""
        return Results(self.collection, query)

    def pyramid(self, matches: Images | None = None, *, method: str = DEFAULT_METHOD) -> Node:
        """The top of a pyramid over some of the library's images, by default over all."""
        self._require_indexed()
        collection = self.collection
        rows = collection.rows if matches is None else self._rows(list(_several(matches)))
        if not len(rows):
            raise QueryError("a pyramid needs at least one image")
        if method == SUBJECT and self._pinned is None:
            with closing(self._subjects):
                deque(self._subjects.compute(collection, rows), maxlen=0)
        return Node.over(self.collection, rows, method)

    def hunt(
        self,
        seed: int | None = None,
        *,
        words: str | None = None,
        without: str | None = None,
        colors: Iterable[str] = (),
        mood: str | None = None,
        filter: str | None = None,
        method: str = DEFAULT_METHOD,
    ) -> Hunt:
        """Start a hunt for a remembered picture, from what is known of it."""
        self._require_indexed()
        start = Query(
            words=words or "",
            without=without or "",
            colors=tuple(_several(colors)),
            mood=mood,
            filter=filter or "",
            method=method,
            once=self.spares(),
        )
        self.prepare(start)
        return Hunt(self.search(start), seed)

    def check(
        self,
        against: Libraries | None = None,
        *,
        keep: Libraries = (),
        only: Iterable[str] = USUAL_KINDS,
        reread: bool = True,
        computing: bool = True,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Findings:
        """What is wrong with the library as last indexed. Other folders are indexed first.

        For labels, `computing` gets the missing subjects first, if the model is installed.
        """
        only = parse_kinds(only)
        if "labels" in only:
            rows = classes_of(self.collection).rows
            self._wait(
                self._subjects.offer(self.collection, rows, computing=computing), on_progress
            )
        with closing(self.checking(against, keep=keep, only=only, reread=reread)) as steps:
            while not (progress := next(steps)).findings:
                if on_progress:
                    on_progress(progress)
        return progress.findings

    def checking(
        self,
        against: Libraries | None = None,
        *,
        keep: Libraries = (),
        only: Iterable[str] = USUAL_KINDS,
        reread: bool = True,
    ) -> Generator[CheckProgress]:
        """`check` in small steps. Closing the generator stops the work and keeps what is done.

        Those who only show the spares, or list them through `at_fault`, need not `reread` them.
        """
        from tui_nav.library.check.check import Indexed
        from tui_nav.library.check.run import run_checks

        def named(given: Libraries) -> list[StrPath | Indexed]:
            return [
                Indexed(it.source, it.collection) if isinstance(it, Library) else it
                for it in _libraries(given)
            ]

        has_other = against is not None or has_splits(self.collection)
        kinds = possible_kinds(parse_kinds(only) or USUAL_KINDS, has_other=has_other)
        steps = run_checks(
            self.catalog,
            Indexed(self.source, self.collection),
            kinds,
            None if against is None else named(against),
            named(keep),
            answers=self.answers(),
            is_indexed=self.is_indexed,
            reread=reread,
        )
        # A cleaning checks only some of the images, and must not replace the spares of all.
        is_whole = len(self) == len(self._index.collection)
        return self._keeping_spares(steps) if "near" in kinds and is_whole else steps

    def spares(self) -> Spares:
        """Those that the last check of this library found."""
        return self._index.spares()

    def actions(self) -> Actions:
        """For the screens, which alone change the user's files."""
        from tui_nav.library.actions import Actions

        return Actions(self.user_data, self.catalog, self.root)

    def answers(self) -> Answers:
        """What the user has answered to findings, in the Check view."""
        from tui_nav.library.check.answers import Answers

        return Answers(self.user_data, self.collection)

    def differences(self, file: Path, other: Path) -> list[str]:
        """What can be said of a file beside a duplicate or twin of it, the weightiest first."""
        from tui_nav.library.check.comparison import differences

        return differences(file, other)

    def thumbnail(self, image: StrPath, box: tuple[int, int] = (256, 256)) -> Image:
        """An RGB picture of a match or of any file, with enough pixels to fill the box."""
        from tui_nav.library.pixels import thumbnail

        return thumbnail(self.catalog, entry_of(image) or absolute(image), box)

    def original(self, path: Path, edge: int | None = None) -> Picture:
        """A file decoded anew, no smaller than needed for a longer side of `edge` pixels."""
        from tui_nav.library.pixels import original

        return original(path, edge)

    def _require_indexed(self) -> None:
        """An empty answer would pass for one about the pictures."""
        if not self.is_indexed:
            raise QueryError(f"{self.root} has not been indexed: call index() first")

    def _wait(
        self, subjects: Iterable[Progress], on_progress: Callable[[Progress], None] | None
    ) -> None:
        """A library that holds still gets no further subjects."""
        if self._pinned is None:
            with closing(self._subjects):
                for step in subjects:
                    if on_progress:
                        on_progress(step)

    def _keeping_spares(self, steps: Generator[CheckProgress]) -> Generator[CheckProgress]:
        with closing(steps):
            for step in steps:
                if step.findings:
                    groups = step.findings.duplicates
                    self._index.keep_spares(it for group in groups for it in group.removals)
                yield step

    def _paths(self, images: Images) -> list[Path]:
        """As the library spells them. Its own paths may lead through linked folders."""
        paths = [Path(it) for it in _several(images)]
        rows = self.collection.rows_of(paths)
        return [
            path if row != ABSENT and path.is_absolute() else absolute(path)
            for path, row in zip(paths, rows, strict=True)
        ]

    def _rows(self, images: list[Any]) -> Rows:
        collection = self.collection
        known = [it.row for it in map(entry_of, images) if it and it.collection is collection]
        if len(known) == len(images):
            return np.array(known, np.intp)
        rows = collection.rows_of(self._paths(images))
        if ABSENT in rows:
            raise QueryError(f"{os.fspath(images[rows.argmin()])} is not in this library")
        return rows


def _places(given: StrPath | Library) -> list[Path]:
    from tui_nav.library.check.check import Indexed

    if isinstance(given, Library):
        return Indexed(given.source, given.collection).named
    return [Path(given).expanduser().resolve()]


def _libraries(given: Libraries) -> list[StrPath | Library]:
    return [given] if isinstance(given, Library) else list(_several(given))


def _several(given: Any) -> Iterable[Any]:
    """One text or path where several are expected is taken as a list of one."""
    return [given] if isinstance(given, str | os.PathLike) else given
