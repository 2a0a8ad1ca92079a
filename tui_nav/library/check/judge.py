"""Comparing pairs of contents in workers, once for any two."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tui_nav.catalog.store import Catalog, DigestPair
from tui_nav.errors import PictureError
from tui_nav.imaging.files import read_file
from tui_nav.library.check.contents import Contents
from tui_nav.library.check.steps import CheckProgress, Steps
from tui_nav.library.refresh.work import content_digest
from tui_nav.workers.dispatch import Batch, Dispatcher
from tui_nav.workers.pool import Workers, workers_for

BATCH_PIXELS = 30_000_000  # of the files that have to be decoded
UNSAVED_VERDICTS = 1000
RECALL_PAIRS = 4096


class _ChangedError(Exception):
    """A file no longer has the content that it was indexed with."""


class Original(NamedTuple):
    digest: bytes
    path: bytes
    pixels: int
    thumbnail: bytes | None = None

    def __repr__(self) -> str:
        return os.fsdecode(self.path)

    def read(self) -> bytes:
        data = read_file(self.path)[0] if os.path.exists(self.path) else b""
        if content_digest(data) != self.digest:
            raise _ChangedError
        return data


class Question(NamedTuple):
    first: Original
    second: Original

    @property
    def key(self) -> DigestPair:
        return self.first.digest, self.second.digest


Answer = int | str | None  # text is why it failed; None, that a file has changed


class Test(NamedTuple):
    name: str  # its verdicts are stored under it
    function: Callable[[Sequence[Question]], list[Answer]]  # runs in a worker
    batch: int
    takes_thumbnails: bool = False


def answers(
    compare: Callable[[Original, Original], int], questions: Sequence[Question]
) -> list[Answer]:
    def answer(question: Question) -> Answer:
        try:
            return compare(*question)
        except _ChangedError:
            return None
        except PictureError as error:
            return str(error)

    return list(map(answer, questions))


class Judge:
    """Workers start with the first pair that the catalog has no verdict on."""

    def __init__(self, catalog: Catalog, contents: Contents) -> None:
        self.catalog, self.contents = catalog, contents
        self.failures: dict[Path, str] = {}  # files that could not be compared, and why
        self.unanswered = 0  # pairs, for that reason or because a file had changed
        self._workers: Workers | None = None
        self._original = cache(self._look_up)
        self._settled, self._started = 0, time.monotonic()

    def close(self) -> None:
        if self._workers:
            self._workers.close()

    def ask(
        self, test: Test, pairs: Sequence[tuple[int, int]]
    ) -> Steps[dict[tuple[int, int], int]]:
        """The verdict on each, or else zero. Pairs that share a picture should be side by side."""
        questions: list[Question] = []
        verdicts: dict[DigestPair, int] = {}
        for start in range(0, len(pairs), RECALL_PAIRS):
            some = pairs[start : start + RECALL_PAIRS]
            questions += [Question(*map(self._original, pair)) for pair in some]
            verdicts |= self.catalog.verdicts((it.key for it in questions[start:]), test.name)
            yield CheckProgress(start, len(pairs), verb="checking")
        if unknown := [it for it in questions if it.key not in verdicts]:
            verdicts |= yield from self._compare(test, unknown)
        self.unanswered += sum(it.key not in verdicts for it in unknown)
        return {pair: verdicts.get(it.key, 0) for pair, it in zip(pairs, questions, strict=True)}

    def _look_up(self, content: int) -> Original:
        entry = self.contents.entry(content)
        return Original(entry.digest, os.fsencode(entry), entry.width * entry.height)

    def _compare(self, test: Test, questions: list[Question]) -> Steps[dict[DigestPair, int]]:
        verdicts: dict[DigestPair, int] = {}
        unsaved: dict[DigestPair, int] = {}

        def receive(asked: Sequence[Question], answers: Sequence[Answer]) -> None:
            self._settled += len(asked)
            for question, answer in zip(asked, answers, strict=True):
                if isinstance(answer, str):
                    first, second = (Path(os.fsdecode(it.path)) for it in question)
                    self.failures[second] = f"not compared with {first.name}: {answer}"
                elif answer is not None:
                    verdicts[question.key] = unsaved[question.key] = answer

        if not self._workers:
            self._workers = workers_for(max(len(questions), len(self.contents) // 50))
        size = min(test.batch, 1 + len(questions) // (2 * self._workers.count))
        ready = map(self._with_thumbnails, questions) if test.takes_thumbnails else iter(questions)
        batches = (Batch(test.function, it, receive) for it in _batched(ready, size))
        total = self._settled + len(questions)
        try:
            for _ in Dispatcher(self._workers).run(batches):
                if len(unsaved) >= UNSAVED_VERDICTS:
                    self.catalog.add_verdicts(unsaved, test.name)
                    unsaved.clear()
                rate = self._settled / (time.monotonic() - self._started)
                yield CheckProgress(self._settled, total, rate, verb="comparing")
        finally:
            self.catalog.add_verdicts(unsaved, test.name)
        return verdicts

    def _with_thumbnails(self, question: Question) -> Question:
        return Question(
            *(it._replace(thumbnail=self.catalog.thumbnail(it.digest)) for it in question)
        )


def _batched(questions: Iterator[Question], size: int) -> Iterator[list[Question]]:
    batch, pixels = [], 0
    for question in questions:
        batch.append(question)
        pixels += sum(it.pixels for it in question if not it.thumbnail)
        if len(batch) == size or pixels > BATCH_PIXELS:
            yield batch
            batch, pixels = [], 0
    if batch:
        yield batch
